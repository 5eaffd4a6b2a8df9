// World matrices for a renderer: one for each place in which a Shape or a transforming node stands.
//
//   x3flow::Instances instances(world);
//   world.step(t);
//   if (instances.update()) rebuildDrawList(instances.all());
//   for (std::uint32_t i : instances.moved()) upload(i, instances.matrices()[i]);
#pragma once

#include <x3flow/world.hpp>

namespace x3flow {

struct Instance {
  static constexpr std::uint32_t noParent = 0xFFFFFFFF;

  /// A Shape; a Transform, Billboard, joint or the like; or a Switch, LOD or FrameAnimation.
  NodeId node = NodeId::null;
  /// The nearest instance above it, which comes earlier in the list.
  std::uint32_t parent = noParent;
  /// Under one of those last: which of its children leads here. Otherwise -1.
  std::int32_t choice = -1;
};

class Instances {
 public:
  /// The world must outlive it. update() throws Error if USE makes more than `most` paths.
  explicit Instances(World& world, std::size_t most = 20'000'000);
  Instances(Instances&& other) noexcept;
  Instances& operator=(Instances&& other) noexcept;
  ~Instances();

  /// Called after each step, it costs what has moved. True if the list is another, as it is the first time.
  bool update();

  /// In the order of the file. These are valid until the next update.
  [[nodiscard]] List<Instance> all() const;
  /// By instance, column-major.
  [[nodiscard]] List<Matrix4f> matrices() const;
  /// The instances whose matrices the last update computed, in ascending order.
  [[nodiscard]] List<std::uint32_t> moved() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace x3flow
