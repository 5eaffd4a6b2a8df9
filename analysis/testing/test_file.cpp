#include "analysis/testing/test_file.hpp"

#include "analysis/wiring.hpp"
#include "engine/field_names.hpp"
#include "engine/spelling.hpp"
#include "engine/world_state.hpp"
#include "parsers/lines.hpp"

#include <x3flow/load.hpp>

#include <fmt/core.h>

#include <set>

namespace x3flow {
namespace {

constexpr double defaultSnapshotSeconds = 10;

[[noreturn]] void throwUnknownLine(const std::string& word) {
  Spelling spelling(word);
  for (const char* known : {"allow", "fps", "origin", "scene", "snapshot", "stub", "until"})
    spelling.consider(known);
  const std::string hint = spelling.hint();
  throw Error("a line starts with a time or a keyword, not with " + quote(word) + hint);
}

std::optional<double> readTolerance(Line& line) {
  if (!line.take("within")) return std::nullopt;
  const std::size_t at = line.in.offset();
  const auto within = line.get<double>();
  if (within < 0) throw SyntaxError(at, "a tolerance cannot be negative");
  return within;
}

class BodyReader {
 public:
  BodyReader(TestBody& body, const TestHeading& heading, Playback& playback)
      : body_(body),
        heading_(heading),
        playback_(playback),
        world_(playback.world),
        graph_(world_.scene().program()->graph) {}

  void read(Line& line) {
    if (line.take("stub")) return readStubs(line);
    if (line.take("snapshot")) return readSnapshot(line);
    if (line.startsWithWord()) return;
    const Span when = line.span();
    if (line.take("expect")) return readExpectation(line, when);
    requireInTime({when.from, when.from}, "played");
    playback_.timeline.add(line, when, world_);
  }

 private:
  /// A Script's input counts too, if it is named in full.
  std::vector<AnyField> observable(const std::string& pattern) {
    const bool isOne = pattern.find('*') == std::string::npos && pattern.find('.') != std::string::npos;
    return isOne && isObservable(graph_, findField(graph_, pattern)) ? std::vector{world_.field(pattern)}
                                                                     : world_.fields(pattern);
  }

  void requireInTime(const Span& when, std::string_view fate) const {
    if (heading_.until && !hasReached(*heading_.until, when.to)) {
      throw SyntaxError(0,
                        fmt::format("this is never {}, since the test runs until {}", fate, *heading_.until));
    }
  }

  void readStubs(Line& line) {
    do {
      const std::string pattern = line.name("a Script's name");
      if (pattern == "*") {
        body_.stubsAll = true;
        continue;
      }
      std::vector<NodeId> nodes = matchNodes(graph_, pattern);
      std::erase_if(nodes, [&](NodeId node) {
        const NodeType& type = graph_.typeOf(node);
        return !isScript(type) && !type.isPrototype && !isStandard(type, "Inline");
      });
      if (nodes.empty())
        throw Error(quote(pattern) + " is no Script, nor a PROTO instance or Inline that could hold one");
      body_.stubs.insert(body_.stubs.end(), nodes.begin(), nodes.end());
    } while (!line.in.atEnd());
  }

  void readSnapshot(Line& line) {
    if (body_.snapshotLine == 0) body_.snapshotLine = line.number();
    std::vector<AnyField> fields;
    std::optional<double> within;
    while (!line.in.atEnd() && !(within = readTolerance(line))) {
      const std::vector<AnyField> matched = observable(line.name("Node.field"));
      fields.insert(fields.end(), matched.begin(), matched.end());
    }
    line.expectEnd();
    if (fields.empty() && !graph_.reloader && graph_.routes.empty() && observedFields(graph_).empty())
      throw Error("the scene has no ROUTEs, so `snapshot` needs the names of fields");
    if (fields.empty()) body_.tracesAll.emplace(within);
    for (const AnyField field : fields) body_.traced.push_back({field, within});
  }

  void readExpectation(Line& line, const Span& when) {
    using Kind = Expectation::Kind;
    Expectation expectation{line.take("no")      ? Kind::noEvent
                            : line.take("event") ? Kind::someEvent
                                                 : Kind::value,
                            line.number(), playback_.frameAt(when.from)};
    expectation.last = std::max(expectation.first, playback_.frameBy(when.to));
    requireInTime(when, "checked");
    const std::string name = line.name("Node.field");
    if (expectation.kind != Kind::noEvent) world_.field(name);
    const std::vector<AnyField> fields =
        expectation.kind == Kind::value ? world_.fields(name) : observable(name);
    if (expectation.kind == Kind::value || (expectation.kind == Kind::someEvent && !line.in.atEnd())) {
      expectation.value = line.value(world_.type(fields.front()), world_);
      expectation.isNow = !expectation.value;
      expectation.within = readTolerance(line);
    }
    line.expectEnd();
    for (const AnyField field : fields) body_.expectations.emplace_back(expectation).field = field;
  }

  TestBody& body_;
  const TestHeading& heading_;
  Playback& playback_;
  World& world_;
  const SceneGraph& graph_;
};

}  // namespace

TestHeading::TestHeading(const std::filesystem::path& path)
    : file(path.string()), text(Text::read(path, LoadOptions().maxFileSize)) {
  std::set<std::string> given;
  Line::forEach(text.view(), file, [&](Line& line) {
    if (!line.startsWithWord() || line.take("stub") || line.take("snapshot")) return;
    const std::string keyword = line.name("a time or a keyword");
    if (keyword != "allow" && !given.insert(keyword).second)
      throw Error("a test takes one `" + keyword + "` line");
    if (keyword == "scene") {
      std::string name = line.path();
      std::replace(name.begin(), name.end(), '\\', '/');
      scene = path.parent_path() / name;
      sceneAt = line.location();
    } else if (keyword == "fps") {
      fps = line.get<double>();
      if (fps < 1e-9 || fps > 1e9) throw Error("the frame rate must be from 1e-9 to 1e9");
    } else if (keyword == "until") {
      until = line.get<double>();
      if (until < 0) throw Error("a time counts from the load, so it cannot be negative");
    } else if (keyword == "origin") {
      origin = line.get<double>();
    } else if (keyword == "allow") {
      const Problem problem = problemNamed(line.name("the name of a warning"));
      allowances.push_back({problem, line.in.atEnd() ? "" : line.path()});
    } else {
      throwUnknownLine(keyword);
    }
    line.expectEnd();
  });
  if (scene.empty())
    throw LoadError({file, 1, 1}, "a test needs a line that names its scene, such as `scene door.x3dv`");
}

bool TestHeading::allows(const Diagnostic& warning) const {
  return std::any_of(allowances.begin(), allowances.end(), [&](const Allowance& it) {
    return it.problem == warning.problem && warning.message.find(it.text) != std::string::npos;
  });
}

TestBody::TestBody(const TestHeading& heading, Playback& playback) {
  playback.timeline = Timeline(heading.fps, heading.file);
  BodyReader reader(*this, heading, playback);
  Line::forEach(heading.text.view(), heading.file, [&](Line& line) { reader.read(line); });
  if (expectations.empty() && snapshotLine == 0) {
    throw LoadError({heading.file, 1, 1}, "this test expects nothing; add an `expect` or a `snapshot` line");
  }
  std::stable_sort(expectations.begin(), expectations.end(),
                   [](const Expectation& a, const Expectation& b) { return a.first < b.first; });
  lastFrame = heading.until ? playback.frameBy(*heading.until)
                            : playback.frameAt(std::max(playback.timeline.end(),
                                                        snapshotLine != 0 ? defaultSnapshotSeconds : 0));
  for (const Expectation& expectation : expectations) lastFrame = std::max(lastFrame, expectation.last);
}

}  // namespace x3flow
