#include <x3flow/detail/store.hpp>

#include <x3flow/detail/behaviour.hpp>
#include <x3flow/diagnostic.hpp>

#include <limits>

namespace x3flow {

Cell Store::allocate(FieldType type, std::size_t count) {
  const std::size_t alignment = count >= blockLanes ? sizeof(Line) : sizeof(double);
  const std::size_t first = (used_ + alignment - 1) / alignment * alignment;
  const std::size_t end = first + count * cellSize(type);
  if (end >= std::numeric_limits<Cell>::max())
    throw Error("the scene's changing values need more than 4 GiB");
  lines_.resize(end / sizeof(Line) + 1);
  used_ = end;
  return static_cast<Cell>(first);
}

void Store::clear() {
  lines_.clear();
  used_ = 0;
  owned_.clear();
}

void Store::initialise(Cell cell, const Value& authored) {
  if (isPlain(authored.type())) {
    write(cell, authored);
    return;
  }
  const auto reference = std::bit_cast<Reference>(&authored);
  std::memcpy(at(cell), &reference, sizeof reference);
}

Value Store::read(Cell cell, FieldType type) const {
  if (!isPlain(type)) return referent(cell);
  if (type == FieldType::SFRotation) return Value::of(get<Rotation>(cell));
  if (type == FieldType::SFVec3f) return Value::of(get<Vec3f>(cell));
  if (type == FieldType::SFFloat) return Value::of(get<float>(cell));
  Value value;
  visitScalar(type, [&]<class S>(std::type_identity<S>) {
    if constexpr (std::is_arithmetic_v<S>) {
      std::memcpy(value.overwrite<S>(type, widthOf(type)).data(), at(cell), cellSize(type));
    }
  });
  return value;
}

void Store::write(Cell cell, Value value) {
  const FieldType type = value.type();
  if (!isPlain(type)) {
    own(cell, type).value = std::move(value);
  } else if (type == FieldType::SFRotation) {
    set(cell, value.as<Rotation>());
  } else {
    std::memcpy(at(cell), value.data(), cellSize(type));
  }
}

Store::Owned& Store::own(Cell cell, FieldType type) {
  if (scalarOf(type) == Scalar::Node) ++graphRevision_;
  auto reference = raw<Reference>(cell);
  if (!reference.isOwned()) {
    reference.bits = 2 * owned_.size() + 1;
    owned_.emplace_back();
    std::memcpy(at(cell), &reference, sizeof reference);
  }
  return owned_[reference.bits / 2];
}

}  // namespace x3flow
