// Memory for the tables that every frame reads, and that last as long as their scene.
#pragma once

#include <memory_resource>

namespace x3flow {

/// Once it has grown to megabytes it asks for large pages, which spare a frame most of its address
/// translations.
class Arena : public std::pmr::monotonic_buffer_resource {
 public:
  Arena();
};

}  // namespace x3flow
