#include "exporters/x3d/x3d.hpp"

namespace x3flow {

Exported toX3d(Playback&, const X3dOptions&) { throw Error("not built yet"); }

}  // namespace x3flow
