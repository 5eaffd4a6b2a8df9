// Runs each folder of small-cases/ through the command. Its README explains expected.json.
#include "tests/support/support.hpp"

#include <simdjson.h>

#include <cmath>
#include <regex>
#include <sstream>

namespace x3flow::test {
namespace {

namespace fs = std::filesystem;
using Json = simdjson::dom::element;

bool isClose(Json got, Json wanted, double tolerance) {
  if (wanted.is_number()) return got.is_number() && std::abs(double(got) - double(wanted)) <= tolerance;
  if (!wanted.is_array() || !got.is_array()) return simdjson::minify(got) == simdjson::minify(wanted);
  const simdjson::dom::array gotItems = got;
  const simdjson::dom::array wantedItems = wanted;
  auto item = gotItems.begin();
  if (gotItems.size() != wantedItems.size()) return false;
  for (const Json wantedItem : wantedItems) {
    if (!isClose(*item, wantedItem, tolerance)) return false;
    ++item;
  }
  return true;
}

std::vector<std::string> linesOf(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

class SmallCase {
 public:
  explicit SmallCase(const fs::path& folder)
      : expected_(parser_.parse(readFile(folder / "expected.json")).value()),
        scene_(folder / std::string_view(expected_["file"])),
        tolerance_(expected_["tolerance"]) {}

  void check() {
    const Outcome outcome = run({"--until", "0"});
    CHECK(outcome.status == (gives("status") ? std::int64_t(expected_["status"]) : 0));
    if (gives("diagnostic")) checkDiagnostic(expected_["diagnostic"], outcome.err);
    if (outcome.status != 0) return;
    for (const auto& [time, fields] : members("at")) {
      for (const auto [field, value] : simdjson::dom::object(fields))
        checkValue(std::string(time), std::string(field), value);
    }
    for (const auto& [field, events] : members("sends")) checkEvents(std::string(field), events);
  }

 private:
  [[nodiscard]] bool gives(std::string_view key) const { return expected_[key].error() == simdjson::SUCCESS; }
  [[nodiscard]] std::vector<std::pair<std::string_view, Json>> members(std::string_view key) const {
    std::vector<std::pair<std::string_view, Json>> all;
    if (!gives(key)) return all;
    for (const auto member : simdjson::dom::object(expected_[key]))
      all.emplace_back(member.key, member.value);
    return all;
  }

  [[nodiscard]] Outcome run(std::vector<std::string> options) const {
    options.insert(options.begin(),
                   {"run", scene_, "--format", "jsonl", "--fps", simdjson::minify(expected_["fps"])});
    if (const fs::path events = fs::path(scene_).replace_extension(".events"); fs::exists(events)) {
      options.insert(options.end(), {"--events", events});
    }
    if (gives("options")) {
      for (const Json option : expected_["options"]) options.emplace_back(std::string_view(option));
    }
    return command(options);
  }

  void checkValue(const std::string& time, const std::string& field, Json wanted) const {
    const std::string line = run({"--at", time, "--watch", field}).out;
    INFO(line);
    simdjson::dom::parser parser;
    CHECK(isClose(simdjson::dom::object(parser.parse(line)["values"]).begin().value(), wanted, tolerance_));
  }

  void checkEvents(const std::string& field, Json wanted) const {
    const double since = gives("since") ? double(expected_["since"]) : 0;
    simdjson::dom::parser parser;
    std::string events;
    for (const std::string& line :
         linesOf(run({"--until", simdjson::minify(expected_["until"]), "--watch", field}).out)) {
      const Json event = parser.parse(line);
      if (double(event["t"]) < since) continue;
      events += (events.empty() ? "[" : ",[") + simdjson::minify(event["t"]) + ',' +
                simdjson::minify(event["value"]) + ']';
    }
    INFO(field, ": ", events);
    CHECK(isClose(parser.parse('[' + events + ']'), wanted, tolerance_));
  }

  void checkDiagnostic(Json wanted, const std::string& said) const {
    const std::string_view near = wanted["near"];
    std::string lineNumber = "\\d+";
    const std::vector<std::string> source = linesOf(readFile(scene_));
    for (std::size_t i = 0; i < source.size() && !near.empty(); ++i) {
      if (source[i].find(near) != std::string::npos) lineNumber = std::to_string(i + 1);
    }
    const std::string message =
        ": " + std::string(wanted["severity"]) + ": .*(" + std::string(wanted["says"]) + ')';
    const auto count = [lines = linesOf(said)](const std::regex& pattern) {
      return std::count_if(lines.begin(), lines.end(),
                           [&](const std::string& line) { return std::regex_search(line, pattern); });
    };
    INFO(said);
    CHECK(count(std::regex(message)) == 1);
    CHECK(count(std::regex(':' + lineNumber + ":\\d+" + message)) == 1);
  }

  simdjson::dom::parser parser_;
  Json expected_;
  std::string scene_;
  double tolerance_;
};

TEST_CASE("the small cases give their expected values, events and diagnostics") {
  int cases = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(X3FLOW_SOURCE "/tests/small-cases")) {
    if (!entry.is_directory()) continue;
    INFO(entry.path().filename().string());
    SmallCase(entry.path()).check();
    ++cases;
  }
  CHECK(cases >= 34);
}

}  // namespace
}  // namespace x3flow::test
