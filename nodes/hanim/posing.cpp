// Skeleton::pose, compiled for each instruction set: with AVX-512 it takes nearly a third less time.
#include "nodes/hanim/skeleton.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/hanim/posing.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace x3flow::HWY_NAMESPACE {

HWY_FLATTEN void poseLinks(List<Skeleton::Link> links, const Placement* placement, Affine<float>* frames) {
  Affine<float>* frame = frames;
  for (const Skeleton::Link& link : links) *++frame = placement++->under(frames[link.parent]);
}

}  // namespace x3flow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace x3flow {

HWY_EXPORT(poseLinks);

void Skeleton::pose() {
  if (!links_.empty()) HWY_DYNAMIC_DISPATCH(poseLinks)(links_, &placements_[0], frames_.data());
  for (std::size_t joint = 0; joint < bindings_.size(); ++joint)
    bound_[joint] = frames_[frameOfJoint_[joint]] * bindings_[joint];
}

}  // namespace x3flow
#endif
