#include "tests/support/support.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <hwy/targets.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

#include <cmath>
#include <fstream>

namespace x3flow::test {
namespace {

namespace fs = std::filesystem;

std::string describe(const Diagnostic& diagnostic) {
  return fmt::format("{}:{}: {}", diagnostic.location.line, diagnostic.location.column, diagnostic.message);
}

}  // namespace

Numbers::Numbers(const Value& value) {
  visitScalar(value.type(), [&]<class S>(std::type_identity<S>) {
    if constexpr (std::is_arithmetic_v<S>) all.assign(value.view<S>().begin(), value.view<S>().end());
  });
}

bool Numbers::operator==(const Numbers& other) const {
  return std::equal(all.begin(), all.end(), other.all.begin(), other.all.end(),
                    [](double a, double b) { return std::abs(a - b) <= 1e-5 * std::max(1.0, std::abs(b)); });
}

doctest::String toString(const Numbers& numbers) {
  return fmt::format("{:.7g}", fmt::join(numbers.all, " ")).c_str();
}

Scene sceneOf(std::string_view text) {
  const bool isWhole = text.find_first_of("#<{\xEF\xFF\xFE") == 0;
  return loadText(isWhole ? std::string(text) : "#X3D V4.0 utf8\n" + std::string(text));
}

std::string warningsOf(const Scene& scene) {
  std::string all;
  for (const Diagnostic& warning : scene.warnings()) all += (all.empty() ? "" : "\n") + describe(warning);
  return all;
}

std::string errorOf(std::string_view text) {
  try {
    sceneOf(text);
  } catch (const LoadError& error) {
    return describe(error.diagnostic());
  }
  return "loaded";
}

bool has(std::string_view text, std::string_view part) {
  if (text.find(part) != std::string_view::npos) return true;
  MESSAGE("the text is: ", std::string(text.substr(0, 2000)));
  return false;
}

Player::Player(std::string_view scene, std::string_view events, const WorldOptions& options)
    : Player(sceneOf(scene), events, options) {}

Player::Player(const Scene& scene, std::string_view events, const WorldOptions& options)
    : world(scene, options), timeline_(Timeline::readText(events, world, fps)) {}

void Player::step() {
  const double time = frames_++ / fps;
  timeline_.play(world, time);
  world.step(time);
}

Player& Player::to(double time) {
  while (hasReached(time, frames_ / fps)) step();
  return *this;
}

Numbers Player::operator[](std::string_view field) { return Numbers(world.value(world.field(field))); }

std::string Player::text(std::string_view field) {
  std::string text;
  appendClassic(text, world.value(world.field(field)), &world.scene(), 5);
  return text;
}

std::string Player::sends(std::string_view field, double until) {
  const AnyField watched = world.field(field);
  world.watch(watched);
  std::string text;
  while (hasReached(until, frames_ / fps)) {
    step();
    for (const Event& event : world.events()) {
      if (event.field != watched) continue;
      text += fmt::format("{}{:g}=", text.empty() ? "" : " ", world.time());
      appendClassic(text, event.value, &world.scene(), 5);
    }
  }
  return text;
}

ScratchFolder::ScratchFolder() {
  std::string name = (fs::temp_directory_path() / "x3flow-test-XXXXXX").string();
  REQUIRE(mkdtemp(name.data()) != nullptr);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string ScratchFolder::write(std::string_view name, std::string_view bytes) {
  fs::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return *this / name;
}

std::size_t ScratchFolder::fileCount() const {
  return static_cast<std::size_t>(std::distance(fs::directory_iterator(path_), fs::directory_iterator()));
}

std::string readFile(const fs::path& path) {
  std::string bytes(fs::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  return bytes;
}

std::string gzipped(std::string_view bytes) {
  const ScratchFolder folder;
  gzFile file = gzopen((folder / "file").c_str(), "wb");
  gzfwrite(bytes.data(), 1, bytes.size(), file);
  gzclose(file);
  return readFile(folder / "file");
}

std::string repeated(std::string_view text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::string numbered(std::string_view text, int number) {
  std::string result;
  for (const char c : text)
    result += c == '#' ? std::to_string(number) : c == '@' ? std::to_string(number - 1) : std::string(1, c);
  return result;
}

void onEveryVectorTarget(const std::function<void()>& check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    INFO(std::string(hwy::TargetName(target)));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

Outcome command(const std::vector<std::string>& arguments) { return runProgram(X3FLOW_COMMAND, arguments); }

Outcome runProgram(const std::string& program, const std::vector<std::string>& arguments) {
  std::vector<std::string> words = arguments;
  words.insert(words.begin(), program);
  std::vector<char*> argv(words.size() + 1);
  std::transform(words.begin(), words.end(), argv.begin(), [](std::string& word) { return word.data(); });

  const ScratchFolder folder;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (folder / "out").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (folder / "err").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  pid_t child = 0;
  REQUIRE(posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ) == 0);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, readFile(folder / "out"), readFile(folder / "err")};
}

}  // namespace x3flow::test
