#include "analysis/testing/coverage.hpp"

namespace x3flow {
namespace {

/// As the ROUTE's own file or PROTO names it.
std::string endOf(const SceneGraph& graph, const Route& route, FieldRef end) {
  return graph[end.node].scope == route.scope
             ? std::string(graph.nameOf(end.node)) + '.' + graph.info(end).name
             : graph.pathOf(end);
}

}  // namespace

void Coverage::add(const Run& run) {
  const Program& program = run.cascade.program();
  const SceneGraph& graph = program.graph;
  const std::scoped_lock lock(mutex_);
  std::unordered_map<std::uint32_t, decltype(routes_)::mapped_type*> files;
  const auto entryAt = [&](Place place) {
    auto*& file = files[place.file];
    std::error_code unknown;
    if (file == nullptr)
      file = &routes_[std::filesystem::weakly_canonical(graph.sources.name(place.file), unknown).string()];
    return file->try_emplace(place.offset);
  };
  for (const RejectedRoute& route : graph.rejectedRoutes) {
    if (!route.isWaiting) continue;
    const auto [entry, isNew] = entryAt(route.place);
    if (isNew)
      entry->second = {graph.sources.lineOf(route.place),
                       route.fromName + '.' + route.fromField + " TO " + route.toName + '.' + route.toField};
  }
  for (const Route& route : graph.routes) {
    if (route.kind != Route::Kind::written) continue;
    const auto [entry, isNew] = entryAt(route.place);
    if (run.cascade.state().sentAt[program.outletAt(program.senderOf(route.from).value()).slot] != 0) {
      entry->second.reset();
    } else if (isNew) {
      entry->second = {graph.sources.lineOf(route.place),
                       endOf(graph, route, route.from) + " TO " + endOf(graph, route, route.to)};
    }
  }
}

void Coverage::fill(TestReport& report) const {
  for (const auto& [file, routes] : routes_) {
    report.routeCount += routes.size();
    for (const auto& [offset, unfired] : routes) {
      if (unfired) report.unfiredRoutes.push_back(*unfired);
    }
  }
}

}  // namespace x3flow
