// One run of a scene. The host owns time: it sends events, steps, and reads what changed.
//
//   x3flow::World world(x3flow::load("door.x3dv"));
//   auto door = world.field<x3flow::Vec3f>("Door.translation");
//   world.step(0.5);
//   float x = world.get(door).x;
//
// A step costs what is active, not what is loaded, and allocates nothing once warm. One thread uses a world
// at a time. Misuse throws Error and leaves the world as it was.
#pragma once

#include <x3flow/gesture.hpp>
#include <x3flow/scene.hpp>
#include <x3flow/value.hpp>

namespace x3flow {

struct WorldState;

/// A field of one world, of any type. Two handles to one field are equal.
class AnyField {
 public:
  bool operator==(const AnyField&) const = default;
  /// Small, and unique within the world: handles count from 0 in the order in which they were first asked
  /// for.
  [[nodiscard]] std::uint32_t index() const { return index_; }

 private:
  friend struct WorldState;
  const void* world_ = nullptr;
  std::uint32_t index_ = 0;
};

/// A field whose name and type have been checked.
template <class T>
class Field : public AnyField {};

struct Event {
  AnyField field;
  Value value;
};

struct WorldOptions {
  /// The absolute time at which the scene loads. Without one, times written in files lie in the past.
  std::optional<double> origin;
  /// For deform(). Results do not depend on it.
  unsigned threads = 1;
};

/// All the state of a world between two steps. Copies are cheap.
class Snapshot {
  friend class World;
  struct State;
  std::shared_ptr<const State> state_;
};

class World {
 public:
  explicit World(Scene scene, const WorldOptions& options = {});
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  /// As it stands now: an Inline whose `load` or `url` has changed gives the world another at the next step.
  [[nodiscard]] const Scene& scene() const;

  /// By `Node.field` or `Outer/Inner.field`.
  AnyField field(std::string_view name);
  /// T is the field type's C++ type, such as `double`, `Vec3f` or `List<Vec3f>`.
  template <class T>
  Field<T> field(std::string_view name) {
    const AnyField found = field(name);
    requireType(found, typeOf<T>);
    return {found};
  }
  /// The readable fields that match a pattern with `*`; there must be one.
  std::vector<AnyField> fields(std::string_view pattern);
  /// The readable fields at either end of the ROUTEs of the scene's own file.
  std::vector<AnyField> routedFields();

  [[nodiscard]] std::string name(AnyField field) const;
  [[nodiscard]] FieldType type(AnyField field) const;
  [[nodiscard]] Access access(AnyField field) const;

  /// Queues an event for the next step; a second one for the same field waits a step longer.
  /// An output emits the value, which is how a sensor or Script is played.
  void send(AnyField field, Value value);
  template <class T>
  void send(Field<T> field, const std::type_identity_t<T>& value) {
    send(field, Value::of(value, type(field)));
  }
  /// Throws what send() would, and sends nothing.
  void checkEvent(AnyField field, const Value& value) const;

  /// Tells the sensors what the user has done, for the next step.
  void act(const Gesture& gesture);
  /// Throws what act() would, and does nothing.
  void checkGesture(const Gesture& gesture) const;
  /// As of the last step.
  Viewer viewer();

  /// Runs the frame at `time`, in seconds since load, which must increase.
  void step(double time);
  /// Of the last step.
  [[nodiscard]] double time() const;

  Value value(AnyField field);
  /// A list is a view, valid until the next step or restore; value() keeps it for longer.
  template <class T>
  T get(Field<T> field) {
    return value(field).template as<T>();
  }

  /// A derived value, such as `@world`, has an event when it changes.
  void watch(AnyField field);
  /// The last step's events on watched fields, in the order of the calls to watch().
  [[nodiscard]] List<Event> events() const;
  /// How many events the ROUTEs carried in the last step.
  [[nodiscard]] std::size_t routedEventCount() const;

  /// Brings every `@skin`, `@normals` and `@points` up to date now, on WorldOptions::threads threads.
  /// Without it, each is computed when it is read.
  void deform();

  /// What went wrong while running, each said once.
  [[nodiscard]] std::vector<Diagnostic> warnings() const;

  [[nodiscard]] Snapshot snapshot() const;
  /// Takes a snapshot of any world of the same scene. Handles and watches stay.
  void restore(const Snapshot& snapshot);

 private:
  friend struct WorldState;
  void requireType(AnyField field, FieldType wanted) const;

  std::unique_ptr<WorldState> state_;
};

}  // namespace x3flow
