// Times the C++ and C APIs on one scene, each call beside the least that it could cost.
//
//   x3flow_bench_api SCENE
#include <x3flow.h>
#include <x3flow/x3flow.hpp>

#include <fmt/core.h>
#include <malloc.h>

#include <chrono>

namespace {

using namespace x3flow;
using Clock = std::chrono::steady_clock;

/// Makes the compiler compute a value, and assume that memory has changed.
template <class T>
void keep(const T& value) {
  asm volatile("" : : "g"(&value) : "memory");
}

/// The least of many runs, in nanoseconds for each of `count` items. `prepare` is off the clock.
template <class Action, class Prepare>
double timeOf(std::size_t count, std::size_t repeats, const Action& action, const Prepare& prepare) {
  double best = 1e18;
  for (const auto end = Clock::now() + std::chrono::milliseconds(150); Clock::now() < end;) {
    prepare();
    const auto start = Clock::now();
    for (std::size_t i = 0; i < repeats; ++i) action();
    best = std::min(best, std::chrono::duration<double, std::nano>(Clock::now() - start).count());
  }
  return best / static_cast<double>(std::max<std::size_t>(count, 1) * repeats);
}

template <class Action>
double timeOf(std::size_t count, std::size_t repeats, const Action& action) {
  return timeOf(count, repeats, action, [] {});
}

template <class Action>
std::size_t bytesKeptBy(const Action& action) {
  const auto used = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  const std::size_t before = used();
  const auto kept = action();
  return used() - before;
}

void row(std::string_view name, double cpp, double c, std::string_view floor = "", double least = 0) {
  fmt::print("{:24}{:12.2f}{:12.2f}", name, cpp, c);
  floor.empty() ? fmt::print("\n")
                : fmt::print("{:12.2f}{:8.1f}x{:8.1f}x  {}\n", least, cpp / least, c / least, floor);
}

class Bench {
 public:
  explicit Bench(const char* path)
      : path_(path),
        scene_(load(path)),
        world_(scene_),
        cScene_(x3flow_load(path, nullptr), x3flow_scene_free),
        cWorld_(x3flow_world_new(cScene_.get(), nullptr, 1), x3flow_world_free) {
    for (int frame = 0; frame < 30; ++frame) step();
    std::vector<AnyField> vectors = world_.routedFields();
    std::erase_if(vectors, [&](AnyField it) {
      return world_.type(it) != FieldType::SFVec3f || world_.access(it) != Access::inputOutput;
    });
    if (vectors.empty()) throw Error("the scene routes nothing to an SFVec3f field");
    for (std::size_t i = 0; i < batch; ++i) {
      fields_.push_back(world_.as<Vec3f>(vectors[i % vectors.size()]));
      cFields_.push_back(x3flow_find_field(cWorld_.get(), world_.name(fields_.back()).c_str()));
    }
  }

  void get() {
    const std::vector<Vec3f> array(batch);
    std::vector<Vec3f> out(batch);
    std::vector<std::uint32_t> indices;
    for (const Field<Vec3f> field : fields_) indices.push_back(field.index() % batch);
    const auto each = [&](const auto& handles, const auto& read) {
      return timeOf(batch, 20, [&, from = std::span(handles), to = out.data()] {
        for (std::size_t i = 0; i < batch; ++i) read(from[i], to[i]);
        keep(out);
      });
    };
    row("get SFVec3f",
        each(fields_, [&world = world_](Field<Vec3f> field, Vec3f& to) { to = world.get(field); }),
        each(cFields_,
             [world = cWorld_.get()](x3flow_field field, Vec3f& to) {
               x3flow_get(world, field, X3FLOW_FLOAT, &to, 3);
             }),
        "array[index]", each(indices, [&](std::uint32_t index, Vec3f& to) { to = array[index]; }));
  }

  void send() {
    const Snapshot saved = world_.snapshot();
    const CSnapshot cSaved = cSnapshot();
    std::vector<std::pair<AnyField, Vec3f>> vector;
    const std::vector<Vec3f> values(batch, {1, 2, 3});
    const auto each = [&](const auto& append, const auto& reset) {
      const auto all = [&] {
        for (std::size_t i = 0; i < batch; ++i) append(i);
        keep(vector);
      };
      // The first event on a field after a restore is checked in full.
      return timeOf(batch, 4, all, [&] {
        reset();
        all();
      });
    };
    row("send SFVec3f",
        each([&](std::size_t i) { world_.send(fields_[i], values[i]); }, [&] { world_.restore(saved); }),
        each([&](std::size_t i) { x3flow_send(cWorld_.get(), cFields_[i], X3FLOW_FLOAT, &values[i], 3); },
             [&] { x3flow_restore(cWorld_.get(), cSaved.get()); }),
        "vector.emplace_back",
        each([&](std::size_t i) { vector.emplace_back(fields_[i], values[i]); }, [&] { vector.clear(); }));
    world_.restore(saved);
    x3flow_restore(cWorld_.get(), cSaved.get());
  }

  void changes() {
    const x3flow_change* changes = nullptr;
    std::size_t count = 0;
    world_.changes();
    step();
    const std::size_t changed = world_.changes().size();
    row(fmt::format("changes, each of {}", changed),
        timeOf(
            changed, 1, [&] { world_.changes(); }, [&] { step(); }),
        timeOf(
            changed, 1, [&] { x3flow_changes(cWorld_.get(), &changes, &count); }, [&] { step(); }));

    Instances instances(world_);
    const std::unique_ptr<x3flow_instances, void (*)(x3flow_instances*)> cInstances(
        x3flow_instances_new(cWorld_.get()), x3flow_instances_free);
    x3flow_instance_list list{};
    instances.update();
    step();
    instances.update();
    const std::size_t moved = instances.moved().size();
    row(fmt::format("matrices, each of {}", moved),
        timeOf(
            moved, 1, [&] { instances.update(); }, [&] { step(); }),
        timeOf(
            moved, 1, [&] { x3flow_instances_update(cInstances.get(), &list); }, [&] { step(); }));
  }

  void snapshots() {
    // Several, since the allocator keeps a few freed blocks as if they were in use.
    const std::size_t size = bytesKeptBy([&] {
                               std::array<Snapshot, 50> many;
                               for (Snapshot& one : many) one = world_.snapshot();
                               return many;
                             }) /
                             50;
    const std::vector<std::byte> from(size);
    std::vector<std::byte> to(size);
    const double copy = timeOf(1, 10, [&] { keep(std::memcpy(to.data(), from.data(), size)); });
    const std::string floor = fmt::format("memcpy of {} bytes", size);
    const Snapshot saved = world_.snapshot();
    const CSnapshot cSaved = cSnapshot();
    row("snapshot", timeOf(1, 10, [&] { keep(world_.snapshot()); }),
        timeOf(1, 10, [&] { keep(cSnapshot()); }), floor, copy);
    row("restore", timeOf(1, 10, [&] { world_.restore(saved); }),
        timeOf(1, 10, [&] { x3flow_restore(cWorld_.get(), cSaved.get()); }), floor, copy);
  }

  void worlds() {
    row("create a world", timeOf(1, 1, [&] { keep(World(scene_)); }),
        timeOf(1, 1, [&] { x3flow_world_free(x3flow_world_new(cScene_.get(), nullptr, 1)); }));
    const std::size_t count =
        std::clamp<std::size_t>(2'000'000'000 / bytesKeptBy([&] { return load(path_); }), 1, 1000);
    const auto running = [&](const auto& sceneOf, bool deforms) {
      return static_cast<double>(bytesKeptBy([&] {
        std::vector<World> all;
        all.reserve(count);
        while (all.size() < count) {
          World& world = all.emplace_back(sceneOf());
          for (const double time : {0.0, 0.5}) world.step(time);
          if (deforms) world.deform();
        }
        return all;
      }));
    };
    for (const bool deforms : {false, true}) {
      const double shared = running([&] { return scene_; }, deforms);
      const double apart = running([&] { return load(path_); }, deforms);
      fmt::print("{} worlds, {}: {:.1f} MB with one scene, {:.1f} MB with a load each, {:.1f}%\n", count,
                 deforms ? "stepped and deformed" : "stepped", shared / 1e6, apart / 1e6,
                 100 * shared / apart);
    }
  }

 private:
  using CSnapshot = std::unique_ptr<x3flow_snapshot, void (*)(x3flow_snapshot*)>;
  static constexpr std::size_t batch = 256;

  void step() {
    const double time = frames_++ / 60.0;
    world_.step(time);
    x3flow_step(cWorld_.get(), time);
  }
  CSnapshot cSnapshot() { return {x3flow_save(cWorld_.get()), x3flow_snapshot_free}; }

  std::string path_;
  Scene scene_;
  World world_;
  std::unique_ptr<x3flow_scene, void (*)(x3flow_scene*)> cScene_;
  std::unique_ptr<x3flow_world, void (*)(x3flow_world*)> cWorld_;
  std::vector<Field<Vec3f>> fields_;
  std::vector<x3flow_field> cFields_;
  int frames_ = 0;
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw Error("usage: x3flow_bench_api SCENE");
  Bench bench(argv[1]);
  fmt::print("{:24}{:>12}{:>12}{:>12}{:>9}{:>9}\n", "nanoseconds", "C++", "C", "floor", "C++", "C");
  bench.get();
  bench.send();
  bench.changes();
  bench.snapshots();
  bench.worlds();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
