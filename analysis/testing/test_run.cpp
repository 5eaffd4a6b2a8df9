#include "analysis/testing/test_run.hpp"

#include "analysis/comparison.hpp"
#include "analysis/testing/script_guard.hpp"
#include "analysis/testing/trace_reader.hpp"
#include "engine/world_state.hpp"

#include <x3flow/text.hpp>

#include <fmt/core.h>

namespace x3flow {
namespace {

namespace fs = std::filesystem;

/// Each explanation replays the test.
constexpr std::size_t mostExplained = 3;

/// Whether the scene runs without something that its author wrote.
bool losesSomething(Problem problem) {
  return (problem >= Problem::unknownNode && problem <= Problem::illegalValue) ||
         problem == Problem::overflow;
}

class TestRun {
 public:
  TestRun(const TestHeading& heading, const Scene& scene, const TestOptions& options, TestResult& result)
      : heading_(heading),
        options_(options),
        result_(result),
        playback_(scene, heading.fps, {.origin = heading.origin ? heading.origin : options.origin}),
        world_(playback_.world),
        body_(heading, playback_),

        guard_(body_, scene.program()->graph),
        tracePath_(fs::path(heading.file).replace_extension(".trace")) {
    for (const Expectation& expectation : body_.expectations) {
      if (expectation.kind != Expectation::Kind::value) WorldState::of(world_).watch(expectation.field);
    }
    columns_.choose(world_, body_);
  }

  void run(Coverage* coverage) {
    failOn(world_.scene().warnings());
    openTrace();
    WorldState& state = WorldState::of(world_);
    while (playback_.frames() <= body_.lastFrame) {
      if (coverage != nullptr && !state.run->cascade.state().reloads.empty()) coverage->add(*state.run);
      if (state.carryOutReloads()) columns_.choose(world_, body_);
      playback_.step();
      for (const FieldRef field : guard_.reached(*state.run)) failOnScript(field);
      checkExpectations();
      if (writer_) writer_->addFrame(world_);
      if (reader_ && !differs_)
        mendingMalformedTrace([&] { compareTrace(reader_->compareFrame(playback_)); });
    }
    if (coverage != nullptr) coverage->add(*state.run);
    failOn(world_.warnings());
    closeTrace();
    // While the columns are still those of the world's scene.
    if (mismatch_ && options_.onFailure) collectExpected(*mismatch_);
    for (const auto& [failure, field, time] : questions_)
      result_.failures[failure].explanation = explain(playback_, field, time);
    if (!result_.failures.empty() && options_.onFailure)
      options_.onFailure({result_, playback_, body_.lastFrame, std::move(mismatch_)});
  }

 private:
  struct Question {
    std::size_t failure;
    AnyField field;
    double time;
  };

  void fail(Location location, std::string message, std::optional<AnyField> field = {},
            std::size_t element = 0) {
    if (field && !mismatch_) mismatch_ = Mismatch{*field, playback_.frames() - 1, element};
    if (field && questions_.size() < mostExplained)
      questions_.push_back({result_.failures.size(), *field, world_.time()});
    result_.failures.push_back({std::move(location), std::move(message)});
  }

  void collectExpected(Mismatch& mismatch) {
    for (const Expectation& it : body_.expectations) {
      if (it.field != mismatch.field || !it.value) continue;
      // An event may come at any time of its span, and was missed at the end.
      mismatch.expectations.push_back(
          {it.kind == Expectation::Kind::value ? it.first : it.last, it.last, *it.value});
    }
    if (reader_ && !options_.update)
      mismatch.traced = TraceReader(tracePath_, columns_).readEventsOf(mismatch.field);
  }

  void failOn(const std::vector<Diagnostic>& warnings) {
    for (const Diagnostic& warning : warnings) {
      if (!losesSomething(warning.problem) || heading_.allows(warning)) continue;
      fail(warning.location,
           fmt::format("{} (`allow {}` accepts this)", warning.message, nameOf(warning.problem)));
    }
  }

  void failOnScript(FieldRef field) {
    WorldState& state = WorldState::of(world_);
    const SceneGraph& graph = state.graph();
    fail(graph.sources.lineOf(graph[field.node].place),
         fmt::format("{} at {:g} s: an event reached a Script, which a browser would run; add `stub {}`, and "
                     "play its outputs",
                     graph.pathOf(field), world_.time(), guard_.stubFor(graph, field.node)),
         state.handleOf(field));
  }

  void checkExpectations() {
    const std::uint64_t frame = playback_.frames() - 1;
    for (; next_ < body_.expectations.size() && body_.expectations[next_].first == frame; ++next_)
      open_.push_back(&body_.expectations[next_]);
    if (open_.empty()) return;
    events_.resize(WorldState::of(world_).handles.size());
    for (const Event& event : world_.events()) events_[event.field.index()] = &event.value;
    std::erase_if(open_, [&](const Expectation* it) { return isSettled(*it, frame == it->last); });
    for (const Event& event : world_.events()) events_[event.field.index()] = nullptr;
  }

  bool isSettled(const Expectation& expectation, bool isLastChance) {
    const Value* event = events_[expectation.field.index()];
    const std::optional<Value> wanted =
        expectation.isNow ? Value::of(world_.time(), FieldType::SFTime) : expectation.value;
    const auto failWith = [&](const std::string& message, std::size_t element = 0) {
      fail({heading_.file, expectation.line},
           fmt::format("{} at {:g} s: {}", world_.name(expectation.field), world_.time(), message),
           expectation.field, element);
      return true;
    };
    const auto show = [&](const Value& value) { return brief(value, world_.scene()); };
    switch (expectation.kind) {
      case Expectation::Kind::noEvent:
        return event == nullptr ? isLastChance : failWith("expected no event, got " + show(*event));
      case Expectation::Kind::someEvent:
        if (event != nullptr && (!wanted || agree(*wanted, *event, expectation.within))) return true;
        return isLastChance &&
               failWith(fmt::format("expected an event{}{}, got {}", wanted ? " of " + show(*wanted) : "",
                                    expectation.first == expectation.last
                                        ? ""
                                        : fmt::format(" since {:g} s", playback_.timeOf(expectation.first)),
                                    event != nullptr ? show(*event) : "none"));
      case Expectation::Kind::value: break;
    }
    const Value actual = world_.value(expectation.field);
    if (agree(*wanted, actual, expectation.within)) return isLastChance;
    return failWith(fmt::format("expected {}{}, got {}{}", show(*wanted),
                                expectation.within ? fmt::format(" within {}", *expectation.within) : "",
                                show(actual), whereListsDiffer(*wanted, actual, expectation.within)),
                    firstDifference(*wanted, actual, expectation.within));
  }

  void openTrace() {
    if (body_.snapshotLine == 0) return;
    if (options_.update) writer_.emplace(columns_, heading_.fps);
    std::error_code unknown;
    if (!fs::exists(tracePath_, unknown)) {
      if (!options_.update)
        fail({heading_.file, body_.snapshotLine}, tracePath_.string() + " is missing; --update writes it");
      return;
    }
    mendingMalformedTrace([&] { reader_.emplace(tracePath_, columns_); });
  }

  void compareTrace(std::optional<TraceReader::Difference> difference) {
    differs_ = difference.has_value();
    if (difference && !options_.update)
      fail(difference->location, printable(difference->message), difference->field, difference->element);
  }

  void closeTrace() {
    if (reader_ && !differs_) compareTrace(reader_->compareEnd());
    if (reader_ && !options_.update) reader_->readRest();
    // A trace that still holds is left alone, so that rounding makes no diff.
    if (!writer_ || !result_.failures.empty() || (reader_ && !differs_)) return;
    writer_->writeTo(tracePath_);
    result_.tracedEvents = writer_->eventCount();
  }

  /// With --update a trace may be anything, a merge conflict included, except the work of a later x3flow.
  template <class Action>
  void mendingMalformedTrace(Action&& action) {
    try {
      action();
    } catch (const LoadError&) {
      if (!options_.update) throw;
      TraceReader::refuseNewer(tracePath_);
      reader_.reset();
    }
  }

  const TestHeading& heading_;
  const TestOptions& options_;
  TestResult& result_;
  Playback playback_;
  World& world_;
  TestBody body_;
  TraceColumns columns_;
  ScriptGuard guard_;
  fs::path tracePath_;
  std::optional<TraceWriter> writer_;
  std::optional<TraceReader> reader_;
  bool differs_ = false;

  std::size_t next_ = 0;
  std::vector<const Expectation*> open_;
  /// By AnyField::index: this frame's.
  std::vector<const Value*> events_;
  std::vector<Question> questions_;
  std::optional<Mismatch> mismatch_;
};

}  // namespace

void runTest(const TestHeading& heading, const Scene& scene, const TestOptions& options, Coverage* coverage,
             TestResult& result) {
  TestRun(heading, scene, options, result).run(coverage);
}

}  // namespace x3flow
