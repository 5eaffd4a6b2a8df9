// HAnimMotion (26.3.4). It sends each frame as a pose, from which a helper for each joint takes that joint's
// part.
#include <x3flow/detail/reactions.hpp>
#include "nodes/hanim/channels.hpp"
#include "nodes/hanim/joint_motions.hpp"
#include "nodes/math.hpp"
#include "nodes/standard.hpp"
#include "nodes/timers/ticks.hpp"

#include <fmt/core.h>

namespace x3flow {
namespace {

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
    const Range range =
        std::minmax({std::clamp(*startFrame_, 0, lastFrame), endOfMotion(*endFrame_, lastFrame)});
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
