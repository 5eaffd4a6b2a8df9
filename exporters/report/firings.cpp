#include "exporters/report/firings.hpp"

namespace x3flow::page {
namespace {

Runs overlapOf(List<Runs::value_type> some, List<Runs::value_type> others) {
  Runs both;
  for (auto a = some.begin(), b = others.begin(); a != some.end() && b != others.end();) {
    const Frame first = std::max(a->first, b->first);
    const Frame last = std::min(a->second, b->second);
    if (first <= last) both.emplace_back(first, last);
    ++(a->second == last ? a : b);
  }
  return both;
}

}  // namespace

void join(Runs& runs, Frame gap) {
  std::size_t kept = 0;
  for (const auto& run : runs) {
    if (kept > 0 && run.first <= runs[kept - 1].second + gap + 1) {
      runs[kept - 1].second = std::max(runs[kept - 1].second, run.second);
    } else {
      runs[kept++] = run;
    }
  }
  runs.resize(kept);
}

Firings::Firings(const Survey& survey, List<Connection> connections) : survey_(survey) {
  const SceneGraph& graph = survey.scene.program()->graph;
  for (const Connection& connection : connections) {
    if (connection.rejected == nullptr && !graph.forwardsOf(connection.to).empty() &&
        (connection.route == none || graph.routes[connection.route].kind != Route::Kind::share))
      intoForwarded_.emplace(connection.to.key(), &connection);
  }
}

Runs Firings::of(const Connection& connection) {
  if (connection.rejected != nullptr) return {};
  if (connection.route == none) return arrivalsAt(connection.from);
  const auto sent = survey_.history.sent(connection.from).runs();
  const auto existed = survey_.imported.find({connection.from.key(), connection.to.key()});
  return existed != survey_.imported.end() ? overlapOf(sent, existed->second.runs())
                                           : Runs(sent.begin(), sent.end());
}

const Runs& Firings::arrivalsAt(FieldRef forwarded) {
  const auto [entry, isNew] = arrivals_.try_emplace(forwarded.key());
  Runs& runs = entry->second;
  if (!isNew) return runs;
  const auto add = [&](List<Runs::value_type> more) { runs.insert(runs.end(), more.begin(), more.end()); };
  if (const auto played = survey_.played.find(forwarded.key()); played != survey_.played.end())
    add(played->second.runs());
  for (auto [into, end] = intoForwarded_.equal_range(forwarded.key()); into != end; ++into)
    add(of(*into->second));
  std::sort(runs.begin(), runs.end());
  join(runs, 0);
  return runs;
}

}  // namespace x3flow::page
