#include "engine/derivers.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace x3flow {

struct Derivers::Threads {
  explicit Threads(unsigned count)
      : arena(static_cast<int>(std::min(count, static_cast<unsigned>(tbb::info::default_concurrency())))) {}

  tbb::task_arena arena;
  /// Gives each thread the same skins as last frame, which its cache may still hold.
  tbb::affinity_partitioner partitioner;
};

Derivers::Derivers(const Fields& fields, unsigned threads)
    : fields_(fields), threads_(threads > 1 ? std::make_unique<Threads>(threads) : nullptr) {}

Derivers::~Derivers() = default;

Deriver& Derivers::deriverOf(FieldRef ref) {
  const Derivation* derivation = fields_.graph().info(ref).derivation;
  std::unique_ptr<Deriver>& deriver =
      derivers_[{derivation, derivation->isPerNode ? ref.node : NodeId::null}];
  if (!deriver) deriver = derivation->make();
  return *deriver;
}

void Derivers::findDeformations() {
  std::vector<Deformation>& found = deformations_.emplace();
  const SceneGraph& graph = fields_.graph();
  for (std::uint32_t node = 0; node < graph.nodes.size(); ++node) {
    const NodeType& type = *graph.nodes[node].type;
    if (!type.deforms) continue;
    for (std::size_t field = 0; field < type.fields.size(); ++field) {
      const Derivation* derivation = type.fields[field].derivation;
      if (derivation == nullptr || !derivation->isDeformation) continue;
      const FieldRef ref{NodeId{node}, static_cast<FieldIndex>(field)};
      Deriver* deriver = &deriverOf(ref);
      if (found.empty() || found.back().deriver != deriver) found.push_back({deriver, {}});
      found.back().fields.push_back(ref);
    }
  }
}

void Derivers::deform() {
  if (!deformations_) findDeformations();
  const std::vector<Deformation>& all = deformations_.value();
  const auto update = [&](std::size_t i) {
    for (const FieldRef ref : all[i].fields) all[i].deriver->value(fields_, ref);
  };
  if (threads_ && all.size() > 1) {
    threads_->arena.execute(
        [&] { tbb::parallel_for(std::size_t{0}, all.size(), update, threads_->partitioner); });
  } else {
    // To and fro, so that each frame starts with the skins that are still in the cache.
    for (std::size_t i = 0; i < all.size(); ++i) update(fields_.stamp() % 2 == 0 ? i : all.size() - 1 - i);
  }
}

}  // namespace x3flow
