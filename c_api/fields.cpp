// The C API: reading, sending and watching.
#include "c_api/boundary.hpp"
#include "engine/world_state.hpp"
#include "parsers/lines.hpp"

#include <fmt/core.h>

using namespace x3flow;
using namespace x3flow::c;

namespace {

static_assert(X3FLOW_FLOAT == static_cast<int>(Scalar::Float) &&
              X3FLOW_NODE == static_cast<int>(Scalar::Node));

[[noreturn]] void throwMisfit(const World& world, AnyField field, std::string_view why) {
  throw Error(fmt::format("{} is {}, {}", world.name(field), nameOf(world.type(field)), why));
}

bool isMadeOf(FieldType type, int scalar) {
  return scalar == static_cast<int>(scalarOf(type)) && scalarOf(type) != Scalar::String;
}

void requireScalar(const World& world, AnyField field, FieldType type, int scalar) {
  if (!isMadeOf(type, scalar))
    throwMisfit(world, field,
                scalarOf(type) == Scalar::String ? "which goes as text" : "which is not made of that scalar");
}

std::size_t bytesOf(int scalar, std::size_t count) {
  return count * (scalar == X3FLOW_BOOL ? 1 : scalar == X3FLOW_DOUBLE ? 8 : 4);
}

/// What the C++ API knows of a field without a call. Null for a handle of another world.
const detail::Shortcuts::Entry* shortcutOf(x3flow_world* world, x3flow_field field) {
  return world != nullptr ? WorldState::of(world->world).findShortcut(fieldOf(field)) : nullptr;
}

// These two take any field. They are out of line, so that the commonest types need not save registers for
// them.

[[gnu::noinline]] bool getAny(x3flow_world* world, x3flow_field field, int scalar, void* value,
                              std::size_t count) {
  if (const auto* shortcut = shortcutOf(world, field); shortcut != nullptr && shortcut->value != nullptr &&
                                                       value != nullptr && isMadeOf(shortcut->type, scalar) &&
                                                       count == widthOf(shortcut->type)) {
    std::memcpy(value, shortcut->value, bytesOf(scalar, count));
    return true;
  }
  return guarded([&] {
    const Value read = worldOf(world).value(fieldOf(field));
    requireScalar(world->world, fieldOf(field), read.type(), scalar);
    const std::size_t held = read.size() * widthOf(read.type());
    if (count != held)
      throwMisfit(world->world, fieldOf(field), fmt::format("and holds {} scalars, not {}", held, count));
    if (count > 0) std::memcpy(given(value), read.data(), bytesOf(scalar, count));
  });
}

[[gnu::noinline]] bool sendAny(x3flow_world* world, x3flow_field field, int scalar, const void* value,
                               std::size_t count) {
  return guarded([&] {
    World& to = worldOf(world);
    const FieldType type = to.type(fieldOf(field));
    requireScalar(to, fieldOf(field), type, scalar);
    if (isList(type) ? count % widthOf(type) != 0 : count != widthOf(type))
      throwMisfit(to, fieldOf(field), fmt::format("which cannot be {} scalars", count));
    to.send(fieldOf(field), visitScalar(type, [&]<class S>(std::type_identity<S>) {
              return Value::of(List<S>(static_cast<const S*>(count > 0 ? given(value) : value), count), type);
            }));
  });
}

/// Whether both the field and the caller's scalars are a T, which is made of floats.
template <class T>
bool isCallFor(const detail::Shortcuts::Entry& shortcut, int scalar, std::size_t count) {
  return shortcut.type == typeOf<T> && scalar == X3FLOW_FLOAT && count == widthOf(typeOf<T>);
}

[[gnu::always_inline]] inline bool getOne(x3flow_world* world, x3flow_field field, int scalar, void* value,
                                          std::size_t count) {
  const auto* shortcut = shortcutOf(world, field);
  if (shortcut != nullptr && shortcut->value != nullptr && value != nullptr) [[likely]] {
    if (isCallFor<Vec3f>(*shortcut, scalar, count)) [[likely]] {
      std::memcpy(value, shortcut->value, sizeof(Vec3f));
      return true;
    }
    if (isCallFor<float>(*shortcut, scalar, count)) {
      std::memcpy(value, shortcut->value, sizeof(float));
      return true;
    }
  }
  return getAny(world, field, scalar, value, count);
}

template <class T>
[[gnu::flatten]] bool sendAs(World& world, x3flow_field field, const void* value) {
  return guarded([=, &world] { world.send(std::bit_cast<Field<T>>(field), *static_cast<const T*>(value)); });
}

[[gnu::always_inline]] inline bool sendOne(x3flow_world* world, x3flow_field field, int scalar,
                                           const void* value, std::size_t count) {
  if (const auto* shortcut = shortcutOf(world, field); shortcut != nullptr && value != nullptr) [[likely]] {
    if (isCallFor<Vec3f>(*shortcut, scalar, count)) [[likely]]
      return sendAs<Vec3f>(world->world, field, value);
    if (isCallFor<Rotation>(*shortcut, scalar, count)) return sendAs<Rotation>(world->world, field, value);
    if (isCallFor<float>(*shortcut, scalar, count)) return sendAs<float>(world->world, field, value);
  }
  return sendAny(world, field, scalar, value, count);
}

bool areGiven(x3flow_world* world, const x3flow_field* fields, std::size_t fieldCount, const void* values,
              std::size_t count) {
  return guarded([&] {
    if (world == nullptr || (fieldCount > 0 && (fields == nullptr || (count > 0 && values == nullptr))))
      throwNull();
  });
}

}  // namespace

x3flow_field x3flow_find_field(x3flow_world* world, const char* name) {
  return guarded([&] { return idOf(worldOf(world).field(given(name))); }, x3flow_field{0});
}

x3flow_field x3flow_node_field(x3flow_world* world, x3flow_node node, const char* name) {
  return guarded([&] { return idOf(worldOf(world).field(NodeId{node}, given(name))); }, x3flow_field{0});
}

const char* x3flow_field_name(x3flow_world* world, x3flow_field field) {
  return guardedText([&] { return worldOf(world).name(fieldOf(field)); });
}

const char* x3flow_field_type(x3flow_world* world, x3flow_field field) {
  return guardedText([&] { return nameOf(worldOf(world).type(fieldOf(field))); });
}

bool x3flow_get(x3flow_world* world, x3flow_field field, int scalar, void* value, size_t count) {
  return getOne(world, field, scalar, value, count);
}

bool x3flow_get_many(x3flow_world* world, const x3flow_field* fields, size_t field_count, int scalar,
                     void* values, size_t count) {
  if (!areGiven(world, fields, field_count, values, count)) return false;
  auto* value = static_cast<std::byte*>(values);
  for (const x3flow_field field : std::span(fields, field_count)) {
    if (!getOne(world, field, scalar, value, count)) return false;
    value += bytesOf(scalar, count);
  }
  return true;
}

bool x3flow_view(x3flow_world* world, x3flow_field field, int scalar, const void** values, size_t* count) {
  return guarded([&] {
    // The world holds the same buffer.
    const Value list = worldOf(world).value(fieldOf(field));
    requireScalar(world->world, fieldOf(field), list.type(), scalar);
    if (!isList(list.type()))
      throwMisfit(world->world, fieldOf(field), "which is no list; x3flow_get reads it");
    *given(count) = list.size() * widthOf(list.type());
    *given(values) = list.size() > 0 ? list.data() : nullptr;
  });
}

bool x3flow_send(x3flow_world* world, x3flow_field field, int scalar, const void* value, size_t count) {
  return sendOne(world, field, scalar, value, count);
}

bool x3flow_send_many(x3flow_world* world, const x3flow_field* fields, size_t field_count, int scalar,
                      const void* values, size_t count) {
  if (!areGiven(world, fields, field_count, values, count)) return false;
  auto& outbox = WorldState::of(world->world).shortcuts.outbox;
  const auto earlier = std::ssize(outbox);
  const auto* value = static_cast<const std::byte*>(values);
  for (const x3flow_field field : std::span(fields, field_count)) {
    if (!sendOne(world, field, scalar, value, count)) {
      outbox.erase(outbox.begin() + earlier, outbox.end());
      return false;
    }
    value += bytesOf(scalar, count);
  }
  return true;
}

const char* x3flow_get_text(x3flow_world* world, x3flow_field field) {
  return guardedText([&] {
    const Value value = worldOf(world).value(fieldOf(field));
    std::string text;
    appendClassic(text, value, scalarOf(value.type()) == Scalar::Node ? &world->world.scene() : nullptr);
    return text;
  });
}

bool x3flow_send_text(x3flow_world* world, x3flow_field field, const char* text) {
  return guarded([&] {
    World& to = worldOf(world);
    to.send(fieldOf(field), Line::readWhole(given(text), to.name(fieldOf(field)), [&](Line& line) {
              return line.fixedValue(to.type(fieldOf(field)), to);
            }));
  });
}

bool x3flow_watch(x3flow_world* world, x3flow_field field) {
  return guarded([&] { worldOf(world).watch(fieldOf(field)); });
}

bool x3flow_events(x3flow_world* world, const x3flow_field** fields, size_t* count) {
  return guarded([&] {
    const List<Event> events = worldOf(world).events();
    world->events.resize(events.size());
    std::transform(events.begin(), events.end(), world->events.begin(),
                   [](const Event& it) { return idOf(it.field); });
    *given(fields) = world->events.data();
    *given(count) = events.size();
  });
}

bool x3flow_changes(x3flow_world* world, const x3flow_change** changes, size_t* count) {
  return guarded([&] {
    *given(changes) = nullptr;
    *given(count) = 0;
    const List<Change> read = worldOf(world).changes();
    world->changes.resize(read.size());
    std::transform(read.begin(), read.end(), world->changes.begin(), [](const Change& it) {
      return x3flow_change{idOf(it.field), indexOf(it.node)};
    });
    *changes = world->changes.data();
    *count = read.size();
  });
}
