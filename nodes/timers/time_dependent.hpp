// Starting, stopping, looping and pausing (8.2.4).
#pragma once

#include <x3flow/detail/reactions.hpp>

#include "nodes/timers/ticks.hpp"

#include <compare>

namespace x3flow {

// A cycle of no length is a trigger: it starts in one frame and has ended by the next.
inline constexpr double shortestCycle = 1e-12;

/// A browser's clock counts from 1970, so a time written in a file is earlier than any that arrives as an
/// event.
struct Moment {
  bool isLive = false;
  double time = 0;

  std::partial_ordering operator<=>(const Moment&) const = default;
};

inline bool hasCome(Moment moment, double now) {
  return !moment.isLive || moment.time <= now + slack(now, moment.time);
}

inline float fractionAt(double time, double cycleStart, double interval) {
  return std::max(static_cast<float>((time - cycleStart) / interval), 0.0F);
}

/// All that a running timer's outputs depend on, as long as the time is before `until` and no event comes.
struct Pace {
  double until = -never;
  double cycleStart = 0;
  double interval = 1;
  double began = 0;
};

/// `Self` derives from this, and has:
///   cycleLength()                nothing while it cannot run
///   progress(time, fraction)     each frame of a run
///   beginCycle(time)
///   receiveOwn(event, tick)      for its own guarded fields
template <class Self>
class TimeDependent {
 public:
  void declare(Ports& port) {
    port("elapsedTime", elapsedTime_);
    port("isActive", isActive_);
    port("isPaused", isPaused_);
    port("enabled", enabled_, {.guarded = true});
    port("loop", loop_, {.guarded = true});
    port("startTime", startTime_, {.guarded = true});
    port("stopTime", stopTime_, {.first = true, .guarded = true});
    port("pauseTime", pauseTime_, {.guarded = true});
    port("resumeTime", resumeTime_, {.guarded = true});
  }

  void start(Tick& tick) {
    const auto written = [&](double time) {
      return Moment{tick.origin().has_value(), time - tick.origin().value_or(0)};
    };
    start_ = written(*startTime_);
    stop_ = written(*stopTime_);
    pause_ = written(*pauseTime_);
    resume_ = written(*resumeTime_);
    if (start_.isLive || *loop_) tick.keepAwake();
  }

  void react(Tick& tick) {
    if (active_) advance(tick.now());
    followTimes(tick);
    for (const Arrival event : tick.events()) receive(event, tick);
    followTimes(tick);

    // What the host plays on an output stands for this frame.
    if (!isActive_.last()) isActive_.announce(active_);
    if (!isPaused_.last()) isPaused_.announce(paused_);
    if (active_ && !paused_) {
      tick.keepAwake();
    } else if (const double next = nextChange(tick.now()); next != never) {
      tick.wakeAt(next - slack(next, next));
    }
  }

  [[nodiscard]] Pace pace() const {
    if (!active_ || paused_ || !*isActive_ || *isPaused_) return {};
    const double next =
        std::min({cycleStart() + interval_, stopsAt(), pause_ > resume_ ? pause_.time : never});
    return {next - 2 * slack(next, firstCycleStart_), cycleStart(), interval_, began_};
  }

 protected:
  [[nodiscard]] bool isRunning() const { return active_; }

  /// The fraction goes on from where it is, at the new rate.
  void changePace(double interval, double now) {
    const double time = paused_ ? pausedAt_ : now;
    interval = std::max(interval, shortestCycle);
    firstCycleStart_ = time - std::min((time - cycleStart()) / interval_, 1.0) * interval;
    interval_ = interval;
    cycle_ = 0;
  }

 private:
  friend Self;
  TimeDependent() = default;

  Self& self() { return static_cast<Self&>(*this); }
  [[nodiscard]] double cycleStart() const { return firstCycleStart_ + cycle_ * interval_; }
  [[nodiscard]] double stopsAt() const { return stop_ > start_ ? stop_.time : never; }
  [[nodiscard]] bool hasStopped(double now) const { return stop_ > start_ && hasCome(stop_, now); }
  [[nodiscard]] double cyclesBy(double time) const {
    return std::floor((time + slack(time, firstCycleStart_) - firstCycleStart_) / interval_);
  }
  [[nodiscard]] bool isOnCycleStart(double time) const {
    return time - cycleStart() <= slack(time, firstCycleStart_);
  }

  /// For a timer that is idle or paused.
  [[nodiscard]] double nextChange(double now) const {
    if (active_) return std::min(stopsAt(), resume_ > pause_ ? resume_.time : never);
    return hasCome(start_, now) ? never : start_.time;
  }

  void sendProgress(double time, float fraction) {
    self().progress(time, fraction);
    elapsedTime_.send(time - began_);
  }

  void finish() { active_ = paused_ = false; }

  // The last outputs are those of the run's true end, not of the frame that overshoots it.
  void advance(double now) {
    const bool stops = hasStopped(now);
    const double time = stops ? std::min(stop_.time, now) : now;
    if (paused_) {
      if (stops) finish();
      return;
    }
    const double cycle = cyclesBy(time);
    if (cycle <= cycle_) {
      sendProgress(time, fractionAt(time, cycleStart(), interval_));
    } else if (*loop_) {
      cycle_ = cycle;
      // A cycle's end reads as 1, so that an animation shows its last key (8.4.1).
      const bool onBoundary = isOnCycleStart(time);
      sendProgress(time, onBoundary ? 1 : fractionAt(time, cycleStart(), interval_));
      if (!(stops && onBoundary)) self().beginCycle(cycleStart());
    } else {
      sendProgress(std::min(cycleStart() + interval_, now), 1);
      finish();
      hasRunOut_ = true;
    }
    if (stops) finish();
  }

  void followTimes(const Tick& tick) {
    const double now = tick.now();
    if (!active_ && *enabled_ && hasCome(start_, now)) activate(tick);
    if (active_ && !paused_ && pause_ > resume_ && hasCome(pause_, now)) {
      paused_ = true;
      pausedAt_ = now;
      pauseTime_.send(now);
    } else if (paused_ && resume_ > pause_ && hasCome(resume_, now)) {
      paused_ = false;
      firstCycleStart_ += now - pausedAt_;
      began_ += now - pausedAt_;
      resumeTime_.send(now);
      sendProgress(now, fractionAt(now, cycleStart(), interval_));
    }
  }

  void activate(const Tick& tick) {
    const double now = tick.now();
    const std::optional<double> length = self().cycleLength();
    // A run whose pace was changed cannot be told from its startTime.
    if (!length || (hasRunOut_ && !*loop_)) return;
    interval_ = std::max(*length, shortestCycle);
    firstCycleStart_ = start_.time;
    const bool isOver = hasStopped(now) || (!*loop_ && (!start_.isLive || cyclesBy(now) >= 1));
    // A run that falls wholly between two frames still shows: it starts in one and ends in the next.
    const bool isNew = start_.isLive && !hasRun_ && (start_.time > tick.before() || start_.time >= now);
    if (isOver && !isNew) return;

    active_ = hasRun_ = true;
    const double time = isOver ? start_.time : now;
    began_ = isNew ? std::min(start_.time, now) : now;
    cycle_ = isOver ? 0 : cyclesBy(time);
    const bool endsCycle = start_.isLive && cycle_ > 0 && isOnCycleStart(time);
    sendProgress(time, endsCycle ? 1 : fractionAt(time, cycleStart(), interval_));
    self().beginCycle(cycleStart());
  }

  // What a running timer ignores is neither stored nor sent on.
  void receive(Arrival event, const Tick& tick) {
    if (const auto start = startTime_.from(event); start && !active_) {
      start_ = take(startTime_, *start);
      hasRun_ = hasRunOut_ = false;
    } else if (const auto stop = stopTime_.from(event); stop && (!active_ || Moment{true, *stop} > start_)) {
      stop_ = take(stopTime_, *stop);
      if (hasStopped(tick.now())) finish();
    } else if (const auto pause = pauseTime_.from(event)) {
      pause_ = take(pauseTime_, *pause);
    } else if (const auto resume = resumeTime_.from(event)) {
      resume_ = take(resumeTime_, *resume);
    } else if (const auto loop = loop_.from(event)) {
      loop_.send(*loop);
    } else if (const auto enabled = enabled_.from(event)) {
      enabled_.send(*enabled);
      if (!*enabled) finish();
    } else {
      self().receiveOwn(event, tick);
    }
  }

  static Moment take(const InOut<double>& field, double time) {
    field.send(time);
    return {true, time};
  }

  Out<double> elapsedTime_;
  Out<bool> isActive_, isPaused_;
  InOut<bool> enabled_, loop_;
  InOut<double> startTime_, stopTime_, pauseTime_, resumeTime_;

  Moment start_, stop_, pause_, resume_;
  double interval_ = 1;
  /// This and began_ move on by the length of each pause.
  double firstCycleStart_ = 0;
  double began_ = 0;
  double cycle_ = 0;
  double pausedAt_ = 0;
  bool active_ = false;
  bool paused_ = false;
  /// Since startTime was last set.
  bool hasRun_ = false;
  bool hasRunOut_ = false;
};

}  // namespace x3flow
