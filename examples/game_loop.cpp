// Plays a scene with humanoids as a game would: it reads joints and skins in each frame, rolls back 30
// frames, and checks that playing them again gives the same bits.
#include <x3flow/x3flow.hpp>

#include <iostream>

namespace {

constexpr int frameCount = 120;
constexpr int rollback = 30;

class Game {
 public:
  explicit Game(const x3flow::Scene& scene) : world(scene), instances_(world) {}

  /// Returns what a renderer would upload.
  std::vector<std::byte> play(int frame) {
    world.step(frame / 60.0);
    if (instances_.update()) findSkins();
    std::vector<std::byte> upload;
    const auto append = [&](auto list) {
      upload.insert(upload.end(), std::as_bytes(list).begin(), std::as_bytes(list).end());
    };
    append(instances_.matrices());
    for (const auto skin : skins_) append(world.get(skin));
    return upload;
  }

  x3flow::World world;

 private:
  void findSkins() {
    skins_.clear();
    for (const x3flow::Instance& instance : instances_.all()) {
      if (world.typeName(instance.node) == "HAnimHumanoid")
        skins_.push_back(world.field<x3flow::List<x3flow::Vec3f>>(instance.node, "@skin"));
    }
  }

  x3flow::Instances instances_;
  std::vector<x3flow::Field<x3flow::List<x3flow::Vec3f>>> skins_;
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: game_loop SCENE");
  Game game(x3flow::load(argv[1]));
  std::vector<std::vector<std::byte>> frames;
  x3flow::Snapshot saved;
  for (int frame = 0; frame < frameCount; ++frame) {
    if (frame == frameCount - rollback) saved = game.world.snapshot();
    frames.push_back(game.play(frame));
  }
  if (frames.back() == frames[frameCount - rollback]) throw std::runtime_error("nothing has moved");

  game.world.restore(saved);
  for (int frame = frameCount - rollback; frame < frameCount; ++frame) {
    if (game.play(frame) != frames[frame])
      throw std::runtime_error("frame " + std::to_string(frame) + " differs");
  }
  std::cout << rollback << " frames of " << frames.back().size() << " bytes were played again, bit for bit\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
