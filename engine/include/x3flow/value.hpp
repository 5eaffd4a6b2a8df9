// A field value of any type. Copies are cheap: lists and strings are shared, and copied on write.
#pragma once

#include <x3flow/types.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

namespace x3flow {

namespace detail {
struct Shortcuts;
}

class Value {
 public:
  /// SFBool FALSE.
  Value() = default;
  /// The type's initial value: zero, identity, NULL or empty.
  explicit Value(FieldType type);

  /// `Value::of(Vec3f{1, 2, 3})`, `Value::of(2.5, FieldType::SFTime)`, `Value::of(List<float>(keys))`. Throws
  /// Error if `type` is not made of such scalars, or of so many.
  template <class T>
  static Value of(const T& value, FieldType type = typeOf<T>) {
    if constexpr (isList(typeOf<T>)) {
      Value made;
      std::copy(value.begin(), value.end(),
                made.overwrite<typename T::value_type>(type, value.size()).begin());
      return made;
    } else if constexpr (isSmall<T>) {
      if (representationOf(type) != typeOf<T>) return of(List<T>(&value, 1), type);
      return Value(value, type);
    } else {
      return of(List<T>(&value, 1), type);
    }
  }

  Value(const Value& other) noexcept
      : payload_(other.payload_), scalars_(other.scalars_), type_(other.type_), shared_(other.shared_) {
    if (shared_) payload_.buffer->owners.fetch_add(1, std::memory_order_relaxed);
  }
  Value(Value&& other) noexcept { swap(other); }
  Value& operator=(Value other) noexcept {
    swap(other);
    return *this;
  }
  ~Value() {
    if (shared_) release();
  }

  [[nodiscard]] FieldType type() const { return type_; }
  /// The number of elements, which is 1 for an SF value.
  [[nodiscard]] std::size_t size() const { return scalars_ / widthOf(type_); }

  /// The value as the C++ type of its field type. A list is a view, valid while this value lives.
  /// Throws Error for any other type.
  template <class T>
  [[nodiscard]] T as() const {
    if (representationOf(type_) != typeOf<T>) throwWrongType(typeOf<T>);
    if constexpr (isList(typeOf<T>)) {
      return view<typename T::value_type>();
    } else {
      return view<T>()[0];
    }
  }

  /// Unchecked: the contents as elements, or as the scalars that they are made of.
  template <class T>
  [[nodiscard]] List<T> view() const {
    return {static_cast<const T*>(data()), scalars_ / widthOf(typeOf<T>)};
  }

  /// Makes this a value of `count` items of T, elements or scalars, which the caller must then fill.
  /// Allocates nothing if this value alone holds a buffer that is large enough.
  template <class T>
  std::span<T> overwrite(FieldType type, std::size_t count) {
    const std::size_t scalars = count * widthOf(typeOf<T>);
    if (scalarOf(type) != scalarOf(typeOf<T>) ||
        (isList(type) ? scalars % widthOf(type) != 0 : scalars != widthOf(type)))
      throwMisfit(type, typeOf<T>, count);
    return {static_cast<T*>(reserve(type, scalars)), count};
  }

  [[nodiscard]] const void* data() const {
    return shared_ ? static_cast<const void*>(payload_.buffer + 1) : payload_.bytes.data();
  }
  /// Whether another value holds the same buffer.
  [[nodiscard]] bool isShared() const {
    return shared_ && payload_.buffer->owners.load(std::memory_order_acquire) > 1;
  }
  /// False if any number is NaN or infinite.
  [[nodiscard]] bool isFinite() const;

  bool operator==(const Value& other) const;

  void swap(Value& other) noexcept {
    std::swap(payload_, other.payload_);
    std::swap(scalars_, other.scalars_);
    std::swap(type_, other.type_);
    std::swap(shared_, other.shared_);
  }

 private:
  friend class World;
  friend struct detail::Shortcuts;

  template <class T>
  static constexpr bool isSmall = std::is_trivially_copyable_v<T> && sizeof(T) <= 16 && !isList(typeOf<T>);

  template <class T>
  requires isSmall<T> Value(const T& small, FieldType type) : scalars_(widthOf(typeOf<T>)), type_(type) {
    std::memcpy(payload_.bytes.data(), &small, sizeof small);
  }

  /// The scalars follow this header.
  struct alignas(16) Buffer {
    std::atomic<std::uint32_t> owners;
    std::uint32_t padding;  // bytes between the allocation's start and this header
    std::size_t capacity;
  };
  union Payload {
    std::array<std::byte, 16> bytes;
    Buffer* buffer;
  };

  void* reserve(FieldType type, std::size_t scalars);
  void release() noexcept;
  [[noreturn]] static void throwMisfit(FieldType type, FieldType items, std::size_t count);
  [[noreturn]] void throwWrongType(FieldType wanted) const;

  Payload payload_{};
  std::uint32_t scalars_ = 1;
  FieldType type_ = FieldType::SFBool;
  bool shared_ = false;
};

}  // namespace x3flow
