#include "tests/support/support.hpp"

#include <x3flow.h>

#include <cmath>

namespace x3flow::test {
namespace {

struct Hosted {
  explicit Hosted(const std::string& text = "DEF T Transform { } DEF I WorldInfo { } DEF C Coordinate { }",
                  const x3flow_load_options* options = nullptr) {
    const std::string file = gzipped("#X3D V4.0 utf8\n" + text);
    x3flow_scene* scene = x3flow_load_memory(file.data(), file.size(), "main", options);
    world.reset(x3flow_world_new(scene, nullptr, 1));
    x3flow_scene_free(scene);
    REQUIRE(world != nullptr);
  }
  [[nodiscard]] x3flow_field operator[](const char* name) const {
    return x3flow_find_field(world.get(), name);
  }
  [[nodiscard]] std::string text(const char* name) const {
    return x3flow_get_text(world.get(), (*this)[name]);
  }

  std::unique_ptr<x3flow_world, void (*)(x3flow_world*)> world{nullptr, x3flow_world_free};
};

std::string error() { return x3flow_error(); }

TEST_CASE("C sends and reads numbers, lists and text, and hears of changes") {
  const Hosted host;
  x3flow_world* world = host.world.get();
  const std::array<float, 6> numbers{1, 2, 3, 4, 5, 6};
  CHECK(x3flow_watch(world, host["C.point"]));
  CHECK(x3flow_send(world, host["C.point"], X3FLOW_FLOAT, numbers.data(), 6));
  CHECK(x3flow_send_text(world, host["I.title"], "\"two\nlines\""));
  // The second time takes the shortcuts.
  for (int frame = 0; frame < 2; ++frame) {
    std::array<float, 3> read{};
    CHECK(x3flow_send(world, host["T.scale"], X3FLOW_FLOAT, &numbers[frame], 3));
    CHECK(x3flow_step(world, frame));
    CHECK(x3flow_get(world, host["T.scale"], X3FLOW_FLOAT, read.data(), 3));
    CHECK(read[2] == static_cast<float>(3 + frame));
    const x3flow_field* events = nullptr;
    std::size_t count = 0;
    CHECK(x3flow_events(world, &events, &count));
    CHECK(count == 1 - frame);
  }
  const void* points = nullptr;
  std::size_t count = 0;
  CHECK(x3flow_view(world, host["C.point"], X3FLOW_FLOAT, &points, &count));
  CHECK(std::equal(numbers.begin(), numbers.end(), static_cast<const float*>(points),
                   static_cast<const float*>(points) + count));
  CHECK(host.text("I.title") == "\"two\nlines\"");
  const x3flow_change* changes = nullptr;
  CHECK(x3flow_changes(world, &changes, &count));
  REQUIRE(count == 3);
  CHECK(std::string(x3flow_field_name(world, changes[0].field)) == "T.scale");
}

TEST_CASE("a C shortcut carries a rotation, and refuses what the first call would") {
  const Hosted host;
  x3flow_world* world = host.world.get();
  const x3flow_field field = host["T.rotation"];
  std::array<float, 4> read{};
  for (int frame = 0; frame < 3; ++frame) {
    const std::array<float, 4> turn{0, 1, 0, static_cast<float>(frame + 1)};
    CHECK(x3flow_send(world, field, X3FLOW_FLOAT, turn.data(), 4));
    CHECK(x3flow_step(world, frame));
    CHECK(x3flow_get(world, field, X3FLOW_FLOAT, read.data(), 4));
    CHECK(read == turn);
  }
  read[3] = NAN;
  CHECK((!x3flow_send(world, field, X3FLOW_FLOAT, read.data(), 4) && has(error(), "NaN")));
  CHECK((!x3flow_send(world, field, X3FLOW_FLOAT, nullptr, 4) && error() == "an argument is NULL"));
  CHECK((!x3flow_send(world, field, X3FLOW_FLOAT, read.data(), 3) && has(error(), "cannot be 3 scalars")));
  CHECK((!x3flow_get(world, field, X3FLOW_FLOAT, nullptr, 4) && error() == "an argument is NULL"));
}

TEST_CASE("C sends and reads many fields in a call, and sends none if one is refused") {
  const Hosted host;
  x3flow_world* world = host.world.get();
  const std::array fields{host["T.scale"], host["T.center"], host["T.rotation"]};
  std::array<float, 6> read{};
  for (const float first : {1.F, 7.F}) {
    const std::array<float, 6> numbers{first, 2, 3, 4, 5, first};
    CHECK(x3flow_send_many(world, fields.data(), 2, X3FLOW_FLOAT, numbers.data(), 3));
    CHECK(x3flow_step(world, first));
    CHECK(x3flow_get_many(world, fields.data(), 2, X3FLOW_FLOAT, read.data(), 3));
    CHECK(read == numbers);
  }
  std::array<float, 9> zeros{};
  CHECK(x3flow_send_text(world, fields[1], "8 8 8"));
  CHECK((!x3flow_send_many(world, fields.data(), 3, X3FLOW_FLOAT, zeros.data(), 3) &&
         has(error(), "T.rotation is SFRotation")));
  CHECK(x3flow_step(world, 8));
  CHECK(x3flow_step(world, 9));
  CHECK(host.text("T.scale") == "7 2 3");
  CHECK(host.text("T.center") == "8 8 8");
  CHECK(!x3flow_get_many(world, fields.data(), 3, X3FLOW_FLOAT, zeros.data(), 3));
  CHECK(zeros == std::array<float, 9>{7, 2, 3, 8, 8, 8, 0, 0, 0});
  CHECK(x3flow_get_many(world, nullptr, 0, X3FLOW_FLOAT, nullptr, 3));
  CHECK((!x3flow_send_many(world, nullptr, 1, X3FLOW_FLOAT, zeros.data(), 3) &&
         error() == "an argument is NULL"));
}

TEST_CASE("misuse from C returns false with a message, and the world goes on") {
  const Hosted host;
  const Hosted other;
  x3flow_world* world = host.world.get();
  std::array<float, 3> vector{1, NAN, 1};
  CHECK((x3flow_load("absent.x3d", nullptr) == nullptr && has(error(), "absent.x3d: error: cannot open")));
  CHECK((host["T.scal"] == 0 && has(error(), "did you mean scale?")));
  CHECK((!x3flow_send(world, host["T.scale"], X3FLOW_FLOAT, vector.data(), 3) && has(error(), "NaN")));
  CHECK((!x3flow_get(world, host["T.scale"], X3FLOW_DOUBLE, vector.data(), 3) &&
         has(error(), "T.scale is SFVec3f")));
  CHECK((!x3flow_get(world, host["T.scale"], X3FLOW_FLOAT, vector.data(), 2) &&
         has(error(), "holds 3 scalars, not 2")));
  CHECK((!x3flow_get(world, other["T.scale"], X3FLOW_FLOAT, vector.data(), 3) &&
         has(error(), "no field of this world")));
  CHECK(!x3flow_get(world, host["T.scale"] + (x3flow_field{99} << 32U), X3FLOW_FLOAT, vector.data(), 3));
  CHECK((!x3flow_send_text(world, host["T.scale"], "1 2") && has(error(), "T.scale: error: expected")));
  CHECK((!x3flow_step(nullptr, 0) && error() == "an argument is NULL"));
  CHECK(x3flow_step(world, 1));
  CHECK((!x3flow_step(world, 1) && has(error(), "time must increase")));
  CHECK(host.text("T.scale") == "1 1 1");
}

TEST_CASE("C builds a scene, points at it, and rolls it back") {
  const Hosted host("");
  x3flow_world* world = host.world.get();
  const x3flow_node shape = x3flow_add_node(world, "Shape", "Knob", nullptr);
  x3flow_add_node(world, "PlaneSensor", "Drag", "maxPosition 1 -1");
  CHECK(x3flow_add_root(
      world, x3flow_add_node(world, "Transform", "T", "children [ USE Knob USE Drag ] scale 1 2 1")));
  CHECK(x3flow_add_route(world, host["Drag.translation_changed"], host["T.translation"]));
  x3flow_snapshot* saved = x3flow_save(world);

  const std::array<float, 3> origin{0, 0, 5};
  const std::array<float, 3> ahead{0, 0, -1};
  const std::array<float, 3> aside{1, 0, -1};
  const std::array<float, 3> hit{};
  CHECK(x3flow_move_pointer(world, origin.data(), ahead.data(), shape, hit.data(), nullptr, nullptr));
  CHECK((x3flow_button(world, true) && x3flow_step(world, 0)));
  CHECK(x3flow_move_pointer(world, origin.data(), aside.data(), X3FLOW_NO_NODE, nullptr, nullptr, nullptr));
  CHECK(x3flow_step(world, 1));
  x3flow_instances* instances = x3flow_instances_new(world);
  x3flow_instance_list list{};
  CHECK(x3flow_instances_update(instances, &list));
  REQUIRE(list.count == 2);
  CHECK(list.all[1].node == shape);
  CHECK(list.matrices[16 + 12] == 1);
  x3flow_instances_free(instances);

  CHECK(x3flow_restore(world, saved));
  x3flow_snapshot_free(saved);
  CHECK(host.text("T.translation") == "0 0 0");
}

TEST_CASE("a resolver serves every URL, also those of an Inline that loads later") {
  std::string asked;
  x3flow_load_options options{.context = &asked};
  options.resolve = [](void* context, const char* url, const char* referrer, x3flow_resource* found) {
    constexpr std::string_view text = "#X3D V4.0 utf8\nDEF L PointLight { radius 4 }";
    *static_cast<std::string*>(context) += std::string(referrer) + '>' + url + ' ';
    *found = {"lamp", text.data(), text.size()};
    return std::string_view(url).starts_with("pak:");
  };
  const Hosted host("DEF A Inline { url [ \"" X3FLOW_SOURCE
                    "/scenes/door.x3dv\" \"pak:lamp#x\" ] } DEF B Inline { }",
                    &options);
  CHECK(host.text("A/L.radius") == "4");
  CHECK(x3flow_send_text(host.world.get(), host["B.url"], "\"pak:other\""));
  CHECK((x3flow_step(host.world.get(), 0) && x3flow_step(host.world.get(), 1)));
  CHECK(host.text("B/L.radius") == "4");
  CHECK(asked.ends_with("door.x3dv main>pak:lamp main>pak:other "));
}

TEST_CASE("an image must have as many pixels as its width times its height") {
  const Hosted host("DEF P PixelTexture { } DEF S Script { inputOutput MFImage images [ ] }");
  const auto sends = [&](const char* name, const std::vector<std::int32_t>& numbers) {
    return x3flow_send(host.world.get(), host[name], X3FLOW_INT32, numbers.data(), numbers.size());
  };
  CHECK((!sends("P.image", {2, 2, 1, 255}) && has(error(), "P.image takes a width, a height")));
  CHECK(!sends("P.image", {}));
  CHECK(!sends("P.image", {65536, 65536, 1}));
  CHECK(!sends("P.image", {1, 1, 1, 255, 0, 0, 0}));
  CHECK(!sends("S.images", {1, 1, 1, 255, 0, 0}));
  CHECK(sends("S.images", {}));
  CHECK(sends("S.images", {1, 1, 1, 255, 0, 0, 0}));
  CHECK(sends("P.image", {2, 1, 1, 3, 4}));
  CHECK(x3flow_step(host.world.get(), 0));
  CHECK(host.text("P.image") == "2 1 1 3 4");
}

}  // namespace
}  // namespace x3flow::test
