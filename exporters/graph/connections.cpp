#include "exporters/graph/connections.hpp"

namespace x3flow {
namespace {

using Kind = Connection::Kind;

Kind kindOf(const Route& route) {
  return route.kind == Route::Kind::written   ? Kind::route
         : route.kind == Route::Kind::implied ? Kind::implied
                                              : Kind::is;
}

/// Whether what is sent to `field` stays in the cycle. Marks the forwards that keep it there.
bool staysInCycle(const Program& program, FieldRef field, std::uint32_t cycle, std::vector<bool>& forwards) {
  const SceneGraph& graph = program.graph;
  const List<Forward> onward = graph.forwardsOf(field);
  if (onward.empty()) return cycleOf(program, graph.targetOf(field)) == cycle;
  bool stays = false;
  for (const Forward& next : onward) {
    if (staysInCycle(program, next.to, cycle, forwards))
      stays = forwards[&next - graph.forwards.data()] = true;
  }
  return stays;
}

}  // namespace

std::string_view nameOf(Kind kind) {
  constexpr std::array names{"route", "is", "implied", "broken", "waiting"};
  return names[static_cast<std::size_t>(kind)];
}

std::vector<Connection> connectionsOf(const Program& program) {
  const SceneGraph& graph = program.graph;
  std::vector<Connection> all;
  std::vector<bool> isForwardInCycle(graph.forwards.size());
  for (const Route& route : graph.routes) {
    const std::uint32_t cycle = cycleOf(program, route.from);
    const bool isInCycle = cycle != none && (route.kind == Route::Kind::share
                                                 ? cycleOf(program, route.to) == cycle
                                                 : staysInCycle(program, route.to, cycle, isForwardInCycle));
    all.push_back({kindOf(route), route.from, route.to, route.place, static_cast<std::uint32_t>(all.size()),
                   isInCycle});
  }
  for (std::size_t i = 0; i < graph.forwards.size(); ++i) {
    const Forward& forward = graph.forwards[i];
    all.push_back({Kind::is, forward.from, forward.to, forward.place, none, isForwardInCycle[i]});
  }
  for (const RejectedRoute& route : graph.rejectedRoutes) {
    all.push_back({.kind = route.isWaiting ? Kind::waiting : Kind::broken,
                   .from = {route.from},
                   .to = {route.to},
                   .place = route.place,
                   .rejected = &route});
  }
  return all;
}

std::size_t connectionOf(const SceneGraph& graph, const Forward& forward) {
  return graph.routes.size() + (&forward - graph.forwards.data());
}

}  // namespace x3flow
