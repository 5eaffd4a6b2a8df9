#include "analysis/check/findings.hpp"

#include <x3flow/text.hpp>

#include <fmt/format.h>

namespace x3flow {
namespace {

std::string_view fixFor(Problem problem) {
  switch (problem) {
    case Problem::unknownNode: return "correct the type's name, or declare it with PROTO or EXTERNPROTO";
    case Problem::unknownField:
      return "correct or remove the field; `x3flow nodes TYPE` lists a type's fields";
    case Problem::unknownName: return "correct the name, or give it to a node with DEF before it is used";
    case Problem::brokenRoute:
      return "join an output to an input of the same type; `x3flow nodes TYPE` lists both";
    case Problem::missingFile: return "correct the URL, or add one that names a local file";
    case Problem::illegalValue: return "write a value of the field's type";
    case Problem::valueOnEvent: return "remove the value";
    case Problem::outOfRange: return "write a value within the range";
    case Problem::keyMismatch: return "write the keys in ascending order, with as many values for each";
    case Problem::reusedName: return "rename one of the nodes";
    case Problem::unsharedSkin: return "DEF the Coordinate in skinCoord, and USE it as the geometry's coord";
    default: return "play its outputs from an events or test file, or from the host";
  }
}

Finding findingOf(const Diagnostic& warning) {
  Finding finding{warning.problem, warning.problem != Problem::noBehaviour, warning.location, warning.message,
                  std::string(fixFor(warning.problem))};
  if (const std::size_t hint = finding.message.rfind("; did you mean "); hint != std::string::npos) {
    finding.fix = finding.message.substr(hint + 2);
    finding.message.resize(hint);
  }
  return finding;
}

}  // namespace

void Findings::add(Problem problem, bool isFault, Place place, std::string message, std::string fix) {
  if (said_.emplace(problem, place.file, place.offset).second)
    all.push_back({problem, isFault, graph.sources.locate(place), std::move(message), std::move(fix)});
}

std::string listed(const std::vector<std::string>& names, std::size_t total) {
  constexpr std::size_t most = 4;
  const List<std::string> shown = List<std::string>(names).first(std::min(names.size(), most));
  if (total > shown.size())
    return fmt::format("{} and {} more", fmt::join(shown, ", "), total - shown.size());
  return shown.size() < 2
             ? fmt::format("{}", fmt::join(shown, ""))
             : fmt::format("{} and {}", fmt::join(shown.first(shown.size() - 1), ", "), shown.back());
}

std::vector<Finding> check(const Scene& scene, const CheckOptions& options) {
  const Wiring wiring(*scene.program());
  Findings findings(wiring);
  for (const Diagnostic& warning : scene.warnings()) {
    // findScripts says more of those.
    if (warning.problem != Problem::noBehaviour || !warning.message.starts_with("Script"))
      findings.all.push_back(findingOf(warning));
  }
  findLooseEnds(findings, options);
  findRaces(findings);
  findCycles(findings);
  findScripts(findings);
  findSkinFaults(findings);
  const auto key = [&](const Finding& it) {
    return std::tuple<bool, bool, const std::string&, unsigned, unsigned>(
        !it.isFault, it.location.file != wiring.graph.sources.name(0), it.location.file, it.location.line,
        it.location.column);
  };
  std::stable_sort(findings.all.begin(), findings.all.end(),
                   [&](const Finding& a, const Finding& b) { return key(a) < key(b); });
  return std::move(findings.all);
}

std::string toString(const Finding& finding) {
  return printable(fmt::format("{}: {}: {} [{}]", toString(finding.location),
                               finding.isFault ? "warning" : "note", finding.message,
                               nameOf(finding.problem))) +
         "\n  fix: " + printable(finding.fix);
}

std::string toJson(const Finding& finding) {
  std::string text = "{\"file\":";
  appendJson(text, finding.location.file);
  text +=
      fmt::format(R"(,"line":{},"column":{},"severity":"{}","kind":"{}","message":)", finding.location.line,
                  finding.location.column, finding.isFault ? "fault" : "note", nameOf(finding.problem));
  appendJson(text, finding.message);
  appendJson(text.append(",\"fix\":"), finding.fix);
  return text + '}';
}

}  // namespace x3flow
