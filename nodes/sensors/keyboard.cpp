#include "nodes/sensors/keyboard.hpp"

#include "engine/spelling.hpp"

namespace x3flow {
namespace {

using Entry = std::pair<std::string_view, std::string_view>;

/// In the order of their codes, from 1.
constexpr std::array<std::string_view, 20> actionKeys{
    "F1",  "F2",  "F3",   "F4",  "F5",     "F6",       "F7", "F8",   "F9",   "F10",
    "F11", "F12", "Home", "End", "PageUp", "PageDown", "Up", "Down", "Left", "Right"};
constexpr std::array<Entry, 3> modifierFields{
    {{"Shift", "shiftKey"}, {"Control", "controlKey"}, {"Alt", "altKey"}}};
constexpr std::array<Entry, 5> namedCharacters{
    {{"Space", " "}, {"Enter", "\n"}, {"Backspace", "\b"}, {"Tab", "\t"}, {"Escape", "\x1B"}}};

std::string_view lookUp(List<Entry> table, std::string_view name) {
  const auto found =
      std::find_if(table.begin(), table.end(), [&](const Entry& it) { return it.first == name; });
  return found == table.end() ? "" : found->second;
}

/// Empty for a key that types nothing.
std::string_view characterOf(std::string_view name) {
  return std::count_if(name.begin(), name.end(), startsCharacter) == 1 ? name : lookUp(namedCharacters, name);
}

/// 0 for any other key.
std::int32_t actionCodeOf(std::string_view name) {
  const auto* found = std::find(actionKeys.begin(), actionKeys.end(), name);
  return found == actionKeys.end() ? 0 : static_cast<std::int32_t>(found - actionKeys.begin() + 1);
}

}  // namespace

void Keyboard::check(const Key& key) {
  if (!characterOf(key.name).empty() || actionCodeOf(key.name) != 0 ||
      !lookUp(modifierFields, key.name).empty())
    return;
  Spelling spelling(key.name);
  for (const std::string_view name : actionKeys) spelling.consider(name);
  for (const Entry& entry : modifierFields) spelling.consider(entry.first);
  for (const Entry& entry : namedCharacters) spelling.consider(entry.first);
  throw Error(quote(key.name) + " is neither one character nor the name of a key" + spelling.hint());
}

void Keyboard::apply(Run& run, const Sensors& sensors, const Key& key) {
  const std::string_view character = characterOf(key.name);
  for (const NodeId sensor : sensors.keyed) {
    if (!run.fields.get<bool>(sensor, "enabled")) continue;
    if (senseOf(run.graph(), sensor) == Sense::string) {
      if (key.isDown && !character.empty()) type(run, sensor, character);
      continue;
    }
    run.emit(sensor, "isActive", key.isDown);
    if (!character.empty()) {
      run.emit(sensor, key.isDown ? "keyPress" : "keyRelease", std::string(character));
    } else if (const std::int32_t code = actionCodeOf(key.name); code != 0) {
      run.emit(sensor, key.isDown ? "actionKeyPress" : "actionKeyRelease", code);
    } else {
      run.emit(sensor, lookUp(modifierFields, key.name), key.isDown);
    }
  }
}

void Keyboard::type(Run& run, NodeId sensor, std::string_view character) {
  const auto active = texts.find(sensor);
  if (character == "\n" || character == "\r") {
    run.emit(sensor, "finalText", active == texts.end() ? std::string() : active->second);
    if (texts.erase(sensor) != 0) run.emit(sensor, "isActive", false);
  } else if (character == "\b") {
    if (active == texts.end() || active->second.empty() || !run.fields.get<bool>(sensor, "deletionAllowed"))
      return;
    std::string& text = active->second;
    text.erase(std::find_if(text.rbegin(), text.rend() - 1, startsCharacter).base() - 1, text.end());
    run.emit(sensor, "enteredText", text);
  } else if (character != "\x1B") {
    if (active == texts.end()) run.emit(sensor, "isActive", true);
    run.emit(sensor, "enteredText", texts[sensor].append(character));
  }
}

void Keyboard::giveFocus(Run& run, const Sensors& sensors) {
  if (sensors.keyed.size() < 2) return;
  const auto isOn = [&](NodeId sensor) { return run.fields.get<bool>(sensor, "enabled"); };
  const auto focused = std::find_if(sensors.keyed.rbegin(), sensors.keyed.rend(), [&](NodeId sensor) {
    return run.hasSent(sensor, "enabled") && isOn(sensor);
  });
  if (focused == sensors.keyed.rend()) return;
  for (const NodeId sensor : sensors.keyed) {
    if (sensor != *focused && isOn(sensor)) run.emit(sensor, "enabled", false);
  }
}

}  // namespace x3flow
