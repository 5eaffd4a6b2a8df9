#include "exporters/gltf/gltf.hpp"

namespace x3flow {

Exported toGlb(Playback&, const GltfOptions&) { throw Error("not built yet"); }

}  // namespace x3flow
