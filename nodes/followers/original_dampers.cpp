#include "nodes/followers/original_dampers.hpp"

#include "nodes/followers/damper_kernel.hpp"

namespace x3flow {
namespace {

/// Has the extras of every type and edition. Those that a PROTO lacks keep defaults that do nothing.
template <class T>
class OriginalDamper : public Damping<T, OriginalDamper<T>, float> {
  using Base = Damping<T, OriginalDamper<T>, float>;

 public:
  void declare(Ports& port) {
    Base::declare(port);
    port("isLoaded", isLoaded_);
    port("takeFirstInput", takeFirstInput_);
    if constexpr (std::is_same_v<T, Color>) port("negTau", negTau_);
    if constexpr (std::is_same_v<T, float>) port("transparency_changed", transparency_);
  }

  void react(Tick& tick) {
    Base::react(tick);
    if (!std::exchange(hasLoaded_, true)) isLoaded_.send(true);
    if constexpr (std::is_same_v<T, float>) {
      if (this->hasSent()) transparency_.send(1 - this->value() * this->value());
    }
  }

  [[nodiscard]] bool isSteady() const {
    const bool hasExtras = std::is_same_v<T, Color> || std::is_same_v<T, float>;
    return !hasExtras && hasHadInput_ && Base::isSteady();
  }

  bool jumpsToDestination() { return !std::exchange(hasHadInput_, true) && *takeFirstInput_; }

  [[nodiscard]] double timeConstant() const {
    if constexpr (std::is_same_v<T, Color>) {
      const bool isRising = this->destination()[0].b > this->position(0).b;
      if (*negTau_ >= 0 && !isRising) return *negTau_;
    }
    return Base::timeConstant();
  }

 private:
  Out<bool> isLoaded_;
  Init<bool> takeFirstInput_;
  InOut<float> negTau_;
  Out<float> transparency_;
  bool hasLoaded_ = false;
  bool hasHadInput_ = false;
};

struct Kind {
  std::string_view name;
  FieldType type;
  const Behaviour& (*behaviour)();
};

template <class T>
constexpr Kind kindOf(std::string_view name) {
  return {name, typeOf<T>, damperBehaviour<OriginalDamper<T>>};
}

constexpr std::array kinds{
    kindOf<Vec3f>("PositionDamper"),       kindOf<Turn>("OrientationDamper"),
    kindOf<Color>("ColorDamper"),          kindOf<Vec2f>("Position2fDamper"),
    kindOf<float>("ScalarDamper"),         kindOf<List<Vec3f>>("CoordinateDamper"),
    kindOf<List<Vec2f>>("TexCoordDamper"),
};

struct Field {
  /// In the first edition, in the second, and in X3D, which is the port's.
  std::array<std::string_view, 3> names;
  Access access;
  Value initial;
};

std::vector<Field> fieldsOf(const Kind& kind, bool isSecondEdition) {
  const Value zero(kind.type);
  const auto same = [](std::string_view name) { return std::array{name, name, name}; };
  std::vector<Field> fields{
      {{"set_input", "set_destination", "set_destination"}, Access::inputOnly, zero},
      {{"set_output", "set_value", "set_value"}, Access::inputOnly, zero},
      {{"output_changed", "value_changed", "value_changed"}, Access::outputOnly, zero},
      {{"initial_input", "initial_destination", "initialDestination"}, Access::initializeOnly, zero},
      {{"initial_output", "initial_value", "initialValue"}, Access::initializeOnly, zero},
      {{"eps", "eps", "tolerance"}, Access::initializeOnly, Value::of(0.001F)},
      {same("tau"), Access::inputOutput, Value::of(1.0F)},
      {same("order"), Access::initializeOnly, Value::of(1)},
      {same("isActive"), Access::outputOnly, Value::of(false)},
      {same("isLoaded"), Access::outputOnly, Value::of(false)},
      {same("takeFirstInput"), Access::initializeOnly,
       Value::of(isSecondEdition && kind.type == FieldType::SFVec3f)},
  };
  if (kind.type == FieldType::SFColor)
    fields.push_back({same("negTau"), Access::inputOutput, Value::of(-1.0F)});
  if (kind.type == FieldType::SFFloat)
    fields.push_back({same("transparency_changed"), Access::outputOnly, zero});
  return fields;
}

}  // namespace

std::shared_ptr<NodeType> nativeDamperFor(const NodeType& declared, bool keepDefaults) {
  const auto* kind =
      std::find_if(kinds.begin(), kinds.end(), [&](const Kind& it) { return it.name == declared.name; });
  if (kind == kinds.end()) return nullptr;
  const auto declaresAny = [&](std::initializer_list<std::string_view> names) {
    return std::any_of(names.begin(), names.end(),
                       [&](std::string_view name) { return declared.find(name); });
  };
  const bool isFirst = declaresAny({"set_input", "set_output", "output_changed"});
  const bool isSecond = declaresAny({"set_destination", "set_value", "value_changed"});
  if (isFirst == isSecond || declaresAny({"initialDestination", "initialValue", "tolerance"})) return nullptr;

  auto type = std::make_shared<NodeType>(declared);
  for (const Field& field : fieldsOf(*kind, isSecond)) {
    const std::string name(field.names[isSecond ? 1 : 0]);
    std::optional<FieldIndex> index = type->find(name);
    if (!index) index = type->add({name, field.initial.type(), field.access, field.initial});
    FieldInfo& info = type->fields[*index];
    if (info.type != field.initial.type() || isAuthored(info.access) != isAuthored(field.access))
      return nullptr;
    if (!keepDefaults) info.initial = field.initial;
    // An EXTERNPROTO may say `field` for what takes events, and the other way round.
    if (info.access != Access::inputOutput || field.names[0] != "eps") info.access = field.access;
    type->addAlias(std::string(field.names[2]), *index);
    // A PROTO with a Script had to spell an exposedField as three.
    if (field.access != Access::inputOutput && field.names[0] != "eps") continue;
    for (const std::string& spelling : {"set_" + name, name + "_changed"}) {
      const std::optional<FieldIndex> spelt = type->find(spelling);
      if (!spelt || type->fields[*spelt].type != info.type) continue;
      info.access = Access::inputOutput;
      type->redirect(spelling, *index);
    }
  }
  type->attach(kind->behaviour());
  type->check = checkDamper;
  return type;
}

}  // namespace x3flow
