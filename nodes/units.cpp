#include "nodes/units.hpp"

#include <cmath>
#include <set>

namespace x3flow {
namespace {

using Quantity = double Units::*;

bool isAmong(std::string_view words, const std::string& word) {
  return words.find(' ' + word + ' ') != std::string_view::npos;
}

// By field name, or by Type.field where the name alone does not tell.
constexpr std::string_view angles =
    " creaseAngle beamWidth cutOffAngle minAngle maxAngle diskAngle skyAngle groundAngle startAngle endAngle "
    "llimit"
    " ulimit Viewpoint.fieldOfView GeoViewpoint.fieldOfView TextureProjector.fieldOfView "
    "CylinderSensor.offset"
    " TextureTransform.rotation ConeEmitter.angle ";
constexpr std::string_view lengths =
    " translation center centerOfRotation centerOfMass position location size radius bottomRadius innerRadius"
    " outerRadius height bboxCenter bboxSize xSpacing zSpacing spine crossSection range visibilityRange"
    " visibilityLimit avatarSize minPosition maxPosition minFront minBack maxFront maxBack nearDistance "
    "farDistance"
    " displacements jointBindingPositions controlPoint lineSegments vertices maxExtent anchorPoint"
    " Coordinate.point CoordinateDouble.point Polypoint2D.point Text.length NavigationInfo.speed "
    "PlaneSensor.offset"
    " OrthoViewpoint.fieldOfView ";
constexpr std::string_view notLengths =
    " TextureTransform.translation TextureTransform.center TextureTransform3D.translation "
    "TextureTransform3D.center"
    " Layout.size GeoViewpoint.position GeoViewpoint.centerOfRotation ContourPolyline2D.controlPoint ";
constexpr std::string_view carriers =
    " PositionInterpolator SplinePositionInterpolator CoordinateInterpolator PositionDamper PositionChaser"
    " CoordinateDamper CoordinateChaser ";

Quantity quantityOf(const NodeType& type, const FieldInfo& field) {
  if (singleOf(field.type) == FieldType::SFRotation) return &Units::angle;
  const bool isReal = scalarOf(field.type) == Scalar::Float || scalarOf(field.type) == Scalar::Double;
  if (!isReal || type.isPrototype || type.isExtensible) return nullptr;
  const std::string qualified = type.name + '.' + field.name;
  const auto isIn = [&](std::string_view words) {
    return isAmong(words, field.name) || isAmong(words, qualified);
  };
  if (isIn(angles)) return &Units::angle;
  if (isIn(lengths) && !isIn(notLengths)) return &Units::length;
  if (field.name == "mass") return &Units::mass;
  return field.name == "force" || field.name == "forces" ? &Units::force : nullptr;
}

/// The original Damper PROTOs are among them.
bool isCarrier(const NodeType& type) { return type.behaviour != nullptr && isAmong(carriers, type.name); }

Value scaled(const Value& value, double factor) {
  return visitScalar(value.type(), [&]<class S>(std::type_identity<S>) {
    Value result;
    if constexpr (std::is_floating_point_v<S>) {
      const List<S> from = value.view<S>();
      const std::span<S> to = result.overwrite<S>(value.type(), from.size());
      const bool isRotation = singleOf(value.type()) == FieldType::SFRotation;
      for (std::size_t i = 0; i < from.size(); ++i) {
        to[i] = isRotation && i % 4 != 3 ? from[i] : static_cast<S>(from[i] * factor);
      }
    }
    return result;
  });
}

// -1 means "none" in these.
bool isUnset(const FieldInfo& field, const Value& value) {
  return isAmong(" bboxSize nearDistance farDistance ", field.name) && value == field.initial;
}

}  // namespace

double* Units::factorOf(std::string_view category) {
  if (category == "angle") return &angle;
  if (category == "length") return &length;
  if (category == "mass") return &mass;
  return category == "force" ? &force : nullptr;
}

Measures::Measures(const SceneGraph& graph) : graph_(graph) {
  for (const Route& route : graph.routes) {
    if (!route.isMadeByIs()) continue;
    const bool goesIn = graph[route.to.node].scope == route.scope;
    inner_.emplace((goesIn ? route.from : route.to).key(), goesIn ? route.to : route.from);
  }
  findPureNumbers();
}

FieldRef Measures::innermost(FieldRef field) const {
  for (auto next = inner_.find(field.key()); next != inner_.end(); next = inner_.find(field.key()))
    field = next->second;
  return field;
}

void Measures::findPureNumbers() {
  std::multimap<NodeId, NodeId> feeders;
  std::vector<NodeId> pending;
  for (const Wire& wire : graph_.wires()) {
    const FieldRef from = innermost(wire.from);
    const FieldRef to = innermost(wire.to);
    if (widthOf(graph_.info(from).type) != 3 || !isCarrier(graph_.typeOf(from.node))) continue;
    const NodeType& target = graph_.typeOf(to.node);
    if (isCarrier(target)) {
      feeders.emplace(to.node, from.node);
    } else if (!target.isPrototype && !target.isExtensible &&
               quantityOf(target, graph_.info(to)) == nullptr) {
      pending.push_back(from.node);
    }
  }
  while (!pending.empty()) {
    const NodeId node = pending.back();
    pending.pop_back();
    if (!pureNumbers_.insert(node).second) continue;
    for (auto [it, end] = feeders.equal_range(node); it != end; ++it) pending.push_back(it->second);
  }
}

double Measures::factorOf(FieldRef field, const Value& value, const Units& units) const {
  if (units == Units{}) return 1;
  const FieldRef meant = innermost(field);
  const NodeType& type = graph_.typeOf(meant.node);
  const FieldInfo& info = graph_.info(meant);
  const bool carriesLengths =
      widthOf(info.type) == 3 && isCarrier(type) && !pureNumbers_.contains(meant.node);
  const Quantity quantity = carriesLengths ? &Units::length : quantityOf(type, info);
  return quantity == nullptr || isUnset(info, value) ? 1 : units.*quantity;
}

Value Measures::inUnits(FieldRef field, const Value& value, const Units& units) const {
  const double factor = factorOf(field, value, units);
  return factor == 1 ? value : scaled(value, 1 / factor);
}

void convertUnits(SceneGraph& graph, const std::vector<Units>& unitsByFile) {
  if (std::all_of(unitsByFile.begin(), unitsByFile.end(),
                  [](const Units& units) { return units == Units{}; }))
    return;
  const Measures measures(graph);
  // Instances share their lists, and should go on sharing them.
  std::map<std::pair<const void*, double>, std::pair<Value, Value>> converted;
  for (std::uint32_t index = 0; index < graph.nodes.size(); ++index) {
    const Node& node = graph.nodes[index];
    for (FieldValue& written : std::span(graph.values).subspan(node.firstValue, node.valueCount)) {
      const FieldRef ref{NodeId{index}, written.field};
      const double factor = measures.factorOf(ref, written.value, unitsByFile[written.place.file]);
      if (factor == 1) continue;
      if (written.value.isShared()) {
        const auto [entry, isNew] = converted.try_emplace({written.value.data(), factor});
        if (isNew) entry->second = {written.value, scaled(written.value, factor)};
        written.value = entry->second.second;
      } else {
        written.value = scaled(written.value, factor);
      }
      if (!written.value.isFinite()) {
        graph.sources.warn(Problem::illegalValue, written.place,
                           graph.info(ref).name + " overflows when its UNIT is applied");
        written.value = graph.info(ref).initial;
      }
    }
  }
}

}  // namespace x3flow
