// A loaded scene. It never changes, so copies are cheap and any number of threads and worlds may share it.
#pragma once

#include <x3flow/diagnostic.hpp>
#include <x3flow/types.hpp>

#include <memory>
#include <vector>

namespace x3flow {

struct Program;

class Scene {
 public:
  /// Scenes come from load().
  explicit Scene(std::shared_ptr<const Program> program) : program_(std::move(program)) {}

  /// What was wrong with the files, but did not stop the load.
  [[nodiscard]] const std::vector<Diagnostic>& warnings() const;
  /// The files that it was read from, its own first.
  [[nodiscard]] std::vector<std::string> files() const;
  /// `Name` or `Outer/Inner`, with `<Type>` for a node without a DEF name.
  [[nodiscard]] std::string name(NodeId node) const;
  /// Null if no node has that name.
  [[nodiscard]] NodeId node(std::string_view name) const;

  [[nodiscard]] const std::shared_ptr<const Program>& program() const { return program_; }

 private:
  std::shared_ptr<const Program> program_;
};

}  // namespace x3flow
