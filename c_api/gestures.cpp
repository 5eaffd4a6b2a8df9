// The C API: what the user does.
#include "c_api/boundary.hpp"

using namespace x3flow;
using namespace x3flow::c;

namespace {

template <class T>
T read(const float* numbers) {
  std::array<float, widthOf(typeOf<T>)> parts{};
  std::copy_n(given(numbers), parts.size(), parts.begin());
  return std::bit_cast<T>(parts);
}

}  // namespace

bool x3flow_move_viewer(x3flow_world* world, const float* position, const float* orientation,
                        float field_of_view, float aspect) {
  return guarded([&] {
    worldOf(world).act(Viewer{read<Vec3f>(position), read<Rotation>(orientation),
                              field_of_view != 0 ? std::optional(field_of_view) : std::nullopt, aspect});
  });
}

bool x3flow_get_viewer(x3flow_world* world, float* position, float* orientation) {
  return guarded([&] {
    const Viewer viewer = worldOf(world).viewer();
    std::memcpy(given(position), &viewer.position, sizeof viewer.position);
    std::memcpy(given(orientation), &viewer.orientation, sizeof viewer.orientation);
  });
}

bool x3flow_move_pointer(x3flow_world* world, const float* origin, const float* direction, x3flow_node node,
                         const float* point, const float* normal, const float* tex_coord) {
  return guarded([&] {
    Pointer pointer{{read<Vec3f>(origin), read<Vec3f>(direction)}};
    if (node != X3FLOW_NO_NODE) {
      Hit& hit = pointer.hit.emplace(Hit{NodeId{node}, read<Vec3f>(point)});
      if (normal != nullptr) hit.normal = read<Vec3f>(normal);
      if (tex_coord != nullptr) hit.texCoord = read<Vec2f>(tex_coord);
    }
    worldOf(world).act(pointer);
  });
}

bool x3flow_button(x3flow_world* world, bool is_down) {
  return guarded([&] { worldOf(world).act(Button{is_down}); });
}

bool x3flow_key(x3flow_world* world, const char* name, bool is_down) {
  return guarded([&] { worldOf(world).act(Key{given(name), is_down}); });
}

bool x3flow_touch(x3flow_world* world, x3flow_node sensor, int action, const float* point) {
  static_assert(X3FLOW_LEAVE == static_cast<int>(Touch::Action::leave));
  return guarded([&] {
    if (action < X3FLOW_HOVER || action > X3FLOW_LEAVE) throw Error("this is no action");
    worldOf(world).act(Touch{NodeId{sensor}, Touch::Action(action),
                             point != nullptr ? std::optional(read<Vec3f>(point)) : std::nullopt});
  });
}
