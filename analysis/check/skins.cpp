// Skin weights and displacements that do not fit together. Indices outside the skin are warnings of the load.
#include "analysis/check/findings.hpp"
#include "engine/hierarchy.hpp"
#include "nodes/hanim/deformer.hpp"
#include "nodes/hanim/skinning.hpp"

#include <fmt/core.h>

namespace x3flow {
namespace {

/// Files round their weights, often to two digits.
constexpr double weightSlack = 0.05;

Place placeOf(const Findings& findings, NodeId node, std::string_view field) {
  const FieldValue* written = findings.graph.written(findings.ref(node, field));
  return written != nullptr ? written->place : findings.graph[node].place;
}

void compareCounts(Findings& findings, NodeId node, std::string_view indices, std::string_view values) {
  const std::size_t indexCount = findings.graph.authored(findings.ref(node, indices)).size();
  const std::size_t valueCount = findings.graph.authored(findings.ref(node, values)).size();
  if (indexCount == valueCount || !findings.wiring.into(findings.ref(node, values)).empty()) return;
  // Too many are ignored, and too few leave points without their share.
  findings.add(Problem::skinWeights, valueCount < indexCount, placeOf(findings, node, values),
               fmt::format("{} has {} entries in {}, but {} in {}", findings.wiring.describe(node),
                           indexCount, indices, valueCount, values),
               "write one for each index");
}

void lookAtHumanoid(Findings& findings, NodeId humanoid) {
  const SceneGraph& graph = findings.graph;
  const std::optional<FieldRef> points = vectorsIn(graph, findings.get<NodeId>(humanoid, "skinCoord"));
  std::vector<double> sums(points ? graph.authored(*points).size() : 0);
  bool hasWeights = false;
  forEachWrittenBelow(graph, findings.get<List<NodeId>>(humanoid, "skeleton"), [&](NodeId joint) {
    if (!isStandard(graph.typeOf(joint), "HAnimJoint")) return;
    compareCounts(findings, joint, "skinCoordIndex", "skinCoordWeight");
    const Influence influence{findings.get<List<std::int32_t>>(joint, "skinCoordIndex"),
                              findings.get<List<float>>(joint, "skinCoordWeight")};
    hasWeights |= !influence.vertices.empty();
    influence.forEach([&](std::size_t vertex, float weight) {
      if (vertex < sums.size()) sums[vertex] += weight;
      if (weight >= 0 || findings.has(Problem::skinWeights, placeOf(findings, joint, "skinCoordWeight")))
        return;
      findings.add(Problem::skinWeights, true, placeOf(findings, joint, "skinCoordWeight"),
                   fmt::format("{} has the negative weight {}", findings.wiring.describe(joint), weight),
                   "write weights from 0 to 1");
    });
  });
  if (!hasWeights) return;
  const std::string name = findings.wiring.describe(humanoid);
  if (!points) {
    return findings.add(Problem::skinWeights, true, graph[humanoid].place,
                        name + " has joints with skin weights, but no skinCoord",
                        "give it the skin's Coordinate as skinCoord");
  }
  const auto isOff = [](double sum) { return sum != 0 && std::abs(sum - 1) > weightSlack; };
  if (const auto first = std::find_if(sums.begin(), sums.end(), isOff); first != sums.end()) {
    findings.add(
        Problem::skinWeights, true, graph[humanoid].place,
        fmt::format(
            "the weights of {} of the {} skin points of {} do not add up to 1; those of point {} make {:.3g}",
            std::count_if(first, sums.end(), isOff), sums.size(), name, first - sums.begin(), *first),
        "scale each point's weights so that they add up to 1, and list it once in a joint");
  }
  if (const auto first = std::find(sums.begin(), sums.end(), 0); first != sums.end()) {
    findings.add(
        Problem::skinWeights, false, graph[points->node].place,
        fmt::format("{} of the {} skin points of {} have no weight and stay put; the first is point {}",
                    std::count(first, sums.end(), 0), sums.size(), name, first - sums.begin()),
        "list each in the skinCoordIndex of a joint");
  }
}

}  // namespace

void findSkinFaults(Findings& findings) {
  for (std::uint32_t index = 0; index < findings.graph.nodes.size(); ++index) {
    const NodeType& type = *findings.graph.nodes[index].type;
    if (isStandard(type, "HAnimHumanoid")) lookAtHumanoid(findings, NodeId{index});
    if (isStandard(type, "HAnimDisplacer"))
      compareCounts(findings, NodeId{index}, "coordIndex", "displacements");
  }
}

}  // namespace x3flow
