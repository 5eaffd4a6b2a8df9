#include "exporters/x3d/additions.hpp"

namespace x3flow::x3d {

// Behaviours after an endless one never play.
void Additions::holdFrame(std::vector<Item*>& behaviours, std::int32_t frame, Place place) {
  Item& hold = instantiate_("AnimationBehaviour", place);
  hold.settings = {{"beginningFrame", Value::of(frame)}, {"endingFrame", Value::of(frame)}};
  behaviours.insert(behaviours.begin(), &hold);
}

void Additions::sendAtLoad(bool value, Item& to, std::string input) {
  if (atLoad_ == nullptr) atLoad_ = &addRoot("AtLoad", to.place);
  block_.routes.push_back(
      {atLoad_, value ? "true_changed" : "false_changed", &to, std::move(input), to.place});
}

// A disabled timer has the same field, and only stores its events and sends them on.
void Additions::detach(Item& timer, const std::string& field) {
  const auto link = std::find_if(timer.links.begin(), timer.links.end(),
                                 [&](const Link& it) { return it.givesValue && it.inner == field; });
  if (link == timer.links.end()) return;
  Item& relay = outline_.add(block_, *timer.type, timer.place);
  if (field != "enabled") relay.settings.push_back({"enabled", Value::of(false)});
  relay.links.push_back(*link);
  timer.links.erase(link);
  block_.roots.push_back(&relay);
  block_.routes.push_back({&relay, field, &timer, field, timer.place});
  block_.routes.push_back({&timer, field, &relay, field, timer.place});
}

// The ROUTE to the receiver keeps its place, since fan-in follows that.
void Additions::closeAtLoad(std::size_t route, FieldType type) {
  const RouteStatement open = block_.routes[route];
  Item& gate = addRoot(type == FieldType::SFBool ? "BooleanAfterLoad" : "TimeAfterLoad", open.place);
  block_.routes[route] = {&gate, "value_changed", open.to, open.input, open.place};
  block_.routes.push_back({open.from, open.output, &gate, "set_value", open.place});
}

Item& Additions::addRoot(std::string_view prototype, Place place) {
  return *block_.roots.emplace_back(&instantiate_(prototype, place));
}

}  // namespace x3flow::x3d
