// Reads X3D (XML, Classic, JSON), VRML97, Nebula, Motion Machine and BVH files, gzipped or not. The content
// decides, not the extension.
#pragma once

#include <x3flow/nebula.hpp>
#include <x3flow/scene.hpp>

#include <filesystem>
#include <functional>

namespace x3flow {

class NodeTypes;

struct Resource {
  /// Stands for it in messages, and is the referrer of its own URLs. One name is parsed once.
  std::string name;
  std::string bytes;
};

/// Finds what a URL, without its `#fragment`, means in the file named `referrer`; nothing if there is no such
/// thing. It is also called when an Inline changes, on the thread that steps that world.
using Resolver = std::function<std::optional<Resource>(std::string_view url, const std::string& referrer)>;

/// Past a limit, the load is refused as soon as that is known.
struct LoadOptions {
  /// For each file, after decompression.
  std::uint64_t maxFileSize = std::uint64_t{1} << 30U;
  /// Of nested nodes, and of nested PROTOs and Inlines. Each level takes up to a kilobyte of the caller's
  /// stack.
  std::uint32_t maxDepth = 2000;
  /// After PROTOs and Inlines are expanded.
  std::uint64_t maxNodes = 20'000'000;
  /// If given, URLs reach no file outside this directory. They never reach a network.
  std::filesystem::path root;
  /// If given, URLs go to it alone, and reach no file.
  Resolver resolver;
  /// The host's own, from <x3flow/host_nodes.hpp>.
  std::shared_ptr<const NodeTypes> nodeTypes;

  /// The most that each limit can be raised to.
  static constexpr std::uint64_t mostFileSize = 0xFFFF0000;
  static constexpr std::uint32_t mostDepth = 6000;
  static constexpr std::uint64_t mostNodes = 1'000'000'000;
};

/// Throws LoadError: half a scene is never returned. Lesser faults are in Scene::warnings.
Scene load(const std::filesystem::path& path, const LoadOptions& options = {});

/// From memory. `name` stands for the file in messages, and relative URLs start from it.
Scene loadText(std::string_view text, const std::filesystem::path& name = "scene",
               const LoadOptions& options = {});

/// The curves of a .nax2 or .nanim2 file, to be sampled without a world. Throws LoadError.
std::shared_ptr<const NebulaClip> loadClip(const std::filesystem::path& path,
                                           const LoadOptions& options = {});

/// One without nodes, for a world that is built in code.
Scene emptyScene(const LoadOptions& options = {});

}  // namespace x3flow
