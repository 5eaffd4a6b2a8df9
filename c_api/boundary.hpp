// What every function of the C API does on its way in and out.
#pragma once

#include <x3flow.h>
#include <x3flow/x3flow.hpp>

struct x3flow_scene {
  x3flow::Scene scene;
};
struct x3flow_world {
  x3flow::World world;
  std::vector<x3flow_field> events;
  std::vector<x3flow_change> changes;
  std::vector<x3flow::NodeId> children;
};

namespace x3flow::c {

/// In a catch block.
void keepError() noexcept;

/// What `action` returns, or true if nothing; or else `failure`.
template <class Action, class Result = bool>
Result guarded(const Action& action, Result failure = false) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(action())>) {
      action();
      return true;
    } else {
      return action();
    }
  } catch (...) {
    keepError();
    return failure;
  }
}

/// Each caller's lambda has a type, and so a buffer, of its own.
template <class Action>
const char* guardedText(const Action& action) noexcept {
  thread_local std::string text;
  return guarded([&] { return (text = action()).c_str(); }, static_cast<const char*>(nullptr));
}

template <class Made, class Make>
Made* made(const Make& make) noexcept {
  return guarded([&] { return std::make_unique<Made>(Made{make()}).release(); }, static_cast<Made*>(nullptr));
}

[[noreturn]] void throwNull();

template <class T>
T* given(T* pointer) {
  if (pointer == nullptr) throwNull();
  return pointer;
}

inline World& worldOf(x3flow_world* world) { return given(world)->world; }
inline AnyField fieldOf(x3flow_field field) { return std::bit_cast<AnyField>(field); }
inline x3flow_field idOf(AnyField field) { return std::bit_cast<x3flow_field>(field); }

}  // namespace x3flow::c
