#include "exporters/report/cascades.hpp"

#include "exporters/report/chains.hpp"
#include "exporters/report/firings.hpp"

#include <numeric>

namespace x3flow::page {
namespace {

constexpr std::size_t mostEdges = 10'000;
constexpr std::size_t mostCauses = 100'000;
constexpr std::size_t effortForChains = 1'000'000;
/// For all lanes and ROUTEs together.
constexpr std::size_t mostRuns = 1'000'000;

std::string_view kindOf(const SceneGraph& graph, const Lane& lane) {
  const FieldInfo& info = graph.info(lane.ref);
  const auto runs = lane.events.runs();
  const bool isReal = scalarOf(info.type) == Scalar::Float || scalarOf(info.type) == Scalar::Double;
  const bool isInstant =
      info.type == FieldType::SFTime &&
      std::all_of(runs.begin(), runs.end(), [](const auto& it) { return it.first == it.second; });
  if (isReal && !isInstant) return "curve";
  const Role role = roleOf(graph.typeOf(lane.ref.node));
  return role == Role::timer || role == Role::sensor ? nameOf(role) : "discrete";
}

class CascadeWriter {
 public:
  CascadeWriter(const Wiring& wiring, const Survey& survey, List<Lane> lanes, Notes& notes)
      : wiring_(wiring),
        graph_(wiring.graph),
        lanes_(lanes),
        notes_(notes),
        connections_(connectionsOf(wiring.program)),
        edgeOf_(connections_.size(), none),
        routes_(graph_),
        chains_(wiring, survey.history, lanes, effortForChains),
        firings_(survey, connections_) {}

  std::string write() {
    chooseEdges();
    shareRuns();
    auto waiting = static_cast<std::size_t>(
        std::count_if(lanes_.begin(), lanes_.end(), [](const Lane& it) { return it.events.first(); }));
    const std::string lanesJson = arrayOf(lanes_, [&](const Lane& lane) {
      // Most fields need far less than their part, so one may take many.
      const std::size_t share = 64 * chains_.effortLeft() / (waiting + 63);
      if (lane.events.first()) --waiting;
      return laneJson(lane, share);
    });
    const std::string edges = arrayOf(routes_.edges, [&](const auto& it) { return edgeJson(it); });
    addNotes();
    return fmt::format(
        R"("lanes":{},"edges":{},"nodes":{},"ports":{},"frameSets":{},"series":{},"causes":{})", lanesJson,
        edges, arrayOf(routes_.vertices, [&](const auto& it) { return nodeJson(it); }),
        arrayOf(routes_.ports, portJson), frameSets_.json(), series_.json(), causes_.json());
  }

 private:
  std::uint32_t edgeOf(std::size_t connection) {
    if (edgeOf_[connection] == none) edgeOf_[connection] = routes_.add(connections_[connection]);
    return edgeOf_[connection];
  }

  /// Of too many: the broken ones, and then those that lead to the lanes.
  void chooseEdges() {
    std::vector<std::size_t> order(connections_.size());
    std::iota(order.begin(), order.end(), 0);
    if (order.size() > mostEdges) {
      std::vector<FieldRef> fields;
      for (const Lane& lane : lanes_) fields.push_back(lane.ref);
      const std::vector<bool> leadsThere = reach(wiring_, connections_, fields, Direction::upstream);
      std::stable_partition(order.begin(), order.end(), [&](std::size_t i) { return leadsThere[i]; });
      std::stable_partition(order.begin(), order.end(),
                            [&](std::size_t i) { return connections_[i].kind == Connection::Kind::broken; });
      order.resize(mostEdges);
    }
    for (const std::size_t connection : order) edgeOf(connection);
  }

  /// Most sets have a run or two, and leave their part to the others.
  void shareRuns() {
    std::vector<std::size_t> sizes;
    for (const Lane& lane : lanes_) sizes.push_back(lane.events.runs().size());
    for (const RouteGraph::Edge& edge : routes_.edges) sizes.push_back(firings_.of(edge.connection).size());
    std::sort(sizes.begin(), sizes.end());
    std::size_t left = mostRuns;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      runsInSet_ = left / (sizes.size() - i);
      if (sizes[i] > runsInSet_) break;
      left -= sizes[i];
    }
  }

  std::uint32_t frameSet(Runs runs) {
    for (Frame gap = 1; runs.size() > runsInSet_; gap *= 2) {
      join(runs, gap);
      longestGap_ = std::max(longestGap_, gap);
    }
    Frame last = 0;
    return frameSets_.add(arrayOf(runs, [&](const auto& run) {
      return fmt::format("{},{}", run.first - std::exchange(last, run.second), run.second - run.first);
    }));
  }

  [[nodiscard]] std::string lineOf(Place place) const { return shortly(graph_.sources.lineOf(place)); }

  std::string edgeJson(const RouteGraph::Edge& edge) {
    const Connection& connection = edge.connection;
    return fmt::format(R"({{"from":{},"to":{},"kind":"{}","isInCycle":{},"line":{},"fault":{},"fired":{}}})",
                       edge.from, edge.to, nameOf(connection.kind), connection.isInCycle,
                       lineOf(connection.place), stringOf(edge.fault), frameSet(firings_.of(connection)));
  }

  [[nodiscard]] std::string nodeJson(const RouteGraph::Vertex& vertex) const {
    const bool exists = vertex.node != NodeId::null;
    return fmt::format(R"({{"name":{},"type":{},"role":"{}","line":{}}})",
                       stringOf(exists ? graph_.pathOf(vertex.node) : vertex.name), stringOf(vertex.type),
                       nameOf(vertex.role), exists ? lineOf(graph_[vertex.node].place) : R"("")");
  }

  static std::string portJson(const RouteGraph::Port& port) {
    return fmt::format(R"({{"node":{},"name":{},"isMissing":{}}})", port.vertex, stringOf(port.name),
                       port.isMissing);
  }

  struct Step {
    FieldRef field;
    std::string_view how;
    std::uint32_t edge = none;
  };

  /// As `why` tells a cause: each IS that it came through, and then its ROUTE or origin.
  std::vector<Step> stepsOf(const Cause& cause) {
    Step origin{cause.field, "own"};
    if (cause.source != nullptr) origin = {cause.source->field, cause.source->isSensed ? "sensed" : "played"};
    if (cause.wire != nullptr)
      origin = {graph_.routes[cause.wire->position].to, "routed", edgeOf(cause.wire->position)};
    std::vector<Step> steps;
    for (const Forward* forward : forwardsBetween(graph_, origin.field, cause.field))
      steps.push_back({forward->to, "routed", edgeOf(connectionOf(graph_, *forward))});
    steps.push_back(origin);
    return steps;
  }

  /// Chains are lists that share their tails. Returns the head.
  std::uint32_t addChain(const ChainSpan& span) {
    std::uint32_t next = none;
    for (std::size_t i = span.chain.size(); i-- > 0;) {
      const Cause& cause = span.chain[i];
      const std::vector<Step> steps = stepsOf(cause);
      const std::string cuts =
          arrayOf(cause.cuts, [&](const Wire* it) { return std::to_string(edgeOf(it->position)); });
      for (std::size_t k = steps.size(); k-- > 0;) {
        next = causes_.add(fmt::format(
            R"({{"port":{},"how":"{}","edge":{},"frame":{},"isRelative":{},"cuts":{},"skipsRounds":{},"next":{}}})",
            routes_.add(steps[k].field), steps[k].how, indexOrNull(steps[k].edge),
            span.advances[i] ? span.first - cause.frame : cause.frame, bool{span.advances[i]},
            k == 0 ? cuts : "[]", k == 0 && cause.skipsRounds, indexOrNull(next)));
      }
    }
    return next;
  }

  std::string laneJson(const Lane& lane, std::size_t share) {
    std::vector<ChainSpan> spans;
    if (causes_.size() < mostCauses) spans = chains_.of(lane.ref, lane.events, share);
    std::vector<std::array<Frame, 3>> chains;
    for (const ChainSpan& span : spans) {
      if (causes_.size() >= mostCauses) break;
      const std::uint32_t head = addChain(span);
      // Only frames with events are asked about, so a span may cover those between.
      if (!chains.empty() && chains.back()[2] == head) {
        chains.back()[1] = span.last;
      } else {
        chains.push_back({span.first, span.last, head});
      }
    }
    const FieldType type = graph_.info(lane.ref).type;
    return fmt::format(
        R"({{"port":{},"type":"{}","kind":"{}","element":{},"events":{},"values":{},"chains":{}}})",
        routes_.add(lane.ref), nameOf(type), kindOf(graph_, lane),
        isMultiple(type) && lane.values.isNumeric() ? std::to_string(lane.values.element()) : "null",
        frameSet({lane.events.runs().begin(), lane.events.runs().end()}), series_.add(lane.values.json()),
        arrayOf(chains, [](const auto& it) { return fmt::format("[{}]", fmt::join(it, ",")); }));
  }

  void addNotes() {
    if (routes_.edges.size() < connections_.size()) {
      notes_.push_back(
          fmt::format("The graph has {} of {} ROUTEs and IS, first those that lead to the timeline's fields.",
                      routes_.edges.size(), connections_.size()));
    }
    if (!chains_.isComplete() || causes_.size() >= mostCauses)
      notes_.emplace_back("Some events are without their chain of causes; `x3flow why` gives any.");
    if (longestGap_ > 0) {
      notes_.push_back(fmt::format(
          "Where a field or ROUTE has very many events, pauses of up to {} frames are drawn as events too.",
          longestGap_));
    }
  }

  const Wiring& wiring_;
  const SceneGraph& graph_;
  List<Lane> lanes_;
  Notes& notes_;
  const std::vector<Connection> connections_;
  /// By connection.
  std::vector<std::uint32_t> edgeOf_;
  RouteGraph routes_;
  Chains chains_;
  Firings firings_;
  Table frameSets_, series_, causes_;
  std::size_t runsInSet_ = mostRuns;
  Frame longestGap_ = 0;
};

}  // namespace

std::string cascadesJson(const Wiring& wiring, const Survey& survey, List<Lane> lanes, Notes& notes) {
  return CascadeWriter(wiring, survey, lanes, notes).write();
}

}  // namespace x3flow::page
