#include "exporters/gltf/nodes.hpp"

#include "parsers/text.hpp"

namespace x3flow::gltf {
namespace {

constexpr glm::vec4 zero(0);
constexpr glm::vec4 noRotation(0, 0, 0, 1);

template <class Test>
bool isAlways(const Curve& curve, const Test& test) {
  return std::all_of(curve.keys().begin(), curve.keys().end(),
                     [&](const auto& key) { return test(key.value); });
}

bool isAlways(const Curve& curve, const glm::vec4& value) { return !curve.moves() && curve.first() == value; }

}  // namespace

int Nodes::add(const Anchor& parent, const std::string& name) {
  const int index = append(model_.nodes, {});
  // It also keeps tinygltf from writing a node without properties as null.
  model_.nodes.back().name = asUtf8(name);
  if (parent.offset != zero) model_.nodes.back().translation = Document::Output().of(parent.offset);
  (parent.node < 0 ? model_.scenes[0].nodes : model_.nodes[parent.node].children).push_back(index);
  return index;
}

int Nodes::addShown(const Anchor& parent, const std::string& name, const Curve& scale) {
  const int node = add(parent, name + " shown");
  set(node, "scale", scale, {&scale, NodeId::null, ""}, {});
  return node;
}

void Nodes::set(int index, std::string_view path, const Curve& curve, const Source& source,
                const Document::Output& output) {
  tinygltf::Node& node = model_.nodes[index];
  const bool isScale = path == "scale";
  std::vector<double>& property = isScale              ? node.scale
                                  : path == "rotation" ? node.rotation
                                                       : node.translation;
  property = output.of(curve.first());
  if (property == Document::Output{output.width}.of(isScale ? glm::vec4(1) : noRotation)) property.clear();
  if (!curve.moves()) return;
  const auto [sampler, isNew] = samplers_.try_emplace({source, output.of(glm::vec4(1)), output.of(zero)});
  if (isNew) sampler->second = document_.addSampler(curve, output);
  document_.animateNode(index, std::string(path), sampler->second);
}

Nodes::Track Nodes::track(NodeId node, std::string_view field) const {
  return {recording_.curve(node, field), {nullptr, node, field}};
}

void Nodes::translate(int node, const Track& by, const glm::vec4& offset, float sign) {
  set(node, "translation", by.curve, by.source, {3, glm::vec4(sign), offset});
}

void Nodes::rotate(int node, const Track& by, float sign) {
  set(node, "rotation", by.curve, by.source, {4, {sign, sign, sign, 1}});
}

Anchor Nodes::place(NodeId node, const std::string& name, const Anchor& parent) {
  int last = add(parent, name);
  if (recording_.is(node, "Billboard")) rotate(last, track(node, "@facing"));
  if (!isPlaced(recording_.typeOf(node))) return {last};
  const auto addInner = [&](std::string_view outerPart) {
    model_.nodes[last].name += outerPart;
    return last = add({last}, name);
  };
  const Track center = recording_.is(node, "GeoTransform") ? Track{Curve(zero)} : track(node, "center");
  const Track scale = track(node, "scale");
  const Track axes = track(node, "scaleOrientation");
  const Track rotation = track(node, "rotation");
  const bool isJoint = recording_.is(node, "HAnimJoint");
  const bool hasPivot = !isAlways(center.curve, zero) && (isJoint || !isAlways(rotation.curve, noRotation) ||
                                                          !isAlways(scale.curve, {1, 1, 1, 0}));
  const bool pivotMoves = hasPivot && center.curve.moves();
  translate(last, track(node, "translation"),
            parent.offset + (hasPivot && !pivotMoves ? center.curve.first() : zero));
  if (pivotMoves) translate(addInner(" translation"), center, zero);
  rotate(last, rotation);
  const bool isSlanted = !isAlways(axes.curve, noRotation) && !isAlways(scale.curve, [](const glm::vec4& it) {
    return it.x == it.y && it.y == it.z;
  });
  if (isSlanted) rotate(addInner(" rotation"), axes);
  set(last, "scale", scale.curve, scale.source, {});
  if (isSlanted) rotate(addInner(" scale"), axes, -1);
  if (!hasPivot) return {last};
  // Editors draw a bone from its node, so a joint's stays at its center.
  if (isJoint && !pivotMoves) return {last, -center.curve.first()};
  translate(addInner(" center"), center, zero, -1);
  return {last};
}

void Nodes::addCamera(NodeId viewpoint, const std::string& name, const Anchor& parent) {
  const int node = add(parent, name);
  translate(node, track(viewpoint, "position"), parent.offset);
  rotate(node, track(viewpoint, "orientation"));
  tinygltf::Camera camera;
  camera.name = asUtf8(recording_.get<std::string>(viewpoint, "description"));
  camera.type = "perspective";
  tinygltf::PerspectiveCamera& lens = camera.perspective;
  const auto nearest = recording_.get<float>(viewpoint, "nearDistance");
  const auto farthest = recording_.get<float>(viewpoint, "farDistance");
  lens.yfov = std::clamp(recording_.get<float>(viewpoint, "fieldOfView"), 1e-4F, 3.14F);
  // Half the default avatar's size (23.4.4); and tinygltf cannot write a view without end.
  lens.znear = nearest > 0 ? nearest : 0.125;
  lens.zfar = farthest > lens.znear ? farthest : lens.znear * 1e6;
  model_.nodes[node].camera = append(model_.cameras, std::move(camera));
}

}  // namespace x3flow::gltf
