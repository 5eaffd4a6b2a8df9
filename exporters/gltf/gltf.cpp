// Records the run, and then writes a node for each path, with the skins that need those nodes.
#include "exporters/gltf/gltf.hpp"

#include "exporters/gltf/length.hpp"
#include "exporters/gltf/nodes.hpp"
#include "exporters/gltf/outline.hpp"
#include "exporters/gltf/shapes.hpp"
#include "parsers/text.hpp"

#include <fmt/core.h>

namespace x3flow {
namespace gltf {
namespace {

// In seconds, after the last event: what that sets off has to be seen too.
constexpr double leastDuration = 10;
// Past this, float times cannot tell a frame from the instant before the next.
constexpr std::uint64_t mostFrames = 2'000'000;

class TreeWriter {
 public:
  TreeWriter(Recording& recording, Document& document)
      : recording_(recording),
        document_(document),
        model_(document.model),
        nodes_(recording, document),
        shapes_(recording, document) {}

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
      context.anchor = {nodes_.addShown(context.anchor, name, *path.shown)};
      context.frame = none;
    }
    if (recording_.is(node, "Shape") || isGeometry(recording_.typeOf(node))) {
      addShape(node, name, context);
    } else if (recording_.is(node, "Viewpoint")) {
      nodes_.addCamera(node, name, context.anchor);
    } else {
      context.anchor = nodes_.place(node, name, context.anchor);
      if (isMovable(recording_.typeOf(node))) followSkeleton(node, context);
      if (recording_.is(node, "HAnimSegment")) context.segment = node;
    }
    return context;
  }

  void addShape(NodeId shape, const std::string& name, const Context& context) {
    const Shapes::Written written = shapes_.write(shape, context.humanoid, context.segment);
    if (written.mesh < 0) return;
    // Its joints alone place a skinned mesh, and glTF asks that it be a root.
    const int node = nodes_.add(written.isSkinned ? Anchor() : context.anchor, name);
    model_.nodes[node].mesh = written.mesh;
    if (written.weights >= 0) document_.animateNode(node, "weights", written.weights);
    if (written.isSkinned) skinned_.push_back({node, context});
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
          nodes_.place(link.node, recording_.nameOf(link.node) + " copy", all[link.parent].value());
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
    skin.name = asUtf8(name);
    std::vector<Matrix4f> bindings;
    for (const Rig::Bone& bone : rig.bones) {
      const auto [limbs, isNewScale] = limbsByScale.try_emplace(bone.scale);
      if (isNewScale) {
        const int scaled = nodes_.add(root, name + " scaled");
        model_.nodes[scaled].scale.assign(3, bone.scale);
        limbs->second = addLimbs(rig, {scaled});
      }
      Anchor joint = limbAt(rig, limbs->second, bone.frame);
      if (bone.frame == 0) joint = {nodes_.add(joint, name + " at rest")};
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
  Nodes nodes_;
  Shapes shapes_;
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
