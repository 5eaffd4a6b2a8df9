// The scene graph as a tree: every path that is shown at some time in the run.
#pragma once

#include "exporters/gltf/recording.hpp"

namespace x3flow::gltf {

/// glTF cannot share a node, so each path is a copy. USE may add this many.
inline constexpr std::size_t mostCopies = 1'000'000;

class Outline {
 public:
  struct Path {
    /// As its parent lists it, which may be a PROTO instance; and what that stands for.
    NodeId listed, node;
    /// It comes earlier in the list.
    std::uint32_t parent = none;
    /// A scale of 1 while its parent shows it and it is visible, and else of 0. Null if that is always so.
    const Curve* shown = nullptr;
  };

  /// Names what it leaves out. Throws LoadError past `mostCopies`.
  Outline(Recording& recording, List<NodeId> roots);

  /// In the order of the file.
  [[nodiscard]] List<Path> paths() const { return paths_; }

 private:
  /// The frames in which something appears and disappears, by turns.
  using Toggles = std::vector<Frame>;
  struct Child {
    NodeId listed;
    Toggles toggles;
  };
  struct Group {
    std::vector<Path> children;
    bool isOnPath = false;
  };

  std::vector<Path> childrenOf(NodeId node);
  std::vector<Recording::Step> choicesOf(NodeId node);
  /// Whether a child is written. Names what is lost of it.
  bool admits(NodeId node, bool takesGeometry);
  void appendShown(const std::vector<Recording::Step>& lists, std::vector<Path>& paths,
                   bool takesGeometry = false);
  const Curve* scaleOf(const Toggles& toggles);
  Toggles whileVisible(NodeId node, const Toggles& toggles);

  Recording& recording_;
  std::vector<Path> paths_;
  std::map<Toggles, Curve> curves_;
};

}  // namespace x3flow::gltf
