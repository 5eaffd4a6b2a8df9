#include "nodes/arena.hpp"

#include <sys/mman.h>

namespace x3flow {
namespace {

class LargePages final : public std::pmr::memory_resource {
  static constexpr std::size_t pageSize = std::size_t{2} << 20U;

  static std::align_val_t alignmentOf(std::size_t bytes, std::size_t least) {
    return std::align_val_t(bytes < pageSize ? least : pageSize);
  }

  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    void* memory = ::operator new(bytes, alignmentOf(bytes, alignment));
#ifdef MADV_HUGEPAGE
    if (bytes >= pageSize) madvise(memory, bytes / pageSize * pageSize, MADV_HUGEPAGE);
#endif
    return memory;
  }
  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
    ::operator delete(memory, alignmentOf(bytes, alignment));
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

std::pmr::memory_resource* largePages() {
  // Never destroyed, since a host's own statics may hold scenes.
  static auto* const pages = new LargePages;
  return pages;
}

}  // namespace

Arena::Arena() : monotonic_buffer_resource(largePages()) {}

}  // namespace x3flow
