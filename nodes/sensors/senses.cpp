// Deals a world's gestures out to its sensors.
#include "engine/senses.hpp"
#include "nodes/sensors/keyboard.hpp"
#include "nodes/sensors/pointing.hpp"
#include "nodes/sensors/surroundings.hpp"
#include "nodes/standard.hpp"

namespace x3flow {
namespace {

template <class... Values>
void requireFinite(const Values&... values) {
  if (!(isFinite(values) && ...)) throw Error("a gesture cannot hold NaN or infinity");
}

void checkOne(const SceneGraph& /*graph*/, const Viewer& viewer) {
  requireFinite(viewer.position, viewer.orientation, viewer.fieldOfView.value_or(0), viewer.aspect);
  if (viewer.aspect <= 0) throw Error("a viewer's aspect must be above 0");
}

void checkOne(const SceneGraph& graph, const Pointer& pointer) {
  requireFinite(pointer.ray.origin, pointer.ray.direction);
  if (pointer.ray.direction == Vec3f{}) throw Error("a ray needs a direction");
  if (!pointer.hit) return;
  requireFinite(pointer.hit->point, pointer.hit->normal, pointer.hit->texCoord);
  graph.require(pointer.hit->node);
}

void checkOne(const SceneGraph& graph, const Touch& touch) {
  requireFinite(touch.point.value_or(Vec3f{}));
  graph.require(touch.sensor);
  if (!isPointing(senseOf(graph, graph.standsFor(touch.sensor)))) {
    throw Error(graph.pathOf(touch.sensor) + " (" + graph.typeOf(touch.sensor).name +
                ") is no TouchSensor or drag sensor");
  }
}

void checkOne(const SceneGraph& /*graph*/, const Key& key) { Keyboard::check(key); }
void checkOne(const SceneGraph& /*graph*/, const Button& /*button*/) {}

class StandardSenses final : public Senses {
 public:
  void check(const SceneGraph& graph, const Gesture& gesture) const override {
    std::visit([&](const auto& it) { checkOne(graph, it); }, gesture);
  }

  void take(const Gesture& gesture) override {
    if (const auto* viewer = std::get_if<Viewer>(&gesture)) {
      state_.nextViewer = *viewer;
    } else if (const auto* key = std::get_if<Key>(&gesture)) {
      state_.keys.push_back(*key);
    } else {
      state_.pointings.push_back(gesture);
    }
  }

  void sense(Run& run, Phase phase) override {
    if (!hasWork(run)) return;
    Parts& parts = partsFor(run);
    if (phase == Phase::before) {
      Surroundings::State& surroundings = state_.surroundings;
      // A binding made before the viewer first moves must not take it back.
      parts.surroundings.followBinding(run);
      surroundings.isJustMoved = state_.nextViewer.has_value();
      surroundings.isMoved |= surroundings.isJustMoved;
      if (surroundings.isJustMoved) surroundings.given = *std::exchange(state_.nextViewer, {});
      parts.pointing.dropDisabled(run);
      if (!state_.pointings.empty()) point(run, parts);
      if (state_.nextKey < state_.keys.size()) pressKey(run, parts);
    } else {
      parts.pointing.dropDisabled(run);
      Keyboard::giveFocus(run, *parts.sensors);
    }
    parts.surroundings.sense(run);
  }

  Viewer viewer(Run& run) override { return partsFor(run).surroundings.viewer(run); }
  void forgetScene() override {
    parts_.reset();
    isDormant_ = false;
  }
  void forgetNodes(const std::vector<bool>& nodes) override {
    const auto isAmong = [&](const auto& entry) {
      return indexOf(entry.first) < nodes.size() && nodes[indexOf(entry.first)];
    };
    std::erase_if(state_.surroundings.told, isAmong);
    std::erase_if(state_.pointing.contacts, isAmong);
    std::erase_if(state_.keyboard.texts, isAmong);
  }
  void save(std::shared_ptr<void>& saved) const override {
    if (!saved) saved = std::make_shared<State>();
    *static_cast<State*>(saved.get()) = state_;
  }
  void restore(const void* saved) override {
    state_ = *static_cast<const State*>(saved);
    if (parts_) parts_->surroundings.unsettle();
  }

 private:
  struct State {
    std::optional<Viewer> nextViewer;
    std::vector<Gesture> pointings;
    std::vector<Key> keys;
    std::size_t nextKey = 0;
    Surroundings::State surroundings;
    Pointing::State pointing;
    Keyboard keyboard;
  };

  /// What depends on the scene, and can be worked out again.
  struct Parts {
    Parts(State& state, const Program& program)
        : sensors(Sensors::of(program)),
          surroundings(state.surroundings, *sensors),
          pointing(state.pointing, *sensors) {}

    std::shared_ptr<const Sensors> sensors;
    Surroundings surroundings;
    Pointing pointing;
  };

  Parts& partsFor(const Run& run) {
    if (!parts_) parts_ = std::make_unique<Parts>(state_, run.cascade.program());
    return *parts_;
  }

  bool hasWork(const Run& run) {
    if (parts_ || state_.nextViewer || state_.surroundings.isMoved || !state_.pointings.empty() ||
        !state_.keys.empty() || !state_.pointing.contacts.empty())
      return true;
    if (isDormant_) return false;
    const std::shared_ptr<const Sensors> sensors = Sensors::of(run.cascade.program());
    isDormant_ = sensors->environmental.empty() && sensors->keyed.empty();
    return !isDormant_;
  }

  void point(Run& run, Parts& parts) {
    parts.pointing.look(run.fields, Surroundings::matrixOf(parts.surroundings.viewer(run)));
    std::set<NodeId> waiting;
    std::vector<Gesture> later;
    auto next = state_.pointings.begin();
    // What follows a change of the button waits, as does a press that follows a release, so that the scene
    // sees the change.
    for (bool isSwitched = false; next != state_.pointings.end() && !isSwitched; ++next) {
      if (const auto* pointer = std::get_if<Pointer>(&*next)) parts.pointing.apply(run, *pointer);
      if (const auto* touch = std::get_if<Touch>(&*next)) {
        const NodeId sensor = run.graph().standsFor(touch->sensor);
        if (touch->action == Touch::Action::press && parts.pointing.isJustReleased(sensor))
          waiting.insert(sensor);
        waiting.contains(sensor) ? later.push_back(*next) : parts.pointing.apply(run, *touch);
      }
      if (const auto* button = std::get_if<Button>(&*next)) {
        isSwitched = button->isDown != state_.pointing.isDown;
        parts.pointing.apply(run, *button);
      }
    }
    state_.pointings.erase(state_.pointings.begin(), next);
    state_.pointings.insert(state_.pointings.begin(), later.begin(), later.end());
    parts.pointing.report(run);
  }

  void pressKey(Run& run, const Parts& parts) {
    state_.keyboard.apply(run, *parts.sensors, state_.keys[state_.nextKey++]);
    if (state_.nextKey < state_.keys.size()) return;
    state_.keys.clear();
    state_.nextKey = 0;
  }

  State state_;
  std::unique_ptr<Parts> parts_;
  /// Most scenes have no sensor that needs looking after in every frame.
  bool isDormant_ = false;
};

}  // namespace

std::shared_ptr<const Sensors> Sensors::of(const Program& program) {
  return program.cached<Sensors>({}, [&] {
    const auto sensors = std::make_shared<Sensors>();
    for (std::uint32_t index = 0; index < program.graph.nodes.size(); ++index) {
      const NodeId node{index};
      const Sense sense = senseOf(program.graph, node);
      if (sense == Sense::nothing || program.graph.isUnloaded(node)) continue;
      (takesKeys(sense)            ? sensors->keyed
       : sense == Sense::viewpoint ? sensors->viewpoints
       : isEnvironmental(sense)    ? sensors->environmental
                                   : sensors->pointing)
          .push_back(node);
    }
    return sensors;
  });
}

void addSensors(Registry& registry) {
  registry.makeSenses = []() -> std::unique_ptr<Senses> { return std::make_unique<StandardSenses>(); };
  registry.at("Billboard")
      .add({"@facing", FieldType::SFRotation, Access::outputOnly, Value(FieldType::SFRotation)});
  for (const auto& [name, sense] :
       std::initializer_list<std::pair<const char*, Sense>>{{"TouchSensor", Sense::touch},
                                                            {"PlaneSensor", Sense::plane},
                                                            {"CylinderSensor", Sense::cylinder},
                                                            {"SphereSensor", Sense::sphere},
                                                            {"Anchor", Sense::anchor},
                                                            {"ProximitySensor", Sense::proximity},
                                                            {"VisibilitySensor", Sense::visibility},
                                                            {"TransformSensor", Sense::transform},
                                                            {"LOD", Sense::lod},
                                                            {"Billboard", Sense::billboard},
                                                            {"Viewpoint", Sense::viewpoint},
                                                            {"OrthoViewpoint", Sense::viewpoint},
                                                            {"GeoViewpoint", Sense::viewpoint},
                                                            {"KeySensor", Sense::key},
                                                            {"StringSensor", Sense::string}}) {
    NodeType& type = registry.at(name);
    type.sense = static_cast<std::uint8_t>(sense);
    for (FieldInfo& field : type.fields) {
      field.isSensed = field.isSilent() || field.name == "offset";
    }
  }
}

}  // namespace x3flow
