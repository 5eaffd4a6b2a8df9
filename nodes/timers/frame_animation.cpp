// The Animation Behaviour of SEDRIS: a list of frames, and behaviours that each play a range of them.
#include <x3flow/detail/reactions.hpp>

#include "nodes/standard.hpp"
#include "nodes/timers/ticks.hpp"

#include <fmt/core.h>

#include <random>

namespace x3flow {
namespace {

/// One behaviour, from the time at which it begins.
struct Passage {
  [[nodiscard]] std::int64_t frames() const { return last - first + 1; }
  /// A swing shows the frame at which it turns once.
  [[nodiscard]] std::int64_t ticks() const {
    return isForward || frames() == 1 ? count * frames() : count * (frames() - 1) + 1;
  }
  [[nodiscard]] double end() const { return start + static_cast<double>(ticks()) * period; }

  [[nodiscard]] std::int32_t frameAt(std::int64_t tick) const {
    if (isForward || frames() == 1) return static_cast<std::int32_t>(first + tick % frames());
    const std::int64_t way = frames() - 1;
    return static_cast<std::int32_t>(last - std::abs(tick % (2 * way) - way));
  }

  double start = 0;
  double period = 1;
  /// 0 is endless.
  std::int64_t count = 0;
  std::int32_t first = 1;
  std::int32_t last = 1;
  bool isForward = true;
};

class FrameAnimation {
 public:
  void declare(Ports& port) {
    port("set_startTime", setStartTime_);
    port("behaviours", behaviours_);
    port("seed", seed_);
    port("frame_changed", frame_);
    port("whichChoice_changed", whichChoice_);
    port("isActive", isActive_);
  }

  void start(Tick& tick) {
    activate(tick, 0);
    tick.keepAwake();
  }

  void react(Tick& tick) {
    const std::optional<double> restart = setStartTime_.last();
    if (restart) activate(tick, *restart);
    if (passages_.empty()) return;
    const double now = tick.now();
    const auto isOver = [&](const Passage& it) {
      return it.count != 0 && ticksBy(now, it.start, it.period) >= it.ticks();
    };
    while (current_ + 1 < passages_.size() && isOver(passages_[current_])) ++current_;
    const Passage& passage = passages_[current_];
    const bool hasBegun = now >= timeOfTick(0, passages_.front().start, 0);
    const std::int64_t ticks =
        isOver(passage) ? passage.ticks() - 1 : ticksBy(now, passage.start, passage.period);
    const std::int32_t frame = passage.frameAt(ticks);
    if (restart || *frame_ != frame) {
      frame_.send(frame);
      whichChoice_.send(frame - 1);
    }
    isActive_.announce(hasBegun && !isOver(passage));
    if (!isOver(passage)) tick.wakeAt(timeOfTick(hasBegun ? ticks + 1 : 0, passage.start, passage.period));
  }

 private:
  void activate(const Tick& tick, double time) {
    const SceneGraph& graph = tick.graph();
    const std::size_t frames =
        graph.authored({tick.node(), graph.typeOf(tick.node()).indexOf("children")}).size();
    passages_.clear();
    current_ = 0;
    ++activations_;
    for (const NodeId listed : *behaviours_) {
      const NodeId node = graph.standsFor(listed);
      if (!isStandard(graph.typeOf(node), "AnimationBehaviour")) continue;
      const auto value = [&](std::string_view field) -> const Value& {
        return graph.authored({node, graph.typeOf(node).indexOf(field)});
      };
      const auto ending = value("endingFrame").as<std::int32_t>();
      const std::int32_t last = std::max(ending < 0 ? static_cast<std::int32_t>(frames) : ending, 1);
      const std::int32_t first = value("randomBeginningFrame").as<bool>()
                                     ? draw(tick, last)
                                     : std::clamp(value("beginningFrame").as<std::int32_t>(), 1, last);
      passages_.push_back({time, std::max(value("period").as<double>(), 1e-12),
                           std::max(value("count").as<std::int32_t>(), 0), first, last,
                           value("forwardSequenceMode").as<bool>()});
      if (passages_.back().count == 0) break;
      time = passages_.back().end();
    }
  }

  /// From 1 to `last`. A named node draws by its name, so that edits elsewhere in the file change nothing.
  [[nodiscard]] std::int32_t draw(const Tick& tick, std::int32_t last) const {
    const std::string path = tick.graph().pathOf(tick.node());
    std::vector<std::uint32_t> inputs{static_cast<std::uint32_t>(*seed_), activations_,
                                      static_cast<std::uint32_t>(passages_.size()),
                                      path.find('<') != std::string::npos ? indexOf(tick.node()) : 0};
    for (const unsigned char letter : path) inputs.push_back(letter);
    // The standard fixes what seed_seq gives, which it does not for the distributions.
    std::array<std::uint32_t, 4> bits{};
    std::seed_seq(inputs.begin(), inputs.end()).generate(bits.begin(), bits.end());
    return 1 + static_cast<std::int32_t>(std::uint64_t{bits[0]} * static_cast<std::uint64_t>(last) >> 32U);
  }

  In<double> setStartTime_;
  Init<List<NodeId>> behaviours_;
  Init<std::int32_t> seed_;
  Out<std::int32_t> frame_, whichChoice_;
  Out<bool> isActive_;

  std::vector<Passage> passages_;
  std::size_t current_ = 0;
  std::uint32_t activations_ = 0;
};

void checkAnimation(NodeCheck& animation) {
  const SceneGraph& graph = animation.graph;
  const auto frames = static_cast<std::int32_t>(animation.value("children").size());
  const auto behaviours = animation.get<List<NodeId>>("behaviours");
  if (behaviours.empty() != (frames == 0))
    animation.fail("behaviours", "needs at least one child and one behaviour");
  for (const NodeId listed : behaviours) {
    const NodeCheck behaviour = animation.of(graph.standsFor(listed));
    if (!isStandard(graph.typeOf(behaviour.node), "AnimationBehaviour"))
      animation.fail("behaviours", "takes only AnimationBehaviour nodes in behaviours");
    const auto first = behaviour.get<std::int32_t>("beginningFrame");
    const auto ending = behaviour.get<std::int32_t>("endingFrame");
    if (first < 1 || first > frames)
      behaviour.fail("beginningFrame", fmt::format("begins at frame {}, outside 1 to {}", first, frames));
    if (ending != -1 && (ending < first || ending > frames))
      behaviour.fail("endingFrame", fmt::format("ends at frame {}, outside {} to {}", ending, first, frames));
    if (behaviour.get<double>("period") <= 0) behaviour.fail("period", "needs a period above 0");
    if (behaviour.get<std::int32_t>("count") < 0) behaviour.fail("count", "has a negative count");
  }
}

}  // namespace

void addFrameAnimation(Registry& registry) {
  NodeType& type = registry.at("FrameAnimation");
  type.attach(behaviourOf<FrameAnimation>());
  type.check = checkAnimation;
}

}  // namespace x3flow
