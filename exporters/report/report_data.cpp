#include "engine/world_state.hpp"
#include "exporters/report/cascades.hpp"
#include "exporters/report/motion.hpp"

namespace x3flow {
namespace page {
namespace {

/// Of each kind of finding, of failures and of expectations.
constexpr std::size_t mostListed = 500;

template <class Item>
List<Item> firstFew(const std::vector<Item>& all, std::string_view what, Notes& notes) {
  if (all.size() > mostListed)
    notes.push_back(fmt::format("The page has the first {} of {} {}.", mostListed, all.size(), what));
  return List<Item>(all).first(std::min(all.size(), mostListed));
}

std::string findingJson(const Finding* finding) {
  return fmt::format(R"({{"location":{},"message":{},"fix":{}}})", shortly(finding->location),
                     stringOf(finding->message), stringOf(finding->fix));
}

/// By kind and with the faults first, so that thousands of one kind hide no other.
std::string findingsJson(const std::vector<Finding>& findings) {
  std::map<std::pair<bool, Problem>, std::vector<const Finding*>> kinds;
  for (const Finding& finding : findings) kinds[{!finding.isFault, finding.problem}].push_back(&finding);
  return arrayOf(kinds, [](const auto& kind) {
    const List<const Finding*> all = kind.second;
    return fmt::format(R"({{"kind":"{}","isFault":{},"count":{},"first":{}}})", nameOf(all[0]->problem),
                       all[0]->isFault, all.size(),
                       arrayOf(all.first(std::min(all.size(), mostListed)), findingJson));
  });
}

std::string failureJson(const TestFailure& failure) {
  std::string explanation;
  appendJson(explanation, toString(failure.explanation, ""));
  return fmt::format(R"({{"location":{},"message":{},"explanation":{}}})", shortly(failure.location),
                     stringOf(failure.message), explanation);
}

std::string mismatchJson(const Mismatch& mismatch, const Lane& lane, const Scene& scene, Notes& notes) {
  const Series empty(scene.program()->graph.info(lane.ref).type, Lanes::mostValuesInLane, mismatch.element);
  Series traced = empty;
  for (const ExpectedValue& event : mismatch.traced) traced.add(event.first, event.value, scene);
  if (traced.isThinned())
    notes.emplace_back("The trace's curve keeps only the extremes of every few frames.");
  return fmt::format(
      R"({{"frame":{},"traced":{},"expectations":{}}})", mismatch.frame, traced.json(),
      arrayOf(firstFew(mismatch.expectations, "expectations", notes), [&](const ExpectedValue& it) {
        Series value = empty;
        value.add(it.first, it.value, scene);
        return fmt::format(R"({{"first":{},"last":{},"value":{}}})", it.first, it.last, value.json());
      }));
}

std::string testJson(const FailedTest& test, List<Lane> lanes, const Scene& scene, Notes& notes) {
  const bool hasLane = test.mismatch && !lanes.empty() && lanes.front().field == test.mismatch->field;
  return fmt::format(R"({{"file":{},"failures":{},"mismatch":{}}})", stringOf(test.result.path.string()),
                     arrayOf(firstFew(test.result.failures, "failures", notes), failureJson),
                     hasLane ? mismatchJson(*test.mismatch, lanes.front(), scene, notes) : "null");
}

}  // namespace
}  // namespace page

std::string reportData(Playback& playback, const ReportOptions& options) {
  using namespace page;
  World& world = playback.world;
  double steps = 0;
  const auto countStep = [&] {
    if (options.onProgress) options.onProgress(++steps / (2 * (static_cast<double>(options.lastFrame) + 1)));
  };
  const Survey survey(playback, options.lastFrame, countStep);
  const Scene& scene = survey.scene;
  const Wiring wiring(*scene.program());
  Notes notes;
  if (survey.hasSceneChanged)
    notes.emplace_back(
        "Inlines change during the run; the graph, fields and findings are those of the scene at its "
        "largest.");

  Lanes lanes(world, wiring, survey, options, notes);
  playback.rewind();
  Motion motion(world, options.lastFrame);
  lanes.start();
  for (Frame frame = 0; frame <= options.lastFrame; ++frame) {
    playback.step();
    lanes.record(frame);
    motion.record(frame);
    countStep();
  }
  lanes.finish();

  const std::vector<Finding> findings = check(scene, {WorldState::of(world).options.origin});
  std::string json =
      fmt::format(R"({{"scene":{},"fps":{},"lastFrame":{},)", page::stringOf(wiring.graph.sources.name(0)),
                  playback.fps(), options.lastFrame);
  json += cascadesJson(wiring, survey, lanes.all(), notes);
  json += R"(,"motion":)" + motion.json(notes);
  json += R"(,"findings":)" + findingsJson(findings);
  json +=
      R"(,"test":)" + (options.test != nullptr ? testJson(*options.test, lanes.all(), scene, notes) : "null");
  return json + R"(,"notes":)" + arrayOf(notes, page::stringOf) + '}';
}

}  // namespace x3flow
