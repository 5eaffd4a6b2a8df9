// The memory that holds a world's changing values. Copying it is one memcpy, plus a reference for each
// list or string that the run has written.
#pragma once

#include <x3flow/detail/turn.hpp>

#include <x3flow/value.hpp>

#include <cstring>
#include <vector>

namespace x3flow {

/// Where a value lies in a Store, in bytes.
using Cell = std::uint32_t;

/// Plain values lie in their cells. The others are Values, to which their cells refer.
constexpr bool isPlain(FieldType type) {
  return !isList(type) && type != FieldType::SFString && type != FieldType::SFNode;
}

class Store {
 public:
  static constexpr std::size_t cellSize(FieldType type) {
    if (!isPlain(type)) return sizeof(Reference);
    if (type == FieldType::SFRotation) return sizeof(Turn);
    return type == FieldType::SFBool ? 1 : widthOf(type) * (scalarOf(type) == Scalar::Double ? 8 : 4);
  }

  /// The first of `count` adjacent cells. Invalidates pointers into the store.
  Cell allocate(FieldType type, std::size_t count);
  /// Drops every cell, and keeps the memory.
  void clear();
  /// Gives a cell its first value, which must outlive the store and its copies.
  void initialise(Cell cell, const Value& authored);

  [[nodiscard]] const std::byte* at(Cell cell) const {
    return reinterpret_cast<const std::byte*>(lines_.data()) + cell;
  }
  std::byte* at(Cell cell) { return reinterpret_cast<std::byte*>(lines_.data()) + cell; }

  template <class T>
  [[nodiscard]] T get(Cell cell) const {
    if constexpr (std::is_same_v<T, Rotation>) {
      return get<Turn>(cell).rotation();
    } else if constexpr (isPlain(typeOf<T>)) {
      return raw<T>(cell);
    } else {
      return referent(cell).as<T>();
    }
  }

  template <class T>
  void set(Cell cell, const T& value) {
    if constexpr (std::is_same_v<T, Rotation>) {
      set(cell, Turn::exactly(value));
    } else if constexpr (isPlain(typeOf<T>)) {
      std::memcpy(at(cell), &value, sizeof value);
    } else if constexpr (isList(typeOf<T>)) {
      std::copy(value.begin(), value.end(), overwrite<typename T::value_type>(cell, value.size()).begin());
    } else {
      write(cell, Value::of(value));
    }
  }

  /// Makes the cell a list of `count` elements, for the caller to fill.
  template <class T>
  std::span<T> overwrite(Cell cell, std::size_t count) {
    const FieldType type = referent(cell).type();
    Owned& owned = own(cell, type);
    // The last event may still be held downstream; the one before has been replaced there by now.
    if (owned.value.isShared()) owned.value.swap(owned.spare);
    return owned.value.overwrite<T>(type, count);
  }

  /// For a type that is not plain.
  [[nodiscard]] const Value& referent(Cell cell) const {
    const auto reference = raw<Reference>(cell);
    return reference.isOwned() ? owned_[reference.bits / 2].value : *std::bit_cast<const Value*>(reference);
  }

  [[nodiscard]] Value read(Cell cell, FieldType type) const;
  void write(Cell cell, Value value);
  void copy(Cell to, const Store& other, Cell from, FieldType type) {
    if (!isPlain(type)) return write(to, other.referent(from));
    // A size that is known here needs no call.
    switch (const std::size_t size = cellSize(type); size) {
      case sizeof(bool): std::memmove(at(to), other.at(from), sizeof(bool)); break;
      case sizeof(float): std::memmove(at(to), other.at(from), sizeof(float)); break;
      case sizeof(double): std::memmove(at(to), other.at(from), sizeof(double)); break;
      case sizeof(Vec3f): set(to, other.raw<Vec3f>(from)); break;
      case sizeof(Turn): set(to, other.raw<Turn>(from)); break;
      default: std::memmove(at(to), other.at(from), size);
    }
  }
  void copy(Cell to, Cell from, FieldType type) { copy(to, *this, from, type); }
  /// False while a list or string is still the one that the file wrote.
  [[nodiscard]] bool mayHaveChanged(Cell cell, FieldType type) const {
    return isPlain(type) || raw<Reference>(cell).isOwned();
  }

  /// Counts the writes to SFNode and MFNode fields.
  [[nodiscard]] std::uint64_t graphRevision() const { return graphRevision_; }

 private:
  /// The address of the value that the file wrote; or, made odd, the index of an Owned.
  struct Reference {
    [[nodiscard]] bool isOwned() const { return bits % 2 == 1; }

    std::uintptr_t bits;
  };
  struct Owned {
    Value value;
    Value spare;
  };
  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };

  template <class T>
  [[nodiscard]] T raw(Cell cell) const {
    T value;
    std::memcpy(static_cast<void*>(&value), at(cell), sizeof value);
    return value;
  }
  Owned& own(Cell cell, FieldType type);

  std::vector<Line> lines_;
  std::size_t used_ = 0;
  std::vector<Owned> owned_;
  std::uint64_t graphRevision_ = 0;
};

}  // namespace x3flow
