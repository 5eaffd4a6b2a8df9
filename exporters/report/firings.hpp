// The frames in which each connection carried an event.
#pragma once

#include "exporters/graph/connections.hpp"
#include "exporters/report/survey.hpp"

namespace x3flow::page {

/// The first and last frame of each stretch, in order.
using Runs = std::vector<std::pair<Frame, Frame>>;

/// Joins those that have at most `gap` frames between them.
void join(Runs& runs, Frame gap);

class Firings {
 public:
  /// Both must outlast this. The connections are those of the survey's scene.
  Firings(const Survey& survey, List<Connection> connections);

  Runs of(const Connection& connection);

 private:
  const Runs& arrivalsAt(FieldRef forwarded);

  const Survey& survey_;
  /// By the key of a field that IS forwards.
  std::unordered_multimap<std::uint64_t, const Connection*> intoForwarded_;
  std::unordered_map<std::uint64_t, Runs> arrivals_;
};

}  // namespace x3flow::page
