#include <x3flow/diagnostic.hpp>
#include <x3flow/value.hpp>

#include <cmath>
#include <limits>
#include <memory>

namespace x3flow {
namespace {

// Vector loops over large lists run fastest on whole cache lines.
constexpr std::size_t cacheLine = 64;
constexpr std::size_t largeBuffer = 1024;

template <class S>
void setInitial(std::span<S> scalars, FieldType type) {
  std::fill(scalars.begin(), scalars.end(), S{});
  if constexpr (std::is_same_v<S, NodeId>) {
    scalars[0] = NodeId::null;
  } else if constexpr (std::is_floating_point_v<S>) {
    if (type == FieldType::SFRotation) scalars[2] = 1;
    if (scalars.size() > 4) {
      const std::size_t diagonalStep = scalars.size() == 9 ? 4 : 5;
      for (std::size_t i = 0; i < scalars.size(); i += diagonalStep) scalars[i] = 1;
    }
  }
}

}  // namespace

Value::Value(FieldType type) {
  if (isMultiple(type)) {
    reserve(type, 0);
    return;
  }
  const std::size_t count = type == FieldType::SFImage ? 3 : widthOf(type);
  visitScalar(type, [&]<class S>(std::type_identity<S>) { setInitial(overwrite<S>(type, count), type); });
}

void* Value::reserve(FieldType type, std::size_t scalars) {
  if (scalars > std::numeric_limits<std::uint32_t>::max()) throw Error("a value has too many elements");
  const bool isText = scalarOf(type) == Scalar::String;
  const std::size_t bytes =
      scalars * visitScalar(type, []<class S>(std::type_identity<S>) { return sizeof(S); });
  const bool reusable =
      shared_ && type == type_ && !isText && !isShared() && bytes <= payload_.buffer->capacity;
  if (!reusable) {
    *this = Value();
    // A list is never inline, so that views of it outlive a move.
    if (isList(type) ? bytes > 0 : bytes > sizeof(Payload)) {
      const std::size_t padding = bytes < largeBuffer ? 0 : cacheLine - sizeof(Buffer);
      const std::size_t total = padding + sizeof(Buffer) + bytes;
      void* memory =
          padding == 0 ? ::operator new(total) : ::operator new(total, std::align_val_t(cacheLine));
      payload_.buffer = new (static_cast<std::byte*>(memory) + padding)
          Buffer{{1}, static_cast<std::uint32_t>(padding), bytes};
      shared_ = true;
    }
  }
  type_ = type;
  scalars_ = static_cast<std::uint32_t>(scalars);
  void* contents = const_cast<void*>(data());
  if (isText) std::uninitialized_default_construct_n(static_cast<std::string*>(contents), scalars);
  return contents;
}

void Value::release() noexcept {
  Buffer* buffer = payload_.buffer;
  if (buffer->owners.fetch_sub(1, std::memory_order_acq_rel) > 1) return;
  if (scalarOf(type_) == Scalar::String) std::destroy_n(reinterpret_cast<std::string*>(buffer + 1), scalars_);
  if (buffer->padding == 0) {
    ::operator delete(buffer);
  } else {
    ::operator delete(reinterpret_cast<std::byte*>(buffer) - buffer->padding, std::align_val_t(cacheLine));
  }
}

bool Value::isFinite() const {
  return visitScalar(type_, [&]<class S>(std::type_identity<S>) {
    int faults = 0;
    if constexpr (std::is_floating_point_v<S>) {
      // Without an early exit, the loop vectorises.
      for (const S number : view<S>()) faults |= int{!(std::abs(number) <= std::numeric_limits<S>::max())};
    }
    return faults == 0;
  });
}

bool Value::operator==(const Value& other) const {
  if (type_ != other.type_ || scalars_ != other.scalars_) return false;
  return data() == other.data() || visitScalar(type_, [&]<class S>(std::type_identity<S>) {
           return std::equal(view<S>().begin(), view<S>().end(), other.view<S>().begin());
         });
}

void Value::throwMisfit(FieldType type, FieldType items, std::size_t count) {
  throw Error(nameOf(type) + " cannot be made of " + std::to_string(count) + ' ' + nameOf(items));
}

void Value::throwWrongType(FieldType wanted) const {
  throw Error("the value is " + nameOf(type_) + ", not " + nameOf(wanted));
}

}  // namespace x3flow
