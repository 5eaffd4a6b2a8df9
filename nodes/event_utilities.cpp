// The filter, toggle and triggers of the Event Utilities component (30.4).
#include <x3flow/detail/reactions.hpp>
#include "nodes/standard.hpp"

namespace x3flow {
namespace {

struct BooleanFilter {
  In<bool> set_boolean;
  Out<bool> inputTrue, inputFalse, inputNegate;

  void declare(Ports& port) {
    port("set_boolean", set_boolean);
    port("inputTrue", inputTrue);
    port("inputFalse", inputFalse);
    port("inputNegate", inputNegate);
  }
  void react(Tick& /*tick*/) const {
    for (const bool value : set_boolean.events()) {
      (value ? inputTrue : inputFalse).send(value);
      inputNegate.send(!value);
    }
  }
};

struct BooleanToggle {
  In<bool> set_boolean;
  InOut<bool> toggle;

  void declare(Ports& port) {
    port("set_boolean", set_boolean);
    port("toggle", toggle, {.guarded = true, .spontaneous = true});
  }
  void react(Tick& tick) const {
    for (const Arrival event : tick.events()) {
      if (const auto value = toggle.from(event)) toggle.send(*value);
      if (set_boolean.from(event).value_or(false)) toggle.send(!*toggle);
    }
  }
};

struct BooleanTrigger {
  In<double> set_triggerTime;
  Out<bool> triggerTrue;

  void declare(Ports& port) {
    port("set_triggerTime", set_triggerTime);
    port("triggerTrue", triggerTrue);
  }
  void react(Tick& /*tick*/) const {
    if (set_triggerTime.last()) triggerTrue.send(true);
  }
};

// This and TimeTrigger answer FALSE too: real scenes route inputFalse into them.
struct IntegerTrigger {
  In<bool> set_boolean;
  InOut<std::int32_t> integerKey;
  Out<std::int32_t> triggerValue;

  void declare(Ports& port) {
    port("set_boolean", set_boolean);
    port("integerKey", integerKey);
    port("triggerValue", triggerValue);
  }
  void react(Tick& /*tick*/) const {
    if (set_boolean.last().has_value()) triggerValue.send(*integerKey);
  }
};

struct TimeTrigger {
  In<bool> set_boolean;
  Out<double> triggerTime;

  void declare(Ports& port) {
    port("set_boolean", set_boolean);
    port("triggerTime", triggerTime);
  }
  void react(Tick& tick) const {
    if (set_boolean.last().has_value()) triggerTime.send(tick.now());
  }
};

}  // namespace

void addEventUtilities(Registry& registry) {
  registry.at("BooleanFilter").attach(behaviourOf<BooleanFilter>());
  registry.at("BooleanToggle").attach(behaviourOf<BooleanToggle>());
  registry.at("BooleanTrigger").attach(behaviourOf<BooleanTrigger>());
  registry.at("IntegerTrigger").attach(behaviourOf<IntegerTrigger>());
  registry.at("TimeTrigger").attach(behaviourOf<TimeTrigger>());
}

}  // namespace x3flow
