// The time of a Motion Machine figure. It runs by itself until it is sent one.
#include <x3flow/detail/reactions.hpp>

#include "nodes/standard.hpp"

namespace x3flow {
namespace {

class FigureClock {
 public:
  void declare(Ports& port) {
    port("set_time", setTime_);
    port("set_fraction", setFraction_);
    port("set_translation", setTranslation_);
    port("running", running_, {.guarded = true, .spontaneous = true});
    port("period", period_);
    port("secondsPerUnit", secondsPerUnit_);
    port("time_changed", timeChanged_);
    port("fraction_changed", fraction_);
  }

  void start(Tick& tick) {
    if (*running_) tick.keepAwake();
  }

  void react(Tick& tick) {
    bool isDue = *running_;
    if (isDue) time_ = tick.now() - lag_;
    for (const Arrival event : tick.events()) {
      std::optional<double> time = setTime_.from(event);
      if (const auto fraction = setFraction_.from(event)) time = *fraction * *period_;
      if (const auto translation = setTranslation_.from(event)) time = translation->x * *secondsPerUnit_;
      if (time && isFinite(*time)) {
        time_ = *time;
        isDue = true;
        running_.announce(false);
      } else if (const auto runs = running_.from(event)) {
        lag_ = tick.now() - time_;
        running_.send(*runs);
      }
    }
    if (*running_) tick.keepAwake();
    if (!isDue) return;
    timeChanged_.send(time_);
    // The first round includes its end; after that, an end is the next beginning.
    const double rounds = *period_ > 0 ? time_ / *period_ : 0;
    fraction_.send(static_cast<float>(rounds == 1 ? 1 : rounds - std::floor(rounds)));
  }

 private:
  In<double> setTime_;
  In<float> setFraction_;
  In<Vec3f> setTranslation_;
  InOut<bool> running_;
  InOut<double> period_, secondsPerUnit_;
  Out<double> timeChanged_;
  Out<float> fraction_;

  double time_ = 0;
  /// Behind the scene's clock.
  double lag_ = 0;
};

}  // namespace

void addFigureClock(Registry& registry) { registry.at("FigureClock").attach(behaviourOf<FigureClock>()); }

}  // namespace x3flow
