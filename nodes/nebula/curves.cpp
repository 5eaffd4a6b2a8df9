// AnimationCurves, and the nodes that pick a transform or a weight out of its list.
#include <x3flow/detail/reactions.hpp>
#include <x3flow/nebula.hpp>

#include "engine/hierarchy.hpp"
#include "nodes/helpers.hpp"
#include "nodes/math.hpp"
#include "nodes/placement.hpp"
#include "nodes/standard.hpp"

#include <fmt/core.h>

namespace x3flow {
namespace {

using Interpolation = NebulaClip::Interpolation;

const NebulaClip* clipOf(const SceneGraph& graph, NodeId node) {
  const auto found = graph.resources.find(node);
  return found == graph.resources.end() ? nullptr : static_cast<const NebulaClip*>(found->second.get());
}

bool isUnit(const Vec4f& q) { return std::abs(glm::length(toVector(q)) - 1) < 1e-3; }

class AnimationCurves {
 public:
  void declare(Ports& port) {
    port("set_time", setTime_);
    port("set_fraction", setFraction_);
    port("group", group_, {.guarded = true});
    port("value_changed", value_);
    port("duration_changed", duration_);
  }

  static void start(Tick& tick) { tick.keepAwake(); }

  void react(Tick& tick) {
    const NebulaClip* clip = clipOf(tick.graph(), tick.node());
    if (clip == nullptr) return;
    const std::optional<Position> before = position_;
    bool isDue = fade_.has_value();
    for (const Arrival event : tick.events()) {
      if (const auto time = setTime_.from(event)) position_ = {*time, false};
      if (const auto fraction = setFraction_.from(event)) position_ = {*fraction, true};
      // A group that the file lacks is ignored.
      if (const auto group = group_.from(event);
          group && static_cast<std::size_t>(*group) < clip->groups().size())
        group_.send(*group);
      isDue = true;
    }
    const auto group = static_cast<std::size_t>(*group_);
    if (group >= clip->groups().size()) return;
    if (playing_ != group) {
      duration_.send(clip->groups()[group].duration());
      if (playing_ && before) beginFade(*clip, *before, tick.now());
      playing_ = group;
    }
    if (!position_ || !isDue) return;
    sample(*clip, group, secondsIn(clip->groups()[group], *position_), values_);
    if (fade_ && fade_->group) followInput(*clip, *before, tick.now() - tick.before());
    if (fade_) mixFade(*clip, tick);
    value_.send(values_);
  }

 private:
  struct Position {
    double value;
    bool isFraction;
  };
  struct Fade {
    double start;
    /// The group that goes on playing while it fades; nothing if `faded_` is held as it is.
    std::optional<std::size_t> group;
    /// How far that has played.
    double seconds = 0;
  };

  static double secondsIn(const NebulaClip::Group& group, Position at) {
    return at.isFraction ? at.value * group.duration() : at.value;
  }

  static void sample(const NebulaClip& clip, std::size_t group, double seconds, std::vector<Vec4f>& values) {
    values.resize(clip.groups()[group].curves.size());
    clip.sample(group, seconds, 0, values);
  }

  void beginFade(const NebulaClip& clip, Position before, double now) {
    faded_ = values_;
    fade_ = {now, fade_ ? std::nullopt : playing_, secondsIn(clip.groups()[*playing_], before)};
  }

  /// The group that fades follows the input while that runs, but not when it jumps, as it does on a restart.
  void followInput(const NebulaClip& clip, Position before, double elapsed) {
    constexpr double fastestRate = 4;
    const NebulaClip::Group& group = clip.groups()[*fade_->group];
    const double step = secondsIn(group, *position_) - secondsIn(group, before);
    fade_->seconds += std::abs(step) <= fastestRate * elapsed ? step : elapsed;
  }

  void mixFade(const NebulaClip& clip, Tick& tick) {
    const NebulaClip::Group& group = clip.groups()[*playing_];
    const double length = double{group.fadeInFrames} * group.keyTime;
    const double u = length > 0 ? (tick.now() - fade_->start) / length : 1;
    if (u >= 1) return fade_.reset();
    tick.keepAwake();
    if (fade_->group) sample(clip, *fade_->group, fade_->seconds, faded_);
    for (std::size_t i = 0; i < std::min(values_.size(), faded_.size()); ++i) {
      // Older files give a collapsed curve no type, but the second of a joint's three is its rotation.
      const Interpolation type = group.curves[i].interpolation;
      const bool turns = type == Interpolation::quat || (type == Interpolation::constant && i % 3 == 1 &&
                                                         isUnit(values_[i]) && isUnit(faded_[i]));
      values_[i] = NebulaClip::blend(turns ? Interpolation::quat : Interpolation::linear, faded_[i],
                                     values_[i], static_cast<float>(u));
    }
  }

  In<double> setTime_;
  In<float> setFraction_;
  InOut<std::int32_t> group_;
  Out<List<Vec4f>> value_;
  Out<double> duration_;

  std::optional<Position> position_;
  std::optional<std::size_t> playing_;
  std::optional<Fade> fade_;
  std::vector<Vec4f> values_, faded_;
};

struct CurveTransform {
  In<List<Vec4f>> set_curves;
  Init<std::int32_t> firstCurve, parentFirstCurve;
  Out<Vec3f> translation, scale;
  Out<Turn> rotation;

  void declare(Ports& port) {
    port("set_curves", set_curves);
    port("firstCurve", firstCurve);
    port("parentFirstCurve", parentFirstCurve);
    port("translation_changed", translation);
    port("scale_changed", scale);
    port("rotation_changed", rotation);
  }
  void react(Tick& /*tick*/) const {
    const List<Vec4f> all = set_curves.last().value_or(List<Vec4f>());
    const auto has = [&](std::int32_t first) {
      return first >= 0 && static_cast<std::size_t>(first) + 3 <= all.size();
    };
    if (!has(*firstCurve)) return;
    const Vec4f* own = &all[*firstCurve];
    translation.send({own[0].x, own[0].y, own[0].z});
    const glm::dvec4 turn = toVector(own[1]);
    rotation.send(turn == glm::dvec4(0) ? Turn() : Turn::computed(fromVector<Vec4f>(glm::normalize(turn))));
    // In Nebula a parent's scale moves its children, and does not scale them.
    const Vec4f above = has(*parentFirstCurve) ? all[*parentFirstCurve + 2] : Vec4f{1, 1, 1};
    const auto part = [](float wanted, float inherited) {
      return inherited != 0 ? wanted / inherited : wanted;
    };
    scale.send({part(own[2].x, above.x), part(own[2].y, above.y), part(own[2].z, above.z)});
  }
};

struct CurveWeight {
  In<List<Vec4f>> set_curves;
  Init<std::int32_t> curve;
  Out<float> weight;

  void declare(Ports& port) {
    port("set_curves", set_curves);
    port("curve", curve);
    port("weight_changed", weight);
  }
  void react(Tick& /*tick*/) const {
    const List<Vec4f> all = set_curves.last().value_or(List<Vec4f>());
    if (static_cast<std::size_t>(*curve) < all.size()) weight.send(all[*curve].x);
  }
};

/// A Transform or the like takes three curves, a displacer one, and anything else none.
std::int32_t curvesFor(const NodeType& type) {
  return isPlaced(type) ? 3 : isStandard(type, "HAnimDisplacer") ? 1 : 0;
}

/// For each target that lies below another: the first curve of the nearest.
std::unordered_map<NodeId, std::int32_t> parentCurvesOf(
    const SceneGraph& graph, const std::unordered_map<NodeId, std::int32_t>& firstCurves,
    List<NodeId> targets) {
  std::unordered_map<NodeId, std::int32_t> parents;
  std::unordered_set<NodeId> seen;
  for (const NodeId target : targets) {
    if (curvesFor(graph.typeOf(target)) != 3) continue;
    forEachWrittenBelow(graph, {&target, 1}, [&](NodeId below) {
      const bool isOther = below != target && firstCurves.contains(below);
      if (isOther) parents.emplace(below, firstCurves.at(target));
      return !isOther && seen.insert(below).second;
    });
  }
  return parents;
}

void connectTargets(Helpers& helpers) {
  SceneGraph& graph = helpers.graph;
  if (auto clip = helpers.findClip()) graph.resources[helpers.node] = std::move(clip);
  std::vector<NodeId> targets;
  std::unordered_map<NodeId, std::int32_t> firstCurves;
  std::int32_t next = 0;
  for (const NodeId listed : helpers.value(helpers.node, "targets").view<NodeId>()) {
    const NodeId target = graph.standsFor(listed);
    if (curvesFor(graph.typeOf(target)) != 0 && firstCurves.emplace(target, next).second)
      targets.push_back(target);
    next += curvesFor(graph.typeOf(target));
  }
  const std::unordered_map<NodeId, std::int32_t> parents = parentCurvesOf(graph, firstCurves, targets);
  helpers.reserve(targets.size());
  for (const NodeId target : targets) {
    const Value first = Value::of(firstCurves.at(target));
    NodeId helper = NodeId::null;
    if (curvesFor(graph.typeOf(target)) == 1) {
      helper = helpers.add(*standardNodes().find("CurveWeight"), {{"curve", first}});
      helpers.route(helper, "weight_changed", target, "weight");
    } else {
      helper =
          helpers.add(*standardNodes().find("CurveTransform"),
                      {{"firstCurve", first},
                       {"parentFirstCurve", Value::of(parents.contains(target) ? parents.at(target) : -1)}});
      for (const std::string field : {"translation", "rotation", "scale"})
        helpers.route(helper, field + "_changed", target, field);
    }
    helpers.route(helpers.node, "value_changed", helper, "set_curves");
  }
}

void checkCurves(NodeCheck& curves) {
  std::size_t needed = 0;
  for (const NodeId listed : curves.get<List<NodeId>>("targets")) {
    const NodeType& type = curves.graph.typeOf(curves.graph.standsFor(listed));
    if (curvesFor(type) == 0)
      curves.warn(Problem::illegalValue, "targets",
                  "cannot drive a " + type.name + ", which takes no curves");
    needed += curvesFor(type);
  }
  const NebulaClip* clip = clipOf(curves.graph, curves.node);
  if (clip == nullptr) return;
  const auto group = static_cast<std::size_t>(curves.get<std::int32_t>("group"));
  if (group >= clip->groups().size()) {
    curves.warn(
        Problem::outOfRange, "group",
        fmt::format("sends nothing, since its file has only the groups 0 to {}", clip->groups().size() - 1));
  } else if (needed > clip->groups()[group].curves.size()) {
    curves.warn(Problem::outOfRange, "targets",
                fmt::format("has targets for {} curves, but its group has {}", needed,
                            clip->groups()[group].curves.size()));
  }
}

}  // namespace

void addNebula(Registry& registry) {
  NodeType& curves = registry.at("AnimationCurves");
  curves.attach(behaviourOf<AnimationCurves>());
  curves.addHelpers = connectTargets;
  curves.check = checkCurves;
  registry.at("CurveTransform").attach(behaviourOf<CurveTransform>());
  registry.at("CurveWeight").attach(behaviourOf<CurveWeight>());
}

}  // namespace x3flow
