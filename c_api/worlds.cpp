// The C API: errors, scenes, worlds and snapshots.
#include "c_api/boundary.hpp"

using namespace x3flow;
using namespace x3flow::c;

struct x3flow_snapshot {
  Snapshot snapshot;
};

namespace {

// Of a fixed size, since it also has to say that memory has run out.
thread_local std::array<char, 2048> lastError;

LoadOptions optionsOf(const x3flow_load_options* given) {
  LoadOptions options;
  if (given == nullptr) return options;
  if (given->root != nullptr) options.root = given->root;
  if (given->max_file_size != 0) options.maxFileSize = given->max_file_size;
  if (given->max_nodes != 0) options.maxNodes = given->max_nodes;
  if (given->max_depth != 0) options.maxDepth = given->max_depth;
  if (given->resolve == nullptr) return options;
  options.resolver = [host = *given](std::string_view url,
                                     const std::string& referrer) -> std::optional<Resource> {
    const std::string wanted(url);
    x3flow_resource found{};
    if (!host.resolve(host.context, wanted.c_str(), referrer.c_str(), &found)) return std::nullopt;
    return Resource{found.name != nullptr ? found.name : wanted,
                    std::string(static_cast<const char*>(c::given(found.bytes)), found.size)};
  };
  return options;
}

std::string linesOf(const std::vector<Diagnostic>& warnings) {
  std::string text;
  for (const Diagnostic& warning : warnings) text += toString(warning) + '\n';
  return text;
}

}  // namespace

void x3flow::c::keepError() noexcept {
  const auto keep = [](std::string_view message) {
    lastError[message.copy(lastError.data(), lastError.size() - 1)] = '\0';
  };
  try {
    throw;
  } catch (const std::exception& error) {
    keep(error.what());
  } catch (...) {
    keep("an unknown exception");
  }
}

void x3flow::c::throwNull() { throw Error("an argument is NULL"); }

const char* x3flow_error() { return lastError.data(); }

x3flow_scene* x3flow_load(const char* path, const x3flow_load_options* options) {
  return made<x3flow_scene>([&] { return load(given(path), optionsOf(options)); });
}

x3flow_scene* x3flow_load_memory(const void* bytes, size_t size, const char* name,
                                 const x3flow_load_options* options) {
  return made<x3flow_scene>([&] {
    return loadText({static_cast<const char*>(given(bytes)), size}, name != nullptr ? name : "scene",
                    optionsOf(options));
  });
}

const char* x3flow_scene_warnings(const x3flow_scene* scene) {
  return guardedText([&] { return linesOf(given(scene)->scene.warnings()); });
}

void x3flow_scene_free(x3flow_scene* scene) { delete scene; }

x3flow_world* x3flow_world_new(const x3flow_scene* scene, const double* origin, unsigned threads) {
  return made<x3flow_world>([&] {
    return World(given(scene)->scene, {origin != nullptr ? std::optional(*origin) : std::nullopt, threads});
  });
}

void x3flow_world_free(x3flow_world* world) { delete world; }

bool x3flow_step(x3flow_world* world, double time) {
  return guarded([&] { worldOf(world).step(time); });
}

bool x3flow_deform(x3flow_world* world) {
  return guarded([&] { worldOf(world).deform(); });
}

const char* x3flow_world_warnings(x3flow_world* world) {
  return guardedText([&] { return linesOf(worldOf(world).warnings()); });
}

x3flow_snapshot* x3flow_save(x3flow_world* world) {
  return made<x3flow_snapshot>([&] { return worldOf(world).snapshot(); });
}

bool x3flow_restore(x3flow_world* world, const x3flow_snapshot* snapshot) {
  return guarded([&] { worldOf(world).restore(given(snapshot)->snapshot); });
}

void x3flow_snapshot_free(x3flow_snapshot* snapshot) { delete snapshot; }
