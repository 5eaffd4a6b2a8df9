// Times one call of the C++ and C APIs on a scene, beside the least that it could cost, and prints JSON.
//
//   x3flow_bench_api CALL SCENE
#include <x3flow.h>
#include <x3flow/x3flow.hpp>

#include <fmt/core.h>
#include <malloc.h>

#include <chrono>
#include <ctime>
#include <map>

namespace {

using namespace x3flow;
using Clock = std::chrono::steady_clock;
template <std::size_t Count>
using Stride = std::integral_constant<std::size_t, Count>;

constexpr std::size_t batch = 256;

/// Makes the compiler compute a value, and assume that memory has changed.
template <class T>
void keep(const T& value) {
  asm volatile("" : : "g"(&value) : "memory");
}

/// The least of many runs, in seconds for one action. `prepare` is off the clock.
template <class Action, class Prepare>
double timeOf(int repeats, const Action& action, const Prepare& prepare) {
  double best = 1e18;
  const std::clock_t end = std::clock() + CLOCKS_PER_SEC / 20;
  for (int runs = 0; runs < 3 || std::clock() < end; ++runs) {
    prepare();
    const std::clock_t used = std::clock();
    const auto start = Clock::now();
    for (int i = 0; i < repeats; ++i) action();
    const double wall = std::chrono::duration<double>(Clock::now() - start).count();
    // The wall clock is the finer, but a long run may have had to wait for a core.
    best = std::min({best, wall, static_cast<double>(std::clock() - used + 1) / CLOCKS_PER_SEC});
  }
  return best / repeats;
}

template <class Action>
double timeOf(int repeats, const Action& action) {
  return timeOf(repeats, action, [] {});
}

template <class Action>
std::size_t bytesKeptBy(const Action& action) {
  const auto used = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  const std::size_t before = used();
  const auto kept = action();
  return used() - before;
}

/// Seconds for `count` calls, events, nodes or bytes. A floor of 0 is unknown.
struct Times {
  std::size_t count = 0;
  double cpp = 0;
  double c = 0;
  double floor = 0;
};

/// The same fields of both worlds.
struct Handles {
  std::vector<AnyField> cpp;
  std::vector<x3flow_field> c;
};

/// Two worlds in step, one for each API.
class Bench {
 public:
  explicit Bench(const char* path)
      : scene_(load(path)),
        world_(scene_),
        cScene_(x3flow_load(path, nullptr), x3flow_scene_free),
        cWorld_(x3flow_world_new(cScene_.get(), nullptr, 1), x3flow_world_free) {
    for (int frame = 0; frame < 30; ++frame) step();
  }

  /// C reads a batch of fields with calls for so many at a time.
  template <std::size_t AtATime>
  Times get() {
    const auto handles = vectors();
    const std::vector<Vec3f> array(batch);
    std::vector<Vec3f> out(batch);
    std::vector<std::uint32_t> indices;
    for (const Field<Vec3f> field : handles.first) indices.push_back(field.index() % batch);
    const auto each = [&](const auto& fields, const auto& read, auto stride) {
      return timeOf(20, [&, from = fields.data(), to = out.data()] {
        for (std::size_t i = 0; i < batch; i += stride) read(from[i], to[i]);
        keep(out);
      });
    };
    const auto inC = [world = cWorld_.get()](const x3flow_field& field, Vec3f& to) {
      AtATime == 1 ? x3flow_get(world, field, X3FLOW_FLOAT, &to, 3)
                   : x3flow_get_many(world, &field, AtATime, X3FLOW_FLOAT, &to, 3);
    };
    return {batch,
            each(
                handles.first, [&world = world_](Field<Vec3f> field, Vec3f& to) { to = world.get(field); },
                Stride<1>()),
            each(handles.second, inC, Stride<AtATime>()),
            each(
                indices, [&](std::uint32_t index, Vec3f& to) { to = array[index]; }, Stride<1>())};
  }

  template <std::size_t AtATime>
  Times send() {
    const auto handles = vectors();
    const Snapshot saved = world_.snapshot();
    const CSnapshot cSaved = cSnapshot();
    std::vector<std::pair<AnyField, Vec3f>> vector;
    const std::vector<Vec3f> values(batch, {1, 2, 3});
    const auto each = [&](const auto& append, const auto& reset, auto stride) {
      const auto all = [&] {
        for (std::size_t i = 0; i < batch; i += stride) append(i);
        keep(vector);
      };
      // The first event on a field after a restore is checked in full.
      return timeOf(4, all, [&] {
        reset();
        all();
      });
    };
    const auto inC = [&, world = cWorld_.get()](std::size_t i) {
      AtATime == 1 ? x3flow_send(world, handles.second[i], X3FLOW_FLOAT, &values[i], 3)
                   : x3flow_send_many(world, &handles.second[i], AtATime, X3FLOW_FLOAT, &values[i], 3);
    };
    return {batch,
            each([&](std::size_t i) { world_.send(handles.first[i], values[i]); },
                 [&] { world_.restore(saved); }, Stride<1>()),
            each(
                inC, [&] { x3flow_restore(cWorld_.get(), cSaved.get()); }, Stride<AtATime>()),
            each([&](std::size_t i) { vector.emplace_back(handles.first[i], values[i]); },
                 [&] { vector.clear(); }, Stride<1>())};
  }

  Times findField() {
    std::vector<std::string> names;
    for (const AnyField field : vectors().first) names.push_back(world_.name(field));
    const auto each = [&](const auto& find) {
      return timeOf(1, [&] { std::for_each(names.begin(), names.end(), find); });
    };
    return {batch, each([&](const std::string& name) { world_.field(name); }),
            each([&](const std::string& name) { x3flow_find_field(cWorld_.get(), name.c_str()); })};
  }

  /// A whole step, with every routed field watched.
  Times events() {
    const Handles handles = paired(world_.routedFields());
    for (const AnyField field : handles.cpp) world_.watch(field);
    for (const x3flow_field field : handles.c) x3flow_watch(cWorld_.get(), field);
    const x3flow_field* fields = nullptr;
    std::size_t count = 0;
    const double cpp = timeOf(1, [&] { world_.step(nextTime()); });
    const double c = timeOf(1, [&] {
      x3flow_step(cWorld_.get(), nextTime());
      x3flow_events(cWorld_.get(), &fields, &count);
    });
    return {count, cpp, c};
  }

  Times changes() {
    const x3flow_change* changes = nullptr;
    std::size_t count = 0;
    const double cpp = afterSteps([&] { world_.changes(); });
    const double c = afterSteps([&] { x3flow_changes(cWorld_.get(), &changes, &count); });
    return {count, cpp, c};
  }

  Times instances() {
    Instances instances(world_);
    const std::unique_ptr<x3flow_instances, void (*)(x3flow_instances*)> cInstances(
        x3flow_instances_new(cWorld_.get()), x3flow_instances_free);
    x3flow_instance_list list{};
    const double cpp = afterSteps([&] { instances.update(); });
    const double c = afterSteps([&] { x3flow_instances_update(cInstances.get(), &list); });
    return {list.moved_count, cpp, c};
  }

  /// Of every named Transform.
  Times worldMatrix() {
    std::vector<AnyField> fields = world_.fields("*.@world");
    std::erase_if(fields, [&](AnyField it) { return world_.typeName(world_.node(it)) != "Transform"; });
    const Handles handles = paired(std::move(fields));
    Matrix4f matrix{};
    return {handles.cpp.size(), afterSteps([&] {
              for (const AnyField field : handles.cpp) keep(world_.get(world_.as<Matrix4f>(field)));
            }),
            afterSteps([&] {
              for (const x3flow_field field : handles.c)
                x3flow_get(cWorld_.get(), field, X3FLOW_FLOAT, &matrix, 16);
            })};
  }

  Times snapshot() {
    return besideCopy(timeOf(10, [&] { keep(world_.snapshot()); }), timeOf(10, [&] { keep(cSnapshot()); }));
  }

  Times restore() {
    const Snapshot saved = world_.snapshot();
    const CSnapshot cSaved = cSnapshot();
    return besideCopy(timeOf(10, [&] { world_.restore(saved); }),
                      timeOf(10, [&] { x3flow_restore(cWorld_.get(), cSaved.get()); }));
  }

  Times newWorld() {
    return besideCopy(timeOf(1, [&] { keep(World(scene_)); }),
                      timeOf(1, [&] { x3flow_world_free(x3flow_world_new(cScene_.get(), nullptr, 1)); }));
  }

  /// A new node and the step after it, for each of the scene's roots.
  Times edit() {
    return {world_.roots().size(),
            timeOf(1,
                   [&] {
                     world_.addRoot(world_.addNode("Transform"));
                     world_.step(nextTime());
                   }),
            timeOf(1, [&] {
              x3flow_add_root(cWorld_.get(), x3flow_add_node(cWorld_.get(), "Transform", nullptr, nullptr));
              x3flow_step(cWorld_.get(), nextTime());
            })};
  }

 private:
  using CSnapshot = std::unique_ptr<x3flow_snapshot, void (*)(x3flow_snapshot*)>;

  double nextTime() { return frames_++ / 60.0; }
  void step() {
    const double time = nextTime();
    world_.step(time);
    x3flow_step(cWorld_.get(), time);
  }
  template <class Action>
  double afterSteps(const Action& action) {
    return timeOf(1, action, [&] { step(); });
  }
  CSnapshot cSnapshot() { return {x3flow_save(cWorld_.get()), x3flow_snapshot_free}; }

  Handles paired(std::vector<AnyField> fields) {
    Handles handles{std::move(fields)};
    for (const AnyField field : handles.cpp)
      handles.c.push_back(x3flow_find_field(cWorld_.get(), world_.name(field).c_str()));
    return handles;
  }

  /// A batch of routed SFVec3f fields.
  std::pair<std::vector<Field<Vec3f>>, std::vector<x3flow_field>> vectors() {
    std::vector<AnyField> fields = world_.routedFields();
    std::erase_if(fields, [&](AnyField it) {
      return world_.type(it) != FieldType::SFVec3f || world_.access(it) != Access::inputOutput;
    });
    if (fields.size() < batch) throw Error("the scene routes to too few SFVec3f fields");
    fields.resize(batch);
    std::vector<Field<Vec3f>> typed;
    for (const AnyField field : fields) typed.push_back(world_.as<Vec3f>(field));
    return {typed, paired(fields).c};
  }

  /// The floor is a copy of as many bytes as a snapshot holds.
  Times besideCopy(double cpp, double c) {
    // Several, since the allocator keeps a few freed blocks as if they were in use.
    constexpr std::size_t several = 50;
    const std::size_t size = bytesKeptBy([&] {
                               std::array<Snapshot, several> many;
                               for (Snapshot& one : many) one = world_.snapshot();
                               return many;
                             }) /
                             several;
    const std::vector<std::byte> from(size);
    std::vector<std::byte> to(size);
    return {size, cpp, c, timeOf(10, [&] { keep(std::memcpy(to.data(), from.data(), size)); })};
  }

  Scene scene_;
  World world_;
  std::unique_ptr<x3flow_scene, void (*)(x3flow_scene*)> cScene_;
  std::unique_ptr<x3flow_world, void (*)(x3flow_world*)> cWorld_;
  int frames_ = 0;
};

}  // namespace

int main(int argc, char** argv) try {
  const std::map<std::string_view, Times (Bench::*)()> calls{{"get", &Bench::get<1>},
                                                             {"get-many", &Bench::get<batch>},
                                                             {"send", &Bench::send<1>},
                                                             {"send-many", &Bench::send<batch>},
                                                             {"find-field", &Bench::findField},
                                                             {"events", &Bench::events},
                                                             {"changes", &Bench::changes},
                                                             {"instances", &Bench::instances},
                                                             {"world-matrix", &Bench::worldMatrix},
                                                             {"snapshot", &Bench::snapshot},
                                                             {"restore", &Bench::restore},
                                                             {"new-world", &Bench::newWorld},
                                                             {"edit", &Bench::edit}};
  if (argc != 3 || !calls.contains(argv[1])) throw Error("usage: x3flow_bench_api CALL SCENE");
  Bench bench(argv[2]);
  const Times times = (bench.*calls.at(argv[1]))();
  // A call that was refused would seem fast.
  if (*x3flow_error() != '\0') throw Error(x3flow_error());
  fmt::print("{{\"count\":{},\"cpp\":{},\"c\":{},\"floor\":{}}}\n", times.count, times.cpp, times.c,
             times.floor);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
