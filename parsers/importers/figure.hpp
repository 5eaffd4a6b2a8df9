// A Motion Machine figure, as its file has it.
#pragma once

#include <x3flow/detail/node_type.hpp>

namespace x3flow {

struct Figure {
  struct Statement {
    enum class Kind : std::uint8_t { open, close, translate, rotate, box };

    Kind kind = Kind::open;
    std::size_t offset = 0;
    Vec3f axis;
    /// Pixels, or multiples of pi.
    float amount = 0;
    /// Empty unless it is animated.
    std::string scheme;
    bool isSmooth = false;
    Vec3f low, high;
    /// Before a block.
    std::string_view comment;
  };

  /// Throws SyntaxError. The text must outlive it.
  explicit Figure(std::string_view text);

  /// Their values for t = 0, 1, 2 and so on.
  NameMap<std::vector<float>> schemes;
  /// The -initial statements, which go before all others wherever they stand.
  std::vector<Statement> initial;
  std::vector<Statement> statements;
};

}  // namespace x3flow
