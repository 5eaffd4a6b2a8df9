// Inline (9.4.2) and LoadSensor (9.4.3). Files load between two frames, so no load is ever seen under way.
#include <x3flow/detail/reactions.hpp>
#include "nodes/standard.hpp"

namespace x3flow {
namespace {

struct Inline {
  InOut<bool> load;
  InOut<List<std::string>> url;
  bool wasLoaded = false;

  void declare(Ports& port) {
    port("load", load);
    port("url", url);
  }
  void start(Tick& /*tick*/) { wasLoaded = *load; }
  void react(Tick& tick) {
    const bool isSwitched = std::exchange(wasLoaded, *load) != *load;
    if (isSwitched || (*load && url.last())) tick.reload(Value::of(*load ? *url : List<std::string>()));
  }
};

bool isInline(const SceneGraph& graph, NodeId node) {
  return isStandard(graph.typeOf(graph.standsFor(node)), "Inline");
}

class LoadSensor {
 public:
  void declare(Ports& port) {
    port("children", watched_);
    port("enabled", enabled_);
    port("isActive", isActive_);
    port("isLoaded", isLoaded_);
    port("loadTime", loadTime_);
    port("progress", progress_);
  }

  static void start(Tick& tick) { tick.keepAwake(); }

  void react(Tick& tick) {
    if (!*enabled_ || watched_.last()) reported_ = 0;
    if (!*enabled_) return;
    const SceneGraph& graph = tick.graph();
    const List<NodeId> watched = *watched_;
    std::uint64_t attempts = 0;
    std::size_t loaded = 0;
    for (const NodeId listed : watched) {
      // It waits for an Inline whose `load` is FALSE; and for ever for anything else, which nothing fetches.
      const auto attempt = graph.loadAttempts.find(graph.standsFor(listed));
      if (attempt == graph.loadAttempts.end()) return;
      attempts += attempt->second;
      loaded += graph[attempt->first].contents != none ? 1 : 0;
    }
    if (std::exchange(reported_, attempts) == attempts) return;
    isActive_.send(false);
    isLoaded_.send(loaded == watched.size());
    progress_.send(static_cast<float>(loaded) / static_cast<float>(watched.size()));
    if (*isLoaded_) loadTime_.send(tick.now());
  }

 private:
  InOut<List<NodeId>> watched_;
  InOut<bool> enabled_;
  Out<bool> isActive_, isLoaded_;
  Out<double> loadTime_;
  Out<float> progress_;
  /// Stands for the attempts whose outcome it has sent.
  std::uint64_t reported_ = 0;
};

void checkLoadSensor(NodeCheck& sensor) {
  const auto watched = sensor.get<List<NodeId>>("children");
  const auto other = std::find_if(watched.begin(), watched.end(),
                                  [&](NodeId node) { return !isInline(sensor.graph, node); });
  constexpr std::array outputs{"isActive", "isLoaded", "loadTime", "progress"};
  if (other == watched.end() ||
      std::none_of(outputs.begin(), outputs.end(), [&](const char* it) { return sensor.isRouted(it); }))
    return;
  sensor.warn(Problem::noBehaviour, "children",
              "waits for " + sensor.graph.pathOf(*other) +
                  ", but only Inlines are fetched, so the fields routed from it will not move unless events "
                  "play its outputs");
}

}  // namespace

void addInlines(Registry& registry) {
  registry.at("Inline").attach(behaviourOf<Inline>());
  NodeType& sensor = registry.at("LoadSensor");
  sensor.attach(behaviourOf<LoadSensor>());
  sensor.check = checkLoadSensor;
}

}  // namespace x3flow
