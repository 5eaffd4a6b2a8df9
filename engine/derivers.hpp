// A world's derivers, made when first needed.
#pragma once

#include "engine/fields.hpp"

namespace x3flow {

class Derivers {
 public:
  Derivers(const Fields& fields, unsigned threads);
  Derivers(const Derivers&) = delete;
  Derivers& operator=(const Derivers&) = delete;
  ~Derivers();

  const Value& value(FieldRef ref) { return deriverOf(ref).value(fields_, ref); }
  /// Updates every deformation of the scene.
  void deform();

 private:
  struct Deformation {
    Deriver* deriver;
    std::vector<FieldRef> fields;
  };
  struct Threads;

  Deriver& deriverOf(FieldRef ref);
  void findDeformations();

  const Fields& fields_;
  std::map<std::pair<const Derivation*, NodeId>, std::unique_ptr<Deriver>> derivers_;
  std::optional<std::vector<Deformation>> deformations_;
  std::unique_ptr<Threads> threads_;
};

}  // namespace x3flow
