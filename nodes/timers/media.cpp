// AudioClip (16.4.2) and MovieTexture (18.4.2) play nothing, but keep time once the host has sent a length on
// duration_changed. Until then they are like a file that has not loaded.
#include "nodes/standard.hpp"
#include "nodes/timers/time_dependent.hpp"

namespace x3flow {
namespace {

template <bool IsMovie>
class Medium : public TimeDependent<Medium<IsMovie>> {
 public:
  Medium() = default;

  void declare(Ports& port) {
    TimeDependent<Medium>::declare(port);
    port("duration_changed", duration_);
    port(IsMovie ? "speed" : "pitch", rate_);
  }

  [[nodiscard]] std::optional<double> cycleLength() const {
    if (*duration_ <= 0) return std::nullopt;
    // At speed 0 a movie shows its first frame for as long as it is active.
    constexpr double slowest = 1e-9;
    return *duration_ / std::max<double>(std::abs(*rate_), slowest);
  }
  void progress(double /*time*/, float /*fraction*/) const {}
  void beginCycle(double /*time*/) const {}

  void receiveOwn(Arrival event, const Tick& tick) {
    const std::optional<double> length = cycleLength();
    if (this->isRunning() && length && (rate_.got(event) || duration_.got(event)))
      this->changePace(*length, tick.now());
  }

 private:
  Out<double> duration_;
  InOut<float> rate_;
};

void checkMedium(NodeCheck& medium) {
  constexpr std::array outputs{"duration_changed", "elapsedTime", "isActive", "isPaused"};
  if (std::none_of(outputs.begin(), outputs.end(), [&](const char* it) { return medium.isRouted(it); }))
    return;
  medium.warn(Problem::noBehaviour, "url",
              "is not fetched, so the fields routed from it will not move unless events give its duration");
}

}  // namespace

void addMedia(Registry& registry) {
  registry.at("AudioClip").attach(behaviourOf<Medium<false>>());
  registry.at("MovieTexture").attach(behaviourOf<Medium<true>>());
  for (const char* name : {"AudioClip", "MovieTexture"}) registry.at(name).check = checkMedium;
}

}  // namespace x3flow
