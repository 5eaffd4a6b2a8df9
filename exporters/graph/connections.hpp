// A scene's ROUTEs and IS as their author wrote them, the broken ones included.
#pragma once

#include "analysis/wiring.hpp"

namespace x3flow {

struct Connection {
  enum class Kind : std::uint8_t {
    route,
    is,
    /// From a node that drives others without ROUTEs.
    implied,
    broken,
    /// For a node of an Inline that is not loaded.
    waiting,
  };

  Kind kind = Kind::route;
  /// For a rejected ROUTE only the nodes count, and either may be null.
  FieldRef from, to;
  Place place;
  /// Its index in SceneGraph::routes; `none` for a rejected ROUTE, and for an IS that only forwards.
  std::uint32_t route = none;
  bool isInCycle = false;
  const RejectedRoute* rejected = nullptr;
};

std::string_view nameOf(Connection::Kind kind);

/// First one for each of SceneGraph::routes, in their order.
std::vector<Connection> connectionsOf(const Program& program);
/// Its index among those.
std::size_t connectionOf(const SceneGraph& graph, const Forward& forward);

enum class Direction : std::uint8_t { upstream, downstream };

/// By connection: whether events on it can lead to one of these fields, or come from one. A rejected ROUTE
/// counts if it was probably meant to.
std::vector<bool> reach(const Wiring& wiring, List<Connection> connections, List<FieldRef> fields,
                        Direction direction);

}  // namespace x3flow
