// Records the run, and then writes a node for each path, with the skins that need those nodes.
#include "exporters/gltf/gltf.hpp"

#include "exporters/gltf/length.hpp"
#include "exporters/gltf/outline.hpp"
#include "exporters/gltf/shapes.hpp"

#include <fmt/core.h>

namespace x3flow {
namespace gltf {
namespace {

// In seconds, after the last event: what that sets off has to be seen too.
constexpr double leastDuration = 10;
// Past this, float times cannot tell a frame from the instant before the next.
constexpr std::uint64_t mostFrames = 2'000'000;

constexpr glm::vec4 zero(0);
constexpr glm::vec4 noRotation(0, 0, 0, 1);

template <class Test>
bool isAlways(const Curve& curve, const Test& test) {
  return std::all_of(curve.keys().begin(), curve.keys().end(),
                     [&](const auto& key) { return test(key.value); });
}

bool isAlways(const Curve& curve, const glm::vec4& value) { return !curve.moves() && curve.first() == value; }

/// An X3D node's coordinates: those of a glTF node, moved by an offset that its children must add.
struct Anchor {
  /// -1 for the scene's own.
  int node = -1;
  glm::vec4 offset = zero;
};

class TreeWriter {
 public:
  TreeWriter(Recording& recording, Document& document)
      : recording_(recording), document_(document), model_(document.model), shapes_(recording, document) {}

  void write(List<Outline::Path> paths) {
    std::vector<Context> contexts;
    contexts.reserve(paths.size());
    model_.nodes.reserve(paths.size());
    spareLimbs_ = paths.size() + mostCopies;
    for (const Outline::Path& path : paths)
      contexts.push_back(enter(path, path.parent == none ? Context{} : contexts[path.parent]));
    for (const Skinned& skinned : skinned_) model_.nodes[skinned.node].skin = skinOf(skinned);
  }

 private:
  /// The nodes of one skeleton, by frame. Those that are missing are made when a skin needs them.
  using Limbs = std::vector<std::optional<Anchor>>;

  /// What a path hands down to its children.
  struct Context {
    Anchor anchor;
    NodeId humanoid = NodeId::null, segment = NodeId::null;
    /// The humanoid's own limbs, and the frame among them that this is; `none` if it is moved or hidden apart
    /// from those.
    std::uint32_t limbs = none, frame = none;
  };
  struct Skinned {
    int node;
    Context context;
  };

  Context enter(const Outline::Path& path, Context context) {
    const NodeId node = path.node;
    const bool isInstance =
        path.listed != node && !recording_.graphOf(path.listed).nameOf(path.listed).empty();
    const std::string name = recording_.nameOf(isInstance ? path.listed : node);
    if (path.shown != nullptr) {
      context.anchor = {addNode(context.anchor, name + " shown")};
      set(context.anchor.node, "scale", *path.shown, {path.shown, NodeId::null, ""}, {});
      context.frame = none;
    }
    if (recording_.is(node, "Shape") || isGeometry(recording_.typeOf(node))) {
      addShape(node, name, context);
    } else if (recording_.is(node, "Viewpoint")) {
      addCamera(node, name, context.anchor);
    } else {
      context.anchor = place(node, name, context.anchor);
      if (isMovable(recording_.typeOf(node))) followSkeleton(node, context);
      if (recording_.is(node, "HAnimSegment")) context.segment = node;
    }
    return context;
  }

  int addNode(const Anchor& parent, const std::string& name) {
    const int index = append(model_.nodes, {});
    // It also keeps tinygltf from writing a node without properties as null.
    model_.nodes.back().name = toName(name);
    if (parent.offset != zero) model_.nodes.back().translation = Document::Output().of(parent.offset);
    (parent.node < 0 ? model_.scenes[0].nodes : model_.nodes[parent.node].children).push_back(index);
    return index;
  }

  /// Tells curves apart, so that the copies of a node share their samplers.
  using Source = std::tuple<const Curve*, NodeId, std::string_view>;

  void set(int index, std::string_view path, const Curve& curve, const Source& source,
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

  /// One field of an X3D node, over the run.
  struct Track {
    Curve curve;
    Source source;
  };
  Track track(NodeId node, std::string_view field) const {
    return {recording_.curve(node, field), {nullptr, node, field}};
  }

  void translate(int node, const Track& by, const glm::vec4& offset, float sign = 1) {
    set(node, "translation", by.curve, by.source, {3, glm::vec4(sign), offset});
  }
  void rotate(int node, const Track& by, float sign = 1) {
    set(node, "rotation", by.curve, by.source, {4, {sign, sign, sign, 1}});
  }

  /// T C R SR S -SR -C (10.4.4), in as few of glTF's T R S as hold it. The last of them has the name.
  Anchor place(NodeId node, const std::string& name, const Anchor& parent) {
    int last = addNode(parent, name);
    if (recording_.is(node, "Billboard")) rotate(last, track(node, "@facing"));
    if (!isPlaced(recording_.typeOf(node))) return {last};
    const auto addInner = [&](std::string_view outerPart) {
      model_.nodes[last].name += outerPart;
      return last = addNode({last}, name);
    };
    const Track center = recording_.is(node, "GeoTransform") ? Track{Curve(zero)} : track(node, "center");
    const Track scale = track(node, "scale");
    const Track axes = track(node, "scaleOrientation");
    const Track rotation = track(node, "rotation");
    const bool isJoint = recording_.is(node, "HAnimJoint");
    const bool hasPivot =
        !isAlways(center.curve, zero) &&
        (isJoint || !isAlways(rotation.curve, noRotation) || !isAlways(scale.curve, {1, 1, 1, 0}));
    const bool pivotMoves = hasPivot && center.curve.moves();
    translate(last, track(node, "translation"),
              parent.offset + (hasPivot && !pivotMoves ? center.curve.first() : zero));
    if (pivotMoves) translate(addInner(" translation"), center, zero);
    rotate(last, rotation);
    const bool isSlanted =
        !isAlways(axes.curve, noRotation) &&
        !isAlways(scale.curve, [](const glm::vec4& it) { return it.x == it.y && it.y == it.z; });
    if (isSlanted) rotate(addInner(" rotation"), axes);
    set(last, "scale", scale.curve, scale.source, {});
    if (isSlanted) rotate(addInner(" scale"), axes, -1);
    if (!hasPivot) return {last};
    // Editors draw a bone from its node, so a joint's stays at its center.
    if (isJoint && !pivotMoves) return {last, -center.curve.first()};
    translate(addInner(" center"), center, zero, -1);
    return {last};
  }

  void addShape(NodeId shape, const std::string& name, const Context& context) {
    const Shapes::Written written = shapes_.write(shape, context.humanoid, context.segment);
    if (written.mesh < 0) return;
    // Its joints alone place a skinned mesh, and glTF asks that it be a root.
    const int node = addNode(written.isSkinned ? Anchor() : context.anchor, name);
    model_.nodes[node].mesh = written.mesh;
    if (written.weights >= 0) document_.animateNode(node, "weights", written.weights);
    if (written.isSkinned) skinned_.push_back({node, context});
  }

  void addCamera(NodeId viewpoint, const std::string& name, const Anchor& parent) {
    const int node = addNode(parent, name);
    translate(node, track(viewpoint, "position"), parent.offset);
    rotate(node, track(viewpoint, "orientation"));
    tinygltf::Camera camera;
    camera.name = toName(recording_.get<std::string>(viewpoint, "description"));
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

  /// Notes the nodes that can serve as a skin's joints.
  void followSkeleton(NodeId node, Context& context) {
    if (const Rig* own = recording_.rig(node)) {
      context.humanoid = node;
      context.limbs = addLimbs(*own, context.anchor);
      context.frame = 0;
      return;
    }
    const std::uint32_t above = std::exchange(context.frame, none);
    if (above == none) return;
    const Rig& rig = *recording_.rig(context.humanoid);
    const auto found = rig.frames.find(node);
    if (found == rig.frames.end() || rig.links[found->second - 1].parent != above) return;
    context.frame = found->second;
    limbs_[context.limbs][context.frame] = context.anchor;
  }

  std::uint32_t addLimbs(const Rig& rig, const Anchor& root) {
    if (rig.links.size() > spareLimbs_)
      throw Error(fmt::format("the skins need more than the limit of {} copies of their joints", mostCopies));
    spareLimbs_ -= rig.links.size();
    limbs_.emplace_back(rig.links.size() + 1)[0] = root;
    return static_cast<std::uint32_t>(limbs_.size() - 1);
  }

  Anchor limbAt(const Rig& rig, std::uint32_t limbs, std::uint32_t frame) {
    Limbs& all = limbs_[limbs];
    std::vector<std::uint32_t> missing;
    for (std::uint32_t at = frame; !all[at]; at = rig.links[at - 1].parent) missing.push_back(at);
    for (; !missing.empty(); missing.pop_back()) {
      const Skeleton::Link& link = rig.links[missing.back() - 1];
      all[missing.back()] =
          place(link.node, recording_.nameOf(link.node) + " copy", all[link.parent].value());
    }
    return all[frame].value();
  }

  /// A skin that a Transform moves, or a Switch hides, apart from its skeleton gets a copy of that.
  int skinOf(const Skinned& skinned) {
    const Context& context = skinned.context;
    const bool isApart = context.frame != 0;
    const Anchor root = isApart ? context.anchor : limbs_[context.limbs][0].value();
    const auto [entry, isNew] = skins_.try_emplace(root.node);
    if (!isNew) return entry->second;

    const Rig& rig = *recording_.rig(context.humanoid);
    const std::string name = recording_.nameOf(context.humanoid);
    std::map<float, std::uint32_t> limbsByScale{{1, isApart ? addLimbs(rig, root) : context.limbs}};
    tinygltf::Skin skin;
    skin.name = toName(name);
    std::vector<Matrix4f> bindings;
    for (const Rig::Bone& bone : rig.bones) {
      const auto [limbs, isNewScale] = limbsByScale.try_emplace(bone.scale);
      if (isNewScale) {
        const int scaled = addNode(root, name + " scaled");
        model_.nodes[scaled].scale.assign(3, bone.scale);
        limbs->second = addLimbs(rig, {scaled});
      }
      Anchor joint = limbAt(rig, limbs->second, bone.frame);
      if (bone.frame == 0) joint = {addNode(joint, name + " at rest")};
      skin.joints.push_back(joint.node);
      Affine<float> binding = bone.binding;
      for (int axis = 0; axis < 3; ++axis) binding.origin[axis] += joint.offset[axis];
      bindings.push_back(std::bit_cast<Matrix4f>(binding));
    }
    skin.inverseBindMatrices = document_.addMatrices(bindings);
    return entry->second = append(model_.skins, std::move(skin));
  }

  Recording& recording_;
  Document& document_;
  tinygltf::Model& model_;
  Shapes shapes_;
  /// Also by what the output makes of 1 and of 0, which fixes it.
  std::map<std::tuple<Source, std::vector<double>, std::vector<double>>, int> samplers_;
  std::vector<Limbs> limbs_;
  std::size_t spareLimbs_ = 0;
  std::vector<Skinned> skinned_;
  /// By the node that their joints stand in.
  std::unordered_map<int, int> skins_;
};

}  // namespace
}  // namespace gltf

Exported toGlb(Playback& playback, const GltfOptions& options) {
  const std::uint64_t first = options.at ? playback.frameAt(*options.at) : 0;
  gltf::Recording recording(playback, first);
  const auto runThrough = [&](std::uint64_t last) {
    if (last - first > gltf::mostFrames) {
      throw Error(fmt::format("a .glb holds at most {} frames, and this run has {}; lower --until or --fps",
                              gltf::mostFrames, last));
    }
    recording.runThrough(last);
  };
  runThrough(options.at
                 ? first
                 : playback.frameBy(options.until.value_or(playback.timeline.end() + gltf::leastDuration)));
  if (!options.at && !options.until)
    runThrough(playback.frameAt(gltf::fullLengthOf(recording, playback.world.time(), playback.fps())));
  recording.finish();
  gltf::Document document(playback.fps(), static_cast<gltf::Frame>(playback.frames() - 1 - first));
  // With a name, tinygltf does not write an empty scene as null.
  document.model.scenes.emplace_back().name = "Scene";
  document.model.defaultScene = 0;
  gltf::TreeWriter(recording, document).write(gltf::Outline(recording, playback.world.roots()).paths());
  return {std::move(document).finish(), recording.warnings()};
}

}  // namespace x3flow
