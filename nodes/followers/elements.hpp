#pragma once

#include <x3flow/types.hpp>

#include <vector>

namespace x3flow {

/// Lets one implementation serve single values and lists, which it treats element by element.
template <class T>
struct Elements {
  using Element = T;
  /// One Item for each element.
  template <class Item>
  using Each = std::array<Item, 1>;

  static List<T> of(const T& value) { return {&value, 1}; }
  template <class Item>
  static void resize(Each<Item>& /*items*/, std::size_t /*count*/, const Item& /*filler*/) {}
  static T valueOf(const Each<T>& elements) { return elements[0]; }
};

template <class T>
struct Elements<List<T>> {
  using Element = T;
  template <class Item>
  using Each = std::vector<Item>;

  static List<T> of(List<T> value) { return value; }
  template <class Item>
  static void resize(Each<Item>& items, std::size_t count, const Item& filler) {
    items.resize(count, filler);
  }
  static List<T> valueOf(const Each<T>& elements) { return elements; }
};

}  // namespace x3flow
