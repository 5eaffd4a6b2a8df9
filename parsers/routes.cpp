#include "parsers/routes.hpp"

#include "engine/spelling.hpp"

#include <fmt/core.h>

namespace x3flow {
namespace {

std::string whyNoEnd(const FoundEnd& end, std::string_view ability, bool suggest) {
  if (const auto other = end.type->findAny(end.field)) {
    const FieldInfo& field = end.type->fields[*other];
    return fmt::format("{}.{} is {}, so it {} no events", end.nodeName, field.name,
                       field.derivation != nullptr ? "derived" : nameOf(field.access), ability);
  }
  return fmt::format("{} ({}) has no field {}{}", end.nodeName, end.type->name, quote(end.field),
                     suggest ? end.type->hint(end.field) : "");
}

/// Names the one other field of `end` that would fit, if there is just one.
std::string onlyFit(const FoundEnd& end, FieldType wanted, bool (*fits)(Access)) {
  std::string hint;
  for (const FieldInfo& field : end.type->fields) {
    if (field.type != wanted || !fits(field.access) || field.derivation != nullptr ||
        field.name == "metadata")
      continue;
    if (!hint.empty()) return "";
    hint = fmt::format("; did you mean {}.{}?", end.nodeName, field.name);
  }
  return hint;
}

}  // namespace

std::optional<Route> makeRoute(const FoundEnd& from, const FoundEnd& to, Place place, Sources& sources) {
  const std::optional<FieldIndex> output = from.type->findOutput(from.field);
  const std::optional<FieldIndex> input = to.type->findInput(to.field);
  if (!output || !input) {
    const bool suggest = sources.worthSuggesting();
    sources.warn(
        Problem::brokenRoute, place,
        fmt::format("ROUTE from {}.{} to {}.{}: {}", from.nodeName, from.field, to.nodeName, to.field,
                    output ? whyNoEnd(to, "takes", suggest) : whyNoEnd(from, "sends", suggest)));
    return std::nullopt;
  }
  const FieldType sent = from.type->fields[*output].type;
  const FieldType taken = to.type->fields[*input].type;
  if (sent == taken) return Route{{from.node, *output}, {to.node, *input}, place};
  const std::string hint = onlyFit(from, taken, sends);
  sources.warn(Problem::brokenRoute, place,
               fmt::format("ROUTE from {}.{} ({}) to {}.{} ({}): types differ{}", from.nodeName, from.field,
                           nameOf(sent), to.nodeName, to.field, nameOf(taken),
                           hint.empty() ? onlyFit(to, sent, receives) : hint));
  return std::nullopt;
}

void dropRepeatedRoutes(std::vector<Route>& routes) {
  std::vector<std::tuple<std::uint64_t, std::uint64_t, std::size_t>> sorted;
  sorted.reserve(routes.size());
  for (const Route& route : routes) sorted.emplace_back(route.to.key(), route.from.key(), sorted.size());
  std::stable_sort(sorted.begin(), sorted.end());
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    const auto& [to, from, position] = sorted[i];
    if (to == std::get<0>(sorted[i - 1]) && from == std::get<1>(sorted[i - 1])) routes[position].from = {};
  }
  std::erase_if(routes, [](const Route& route) { return route.from.node == NodeId::null; });
}

}  // namespace x3flow
