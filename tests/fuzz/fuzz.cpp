// libFuzzer target for one reader, chosen at build time: reads the input, and runs a few frames of it.
#include <x3flow/x3flow.hpp>

#include <cstdint>

namespace {

using namespace x3flow;

constexpr std::string_view reader = X3FLOW_READER;

bool isForReader(std::string_view input) {
  if (reader == "nebula") return input.starts_with("2XAN") || input.starts_with("type");
  if (reader == "figure") return input.starts_with("//");
  if (reader == "bvh") return input.starts_with("HIERARCHY");
  return input.starts_with(reader == "xml" ? '<' : reader == "json" ? '{' : '#');
}

void play(World& world, Timeline timeline) {
  std::vector<AnyField> fields = world.routedFields();
  for (const char* pattern : {"*.*", "*.@*", "*/*.*"}) {
    try {
      const std::vector<AnyField> matched = world.fields(pattern);
      fields.insert(fields.end(), matched.begin(), matched.end());
    } catch (const Error&) {
      continue;  // nothing matches
    }
  }
  for (const AnyField field : fields) world.watch(field);
  std::string text;
  for (const double time : {0.0, 0.02, 0.5, 1.0, 3.5, 1000.0}) {
    timeline.play(world, time);
    world.step(time);
    world.deform();
    for (const Event& event : world.events()) {
      const bool isDerived = world.name(event.field).find(".@") != std::string::npos;
      if (!isDerived && !event.value.isFinite()) std::abort();
      text.clear();
      appendJson(text, event.value, &world.scene());
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const LoadOptions small{.maxFileSize = 1 << 20, .maxDepth = 100, .maxNodes = 5000, .root = X3FLOW_SCENES};
  try {
    if (reader == "events") {
      static const Scene scene = load(X3FLOW_FUZZ "/everything.x3dv");
      World world(scene);
      play(world, Timeline::readText(input, world));
    } else if (isForReader(input)) {
      World world(loadText(input, X3FLOW_SCENES "/input", small));
      play(world, Timeline());
    }
  } catch (const LoadError&) {
    return 0;  // a refusal is a right answer
  }
  return 0;
}
