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

struct SnapshotState;
struct WorldState;

/// A field of one world, of any type. Two handles to one field are equal.
class AnyField {
 public:
  bool operator==(const AnyField&) const = default;
  /// Small, and unique within the world: handles count from 0 in the order in which they were first asked
  /// for.
  [[nodiscard]] std::uint32_t index() const { return index_; }

 private:
  friend class World;
  friend struct WorldState;
  std::uint32_t world_ = 0;
  std::uint32_t index_ = 0;
};

/// A field whose name and type have been checked.
template <class T>
class Field : public AnyField {
 public:
  Field() = default;

 private:
  friend class World;
  explicit Field(AnyField checked) : AnyField(checked) {}
};

struct Event {
  AnyField field;
  Value value;
};

struct Change {
  NodeId node;
  AnyField field;
};

struct WorldOptions {
  /// The absolute time at which the scene loads. Without one, times written in files lie in the past.
  std::optional<double> origin;
  /// For deform(). Results do not depend on it.
  unsigned threads = 1;
};

/// The values that a new node starts with, by the names of their fields.
using FieldValues = std::vector<std::pair<std::string, Value>>;

/// All the state of a world between two steps. Copies are cheap.
class Snapshot {
  friend class World;
  std::shared_ptr<const SnapshotState> state_;
};

namespace detail {

/// What lets get() and send() do without a call. Null and false only mean that they need one.
struct Shortcuts {
  struct Entry {
    const void* value = nullptr;
    FieldType type = FieldType::SFBool;
    bool takesEvents = false;
  };
  struct Letter {
    Letter(std::uint32_t to, Value any) : handle(to), value(std::move(any)) {}
    template <class T>
    Letter(std::uint32_t to, const T& small, FieldType type) : handle(to), value(small, type) {}

    std::uint32_t handle;
    Value value;
  };

  std::uint32_t id = 0;
  /// By handle.
  std::vector<Entry> entries;
  /// What has been sent since the last step.
  std::vector<Letter> outbox;
};

}  // namespace detail

class World {
 public:
  explicit World(Scene scene, const WorldOptions& options = {});
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  // Fields.

  /// By `Node.field` or `Outer/Inner.field`.
  AnyField field(std::string_view name);
  AnyField field(NodeId node, std::string_view name);
  /// T is the field type's C++ type, such as `double`, `Vec3f` or `List<Vec3f>`.
  template <class T>
  Field<T> as(AnyField field) const {
    requireType(field, typeOf<T>);
    return Field<T>(field);
  }
  template <class T>
  Field<T> field(std::string_view name) {
    return as<T>(field(name));
  }
  template <class T>
  Field<T> field(NodeId node, std::string_view name) {
    return as<T>(field(node, name));
  }
  /// The readable fields that match a pattern with `*`; there must be one.
  std::vector<AnyField> fields(std::string_view pattern);
  /// All of a node's fields, its inputs and derived values included.
  std::vector<AnyField> fields(NodeId node);
  /// The readable fields at either end of the ROUTEs of the scene's own file.
  std::vector<AnyField> routedFields();

  /// `Door.translation`, and `translation`.
  [[nodiscard]] std::string name(AnyField field) const;
  [[nodiscard]] const std::string& fieldName(AnyField field) const;
  [[nodiscard]] NodeId node(AnyField field) const;
  [[nodiscard]] FieldType type(AnyField field) const;
  [[nodiscard]] Access access(AnyField field) const;

  Value value(AnyField field) { return peek(field); }
  /// A list is a view, valid until the next step or restore; value() keeps it for longer.
  template <class T>
  T get(Field<T> field) {
    if constexpr (std::is_trivially_copyable_v<T> && !isList(typeOf<T>)) {
      const void* home = field.world_ == shortcuts_->id ? shortcuts_->entries[field.index_].value : nullptr;
      if (home == nullptr) [[unlikely]]
        home = peek(field).data();
      return *static_cast<const T*>(home);
    } else {
      return peek(field).template as<T>();
    }
  }

  // Running.

  /// Queues an event for the next step; a second one for the same field waits a step longer.
  /// An output emits the value, which is how a Script is played.
  void send(AnyField field, Value value);
  template <class T>
  void send(Field<T> field, const std::type_identity_t<T>& value) {
    if constexpr (Value::isSmall<T>) {
      if (field.world_ == shortcuts_->id && shortcuts_->entries[field.index_].takesEvents && isFinite(value))
          [[likely]] {
        shortcuts_->outbox.emplace_back(field.index_, value, shortcuts_->entries[field.index_].type);
        return;
      }
    }
    sendChecked(field, value);
  }
  /// Tells the sensors what the user has done, for the next step.
  void act(const Gesture& gesture);
  /// These throw what send() and act() would, and do nothing.
  void checkEvent(AnyField field, const Value& value) const;
  void checkGesture(const Gesture& gesture) const;

  /// Runs the frame at `time`, in seconds since load, which must increase. If one of the host's nodes throws,
  /// the frame is finished without it, and then this throws Error with that exception nested.
  void step(double time);
  /// As of the last step.
  [[nodiscard]] double time() const;
  Viewer viewer();

  /// A derived value, such as `@world`, has an event when it changes.
  void watch(AnyField field);
  /// The last step's events on watched fields, in the order of the calls to watch().
  [[nodiscard]] List<Event> events() const;
  /// The stored fields that have had an event since the last call, watched or not, each once. After a restore
  /// or a change of scene, all that can have changed. Valid until the next call.
  List<Change> changes();
  /// How many events the ROUTEs carried in the last step.
  [[nodiscard]] std::size_t routedEventCount() const;
  /// What has gone wrong since the load, each said once.
  [[nodiscard]] std::vector<Diagnostic> warnings() const;

  /// Brings every `@skin`, `@normals` and `@points` up to date now, on WorldOptions::threads threads.
  /// Without it, each is computed when it is read.
  void deform();

  // The scene graph.

  /// As it stands now, with the edits so far. An Inline's new `load` or `url` counts from the next step.
  [[nodiscard]] const Scene& scene() const;
  /// By `Name` or `Outer/Inner`.
  [[nodiscard]] NodeId node(std::string_view name) const;
  /// With `<Type>` for a node that has no name.
  [[nodiscard]] std::string name(NodeId node) const;
  /// Such as `Transform`, or the name of a PROTO.
  [[nodiscard]] const std::string& typeName(NodeId node) const;
  [[nodiscard]] std::vector<NodeId> roots() const;
  /// The nodes in its SFNode and MFNode fields, other than lists of references; for a PROTO instance, the
  /// first node of its body; for an Inline, its file's roots.
  [[nodiscard]] std::vector<NodeId> children(NodeId node) const;

  // Edits keep all handles and state. The scene is compiled again once, when the world next needs it.

  /// The node runs at once. It is shown once it is a root, or has been sent to a field of a node that is.
  NodeId addNode(std::string_view type, std::string_view name = "", const FieldValues& values = {});
  /// A Group that holds a copy of a loaded scene as an Inline would, but whose own Inlines stay as they are.
  NodeId addScene(const Scene& scene, std::string_view name = "");
  void addRoot(NodeId node);
  /// With its ROUTEs and the contents of an instance or Inline, but not its children, which others may share.
  void removeNode(NodeId node);
  void addRoute(AnyField from, AnyField to);
  void removeRoute(AnyField from, AnyField to);

  // Snapshots hold queued events and gestures, the host's nodes and the edits too.

  [[nodiscard]] Snapshot snapshot() const;
  /// Takes a snapshot of any world of the same scene. Handles and watches stay.
  void restore(const Snapshot& snapshot);

 private:
  friend struct WorldState;
  template <class T>
  [[gnu::noinline]] void sendChecked(AnyField field, const T& value) {
    send(field, Value::of(value, type(field)));
  }
  void requireType(AnyField field, FieldType wanted) const;
  /// Valid until the next call.
  const Value& peek(AnyField field);

  std::unique_ptr<WorldState> state_;
  detail::Shortcuts* shortcuts_;
};

}  // namespace x3flow
