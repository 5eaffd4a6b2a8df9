// A test report as text, and as JUnit XML.
#include <x3flow/testing.hpp>

#include <fmt/core.h>
#include <boost/locale/encoding_utf.hpp>
#include <pugixml.hpp>

#include <sstream>

namespace x3flow {
namespace {

std::string failuresOf(const TestResult& result, std::string_view indent) {
  constexpr std::size_t mostShown = 10;
  std::string text;
  for (const TestFailure& failure :
       List<TestFailure>(result.failures).first(std::min(result.failures.size(), mostShown))) {
    text += printable(fmt::format("{}{}: {}", indent, toString(failure.location), failure.message)) + '\n';
    text += toString(failure.explanation, std::string(indent) + "  ");
  }
  if (result.failures.size() > mostShown)
    text += fmt::format("{}and {} more\n", indent, result.failures.size() - mostShown);
  return text;
}

struct Counts {
  explicit Counts(const TestReport& report) {
    for (const TestResult& result : report.results) {
      ++(result.error ? errors : result.passed() ? passed : failed);
      seconds += result.seconds;
    }
  }

  std::size_t passed = 0, failed = 0, errors = 0;
  double seconds = 0;
};

/// XML cannot hold bytes that are not UTF-8, or U+FFFE and U+FFFF, however they are escaped.
std::string forXml(const std::string& text) {
  std::u32string letters = boost::locale::conv::utf_to_utf<char32_t>(text);
  std::erase_if(letters, [](char32_t c) { return c == 0xFFFE || c == 0xFFFF; });
  return boost::locale::conv::utf_to_utf<char>(letters);
}

}  // namespace

bool TestReport::passed() const {
  return std::all_of(results.begin(), results.end(), [](const TestResult& it) { return it.passed(); });
}

std::string toString(const TestReport& report) {
  std::string text;
  for (const TestResult& result : report.results) {
    if (!result.passed())
      text += printable((result.error ? "ERROR " : "FAIL ") + result.path.string()) + '\n' +
              failuresOf(result, "  ");
    if (!result.tracedEvents) continue;
    text += printable(fmt::format("wrote {} events to {}", *result.tracedEvents,
                                  std::filesystem::path(result.path).replace_extension(".trace").string())) +
            '\n';
  }
  for (const UnfiredRoute& route : report.unfiredRoutes) {
    text += printable(fmt::format("{}: no test fired ROUTE {}", toString(route.location), route.text)) + '\n';
  }
  if (report.routeCount > 0)
    text += fmt::format("{} of {} ROUTEs fired\n", report.routeCount - report.unfiredRoutes.size(),
                        report.routeCount);
  const Counts counts(report);
  return text + fmt::format("{} passed, {} failed{}\n", counts.passed, counts.failed,
                            counts.errors > 0 ? fmt::format(", {} could not be run", counts.errors) : "");
}

std::string toJunit(const TestReport& report) {
  const auto set = [](pugi::xml_node node, const char* name, const std::string& text) {
    node.append_attribute(name) = forXml(printable(text)).c_str();
  };
  const auto setTime = [&](pugi::xml_node node, double seconds) {
    set(node, "time", fmt::format("{:.3f}", seconds));
  };
  const Counts counts(report);
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  for (const pugi::xml_node node : {suite.parent(), suite}) {
    set(node, "name", "x3flow");
    set(node, "tests", std::to_string(report.results.size()));
    set(node, "failures", std::to_string(counts.failed));
    set(node, "errors", std::to_string(counts.errors));
    setTime(node, counts.seconds);
  }
  for (const TestResult& result : report.results) {
    pugi::xml_node test = suite.append_child("testcase");
    set(test, "name", result.path.stem().string());
    set(test, "classname", result.path.has_parent_path() ? result.path.parent_path().string() : ".");
    set(test, "file", result.path.string());
    setTime(test, result.seconds);
    if (result.passed()) continue;
    pugi::xml_node fault = test.append_child(result.error ? "error" : "failure");
    set(fault, "message", result.error ? result.error->message : result.failures.front().message);
    fault.text() = forXml(result.error ? toString(*result.error) : failuresOf(result, "")).c_str();
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace x3flow
