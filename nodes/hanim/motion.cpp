// HAnimMotion (26.3.4). It sends each frame as a pose, from which a helper for each joint takes that joint's
// part.
#include <x3flow/ports.hpp>

#include "engine/hierarchy.hpp"
#include "engine/spelling.hpp"
#include "nodes/helpers.hpp"
#include "nodes/math.hpp"
#include "nodes/standard.hpp"
#include "nodes/timers/ticks.hpp"

#include <fmt/core.h>

#include <charconv>

namespace x3flow {
namespace {

std::vector<std::string_view> wordsOf(std::string_view text) {
  constexpr std::string_view spaces = " ,\t\r\n";
  std::vector<std::string_view> words;
  for (auto start = text.find_first_not_of(spaces); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(spaces, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(spaces, end);
  }
  return words;
}

struct Channels {
  enum class Kind : std::uint8_t { position, rotation, other };
  struct Channel {
    std::uint32_t joint;
    Kind kind;
    std::uint8_t axis;
  };

  Channels() = default;
  /// One that is malformed has none, and says why in `fault`.
  explicit Channels(std::string_view text) {
    const std::vector<std::string_view> words = wordsOf(text);
    for (std::size_t i = 0; i < words.size() && fault.empty(); ++joints) {
      const std::string_view word = words[i++];
      std::size_t count = 0;
      if (std::from_chars(word.begin(), word.end(), count).ptr != word.end() || count > words.size() - i)
        fault = quote(word) + " is not the number of the channels that follow";
      for (; count > 0 && fault.empty(); --count) add(words[i++]);
    }
    if (!fault.empty()) all.clear();
  }

  std::vector<Channel> all;
  std::uint32_t joints = 0;
  std::string fault;

 private:
  void add(std::string_view word) {
    const std::string_view kind = word.substr(1);
    if (word.find_first_of("XYZ") != 0 || (kind != "position" && kind != "rotation" && kind != "scale"))
      fault = quote(word) + " is no channel";
    all.push_back({joints,
                   kind == "position"   ? Kind::position
                   : kind == "rotation" ? Kind::rotation
                                        : Kind::other,
                   static_cast<std::uint8_t>(word[0] - 'X')});
  }
};

/// A missing entry means TRUE.
bool allows(List<bool> entries, std::size_t index) { return index >= entries.size() || entries[index]; }

class Motion {
 public:
  void declare(Ports& port) {
    port("next", next_);
    port("previous", previous_);
    port("enabled", enabled_);
    port("loop", loop_);
    port("channels", channelText_);
    port("channelsEnabled", channelsEnabled_);
    port("values", values_);
    port("startFrame", startFrame_);
    port("endFrame", endFrame_);
    port("frameIncrement", increment_);
    port("frameDuration", duration_);
    port("frameIndex", frameIndex_, {.guarded = true, .spontaneous = true});
    port("frameCount", frameCount_);
    port("cycleTime", cycleTime_);
    port("elapsedTime", elapsedTime_);
    port("@pose", pose_);
    port("@motionsEnabled", motionsEnabled_);
    port("@place", place_);
  }

  void start(Tick& tick) {
    index_ = *frameIndex_;
    tick.keepAwake();
  }

  void react(Tick& tick) {
    const double now = tick.now();
    // It moves at the pace that has held until now, and then takes this timestamp's events.
    bool isPoseDue = pace_ && advance(now);
    const bool isFirst = !channels_;
    if (isFirst || channelText_.last()) channels_ = std::make_shared<const Channels>(*channelText_);
    const auto count =
        static_cast<std::int32_t>(channels_->all.empty() ? 0 : (*values_).size() / channels_->all.size());
    frameCount_.announce(count);
    const std::int32_t lastFrame = std::max(count - 1, 0);
    const Range range = std::minmax({std::clamp(*startFrame_, 0, lastFrame),
                                     *endFrame_ <= 0 ? lastFrame : std::min(*endFrame_, lastFrame)});
    index_ = std::clamp(index_, 0, lastFrame);

    const bool isAllowed = allows(*motionsEnabled_, static_cast<std::size_t>(*place_));
    const bool wasOn = std::exchange(isOn_, *enabled_ && isAllowed && count > 0);
    // A file may write a loop at its last frame, which is then shown first.
    const bool goesOn =
        isFirst && *loop_ && *increment_ > 0 && index_ > range.first && index_ == range.second;
    if (isOn_ && !wasOn && !goesOn) begin(range, now);
    const bool isSought = seek(tick, range, lastFrame);
    isPoseDue |=
        isSought || (isOn_ && (!wasOn || values_.last() || channelText_.last() || channelsEnabled_.last()));
    if (isSought) {
      frameIndex_.send(index_);
    } else {
      frameIndex_.announce(index_);
    }
    if (isPoseDue && count > 0) sendPose();

    const bool isAtEnd = *increment_ > 0 ? index_ >= range.second : index_ <= range.first;
    const bool moves = isOn_ && *increment_ != 0 && *duration_ > 0 && (*loop_ || !isAtEnd);
    const Pace pace{*duration_, *increment_, range, *loop_};
    if (!moves || isSought || !pace_ || pace_->duration != pace.duration) {
      anchor_ = now;
      ticks_ = 0;
    }
    pace_ = moves ? std::optional(pace) : std::nullopt;
    if (moves) tick.wakeAt(timeOfTick(ticks_ + 1, anchor_, pace.duration));
  }

 private:
  using Range = std::pair<std::int32_t, std::int32_t>;
  struct Pace {
    double duration;
    std::int32_t increment;
    Range range;
    bool loops;
  };

  static std::int32_t wrapped(std::int64_t index, Range range) {
    const std::int64_t length = range.second - range.first + 1;
    return static_cast<std::int32_t>(range.first + ((index - range.first) % length + length) % length);
  }

  /// One that has played to its end starts again.
  void begin(Range range, double now) {
    const bool isForward = *increment_ >= 0;
    const bool isAtEnd = *increment_ != 0 && index_ == (isForward ? range.second : range.first);
    if (isAtEnd || index_ < range.first || index_ > range.second)
      index_ = isForward ? range.first : range.second;
    if (index_ == (isForward ? range.first : range.second)) cycleTime_.send(now);
  }

  bool seek(const Tick& tick, Range range, std::int32_t lastFrame) {
    bool isSought = false;
    for (const Arrival event : tick.events()) {
      const std::optional<std::int32_t> index = frameIndex_.from(event);
      const int step = next_.from(event).value_or(false) ? 1 : previous_.from(event).value_or(false) ? -1 : 0;
      if (index) index_ = std::clamp(*index, 0, lastFrame);
      if (step != 0) index_ = wrapped(index_ + step, range);
      isSought |= index || step != 0;
    }
    return isSought;
  }

  bool advance(double now) {
    const auto [duration, increment, range, loops] = *pace_;
    const std::int64_t ticks = ticksBy(now, anchor_, duration);
    std::int64_t steps = ticks - std::exchange(ticks_, ticks);
    if (steps <= 0) return false;
    index_ = std::clamp(index_, range.first, range.second);
    const std::int64_t stride = std::abs(std::int64_t{increment});
    const std::int64_t stepsInRange = (increment > 0 ? range.second - index_ : index_ - range.first) / stride;
    if (loops) {
      index_ = wrapped(index_ + steps % (range.second - range.first + 1) * increment, range);
      const std::int64_t sinceWrap = (increment > 0 ? index_ - range.first : range.second - index_) / stride;
      if (steps > stepsInRange) cycleTime_.send(anchor_ + static_cast<double>(ticks - sinceWrap) * duration);
    } else {
      const std::int32_t end = increment > 0 ? range.second : range.first;
      const std::int32_t from = std::exchange(
          index_, steps > stepsInRange ? end : static_cast<std::int32_t>(index_ + steps * increment));
      steps = (std::abs(index_ - from) + stride - 1) / stride;
    }
    elapsedTime_.send(elapsed_ += static_cast<double>(steps) * duration);
    return true;
  }

  /// Two vectors for each joint: its position, with a bit in w for each axis that is given; and its
  /// quaternion, or zero without one.
  void sendPose() {
    const std::vector<Channels::Channel>& channels = channels_->all;
    const List<float> frame =
        (*values_).subspan(static_cast<std::size_t>(index_) * channels.size(), channels.size());
    const List<bool> enabled = *channelsEnabled_;
    const std::span<Vec4f> pose = pose_.overwrite(std::size_t{2} * channels_->joints);
    std::fill(pose.begin(), pose.end(), Vec4f{});
    for (std::size_t i = 0; i < channels.size(); ++i) {
      const auto [joint, kind, axis] = channels[i];
      if (!allows(enabled, i) || kind == Channels::Kind::other) continue;
      if (kind == Channels::Kind::position) {
        Vec4f& position = pose[std::size_t{2} * joint];
        (axis == 0 ? position.x : axis == 1 ? position.y : position.z) = frame[i];
        position.w = static_cast<float>(static_cast<unsigned>(position.w) | 1U << axis);
        continue;
      }
      Vec4f& q = pose[std::size_t{2} * joint + 1];
      const float half = glm::radians(frame[i]) / 2;
      glm::quat turn(std::cos(half), 0, 0, 0);
      (axis == 0 ? turn.x : axis == 1 ? turn.y : turn.z) = std::sin(half);
      if (q != Vec4f{}) turn = glm::quat(q.w, q.x, q.y, q.z) * turn;
      q = {turn.x, turn.y, turn.z, turn.w};
    }
    pose_.publish();
  }

  In<bool> next_, previous_;
  InOut<bool> enabled_, loop_;
  InOut<std::string> channelText_;
  InOut<List<bool>> channelsEnabled_, motionsEnabled_;
  InOut<List<float>> values_;
  InOut<std::int32_t> startFrame_, endFrame_, increment_, frameIndex_;
  InOut<double> duration_;
  Out<std::int32_t> frameCount_;
  Out<double> cycleTime_, elapsedTime_;
  Out<List<Vec4f>> pose_;
  Init<std::int32_t> place_;

  std::shared_ptr<const Channels> channels_;
  std::int32_t index_ = 0;
  bool isOn_ = false;
  /// Nothing while it stands still.
  std::optional<Pace> pace_;
  double anchor_ = 0;
  std::int64_t ticks_ = 0;
  double elapsed_ = 0;
};

/// Between one motion and one joint of one humanoid.
struct JointMotion {
  In<List<Vec4f>> pose;
  In<std::string> joints;
  InOut<List<bool>> motionsEnabled;
  Init<std::string> name;
  Init<std::int32_t> place, group;
  Init<Vec3f> rest;
  Out<Vec3f> translation;
  Out<Turn> rotation;

  void declare(Ports& port) {
    port("pose", pose);
    port("joints", joints);
    port("motionsEnabled", motionsEnabled);
    port("name", name);
    port("place", place);
    port("group", group);
    port("rest", rest);
    port("translation", translation);
    port("rotation", rotation);
  }

  void react(Tick& /*tick*/) const {
    for (const std::string& text : joints.events()) {
      const std::vector<std::string_view> names = wordsOf(text);
      const auto found = std::find(names.begin(), names.end(), *name);
      group.preset(found == names.end() ? -1 : static_cast<std::int32_t>(found - names.begin()));
    }
    const List<Vec4f> all = pose.last().value_or(List<Vec4f>());
    const auto index = static_cast<std::size_t>(*group);
    if (index >= all.size() / 2 || !allows(*motionsEnabled, static_cast<std::size_t>(*place))) return;
    const Vec4f& position = all[2 * index];
    if (const auto axes = static_cast<unsigned>(position.w); axes != 0) {
      translation.send({(axes & 1U) != 0 ? position.x : (*rest).x, (axes & 2U) != 0 ? position.y : (*rest).y,
                        (axes & 4U) != 0 ? position.z : (*rest).z});
    }
    if (all[2 * index + 1] != Vec4f{}) rotation.send(Turn::computed(all[2 * index + 1]));
  }
};

const NodeType& jointMotionType() {
  static const NodeType made = [] {
    NodeType type("JointMotion");
    for (const PortInfo& port : behaviourOf<JointMotion>().ports)
      type.add({std::string(port.name), port.type, port.access, Value(port.type)});
    type.attach(behaviourOf<JointMotion>());
    return type;
  }();
  return made;
}

void connectMotions(Helpers& helpers) {
  const SceneGraph& graph = helpers.graph;
  const NodeId humanoid = helpers.node;
  const Value motions = helpers.value(humanoid, "motions");
  if (motions.size() == 0) return;
  NameMap<NodeId> joints;
  forEachWrittenBelow(graph, helpers.value(humanoid, "skeleton").view<NodeId>(), [&](NodeId node) {
    if (isStandard(graph.typeOf(node), "HAnimJoint"))
      joints.emplace(helpers.value(node, "name").as<std::string>(), node);
  });

  struct Link {
    NodeId motion, joint;
    std::int32_t place, group;
  };
  std::vector<Link> links;
  constexpr std::int32_t shared = std::numeric_limits<std::int32_t>::max();
  const Value allowed = helpers.value(humanoid, "motionsEnabled");
  for (std::int32_t place = 0; std::cmp_less(place, motions.size()); ++place) {
    const NodeId motion = graph.standsFor(motions.view<NodeId>()[place]);
    if (!isStandard(graph.typeOf(motion), "HAnimMotion")) continue;
    // A humanoid stops the clock of a motion only if it has that to itself.
    if (helpers.value(motion, "@place").as<std::int32_t>() < 0) {
      helpers.give(motion, {{"@place", Value::of(place)}, {"@motionsEnabled", allowed}});
      helpers.route(humanoid, "motionsEnabled", motion, "@motionsEnabled");
    } else if (helpers.value(motion, "@place").as<std::int32_t>() != shared) {
      helpers.give(motion, {{"@place", Value::of(shared)}});
    }
    const auto names = helpers.value(motion, "joints").as<std::string>();
    std::int32_t group = 0;
    for (const std::string_view name : wordsOf(names)) {
      if (const auto joint = joints.find(name); joint != joints.end()) {
        links.push_back({motion, joint->second, place, group});
      } else if (name != "IGNORED") {
        Spelling spelling(name);
        for (auto known = joints.begin(); known != joints.end() && helpers.sources().worthSuggesting();
             ++known)
          spelling.consider(known->first);
        helpers.sources().warn(Problem::noBehaviour, graph[motion].place,
                               fmt::format("{} has no joint named {} for this motion to move{}",
                                           graph.pathOf(humanoid), quote(name), spelling.hint()));
      }
      ++group;
    }
    // Events will have to say which joints are meant.
    for (const auto& [name, joint] :
         group == 0 ? std::map(joints.begin(), joints.end()) : std::map<std::string, NodeId>())
      links.push_back({motion, joint, place, -1});
  }

  helpers.reserve(links.size());
  for (const auto& [motion, joint, place, group] : links) {
    const NodeId helper = helpers.add(jointMotionType(), {{"name", helpers.value(joint, "name")},
                                                          {"rest", helpers.value(joint, "translation")},
                                                          {"place", Value::of(place)},
                                                          {"group", Value::of(group)},
                                                          {"motionsEnabled", allowed}});
    helpers.route(humanoid, "motionsEnabled", helper, "motionsEnabled");
    helpers.route(motion, "joints", helper, "joints");
    helpers.route(motion, "@pose", helper, "pose");
    for (const char* field : {"translation", "rotation"}) helpers.route(helper, field, joint, field);
  }
}

void checkMotion(NodeCheck& motion) {
  const Channels channels(motion.get<std::string>("channels"));
  if (!channels.fault.empty())
    return motion.warn(Problem::illegalValue, "channels", "plays nothing: " + channels.fault);
  const std::size_t values = motion.value("values").size();
  if (!channels.all.empty() && values % channels.all.size() != 0) {
    motion.warn(Problem::keyMismatch, "values",
                fmt::format("has {} values, which are no whole number of frames of {} channels", values,
                            channels.all.size()));
  }
  const auto names = motion.get<std::string>("joints");
  if (const std::size_t joints = wordsOf(names).size(); joints != channels.joints && joints != 0) {
    motion.warn(Problem::keyMismatch, "joints",
                fmt::format("names {} joints, but has channels for {}", joints, channels.joints));
  }
}

}  // namespace

void addMotions(Registry& registry) {
  NodeType& motion = registry.at("HAnimMotion");
  motion.add({"@pose", FieldType::MFVec4f, Access::outputOnly, Value(FieldType::MFVec4f)});
  motion.add({"@motionsEnabled", FieldType::MFBool, Access::inputOutput, Value(FieldType::MFBool)});
  motion.add({"@place", FieldType::SFInt32, Access::initializeOnly, Value::of(-1)});
  motion.attach(behaviourOf<Motion>());
  motion.check = checkMotion;
  registry.at("HAnimHumanoid").addHelpers = connectMotions;
}

}  // namespace x3flow
