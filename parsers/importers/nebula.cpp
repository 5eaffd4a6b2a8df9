// Nebula Device 2 animations: binary .nax2 and text .nanim2, each in its old, new and mixed layout.
#include "engine/spelling.hpp"
#include "parsers/importers/importers.hpp"
#include "parsers/lines.hpp"

#include <fmt/core.h>

namespace x3flow {
namespace {

using Group = NebulaClip::Group;
using Curve = NebulaClip::Curve;
using Interpolation = NebulaClip::Interpolation;

constexpr std::size_t keySize = sizeof(Vec4f);

// These throw Error, which the readers locate.

void checkGroup(const Group& group, std::int32_t curveCount) {
  if (curveCount < 0 || group.keyCount < 0 || group.keyStride < 0)
    throw Error("a group's counts cannot be negative");
  if (!isFinite(Vec2f{group.keyTime, group.fadeInFrames}) || group.keyTime < 0 ||
      (group.keyTime == 0 && group.keyCount > 1)) {
    throw Error("a group's keyTime must be above 0, and its fadeInFrames finite");
  }
}

void checkCurve(const Curve& curve, const Group& group, std::int64_t poolSize) {
  if (curve.firstKey == -1 || curve.interpolation == Interpolation::constant) {
    if (!isFinite(curve.collapsedKey)) throw Error("this curve's collapsed key is not finite");
    return;
  }
  const std::int64_t last = curve.firstKey + std::int64_t{group.keyCount - 1} * group.keyStride;
  if (group.keyCount == 0) throw Error("this curve is not collapsed, but its group has no keys");
  if (curve.firstKey < 0 || last >= poolSize)
    throw Error(fmt::format("this curve's keys run from {} to {}, outside the pool of {}", curve.firstKey,
                            last, poolSize));
}

class BinaryReader {
 public:
  explicit BinaryReader(std::string_view bytes) : bytes_(bytes) {}

  std::vector<Group> read() {
    const auto groupCount = next<std::int32_t>();
    poolSize_ = next<std::int32_t>();
    if (groupCount <= 0 || poolSize_ < 0)
      throw Error(fmt::format("it cannot have {} groups and {} keys", groupCount, poolSize_));
    const auto* layout =
        std::find_if(layouts.begin(), layouts.end(), [&](const Layout& it) { return fits(it, groupCount); });
    if (layout == layouts.end()) {
      throw Error(
          fmt::format("its {} groups and {} keys fit its {} bytes in no layout; it is cut short or damaged",
                      groupCount, poolSize_, bytes_.size()));
    }
    std::vector<Group> groups(groupCount);
    for (Group& group : groups) readGroup(group, *layout);
    for (Group& group : groups) {
      for (Curve& curve : group.curves) readCurve(curve, group, *layout);
    }
    return groups;
  }

  [[nodiscard]] std::size_t position() const { return at_; }
  /// Where the record that is being read starts.
  [[nodiscard]] std::size_t record() const { return record_; }

 private:
  struct Layout {
    bool hasFade, hasWideType, hasIsAnimated;

    [[nodiscard]] std::size_t groupSize() const { return hasFade ? 28 : 24; }
    [[nodiscard]] std::size_t curveSize() const {
      return 20 + (hasWideType ? 4 : 2) + (hasIsAnimated ? 4 : 0);
    }
  };
  /// The new one, the old one, and the mixtures in the published description.
  static constexpr std::array<Layout, 5> layouts{{{true, true, true},
                                                  {false, false, false},
                                                  {true, false, true},
                                                  {true, false, false},
                                                  {false, false, true}}};

  template <class T>
  [[nodiscard]] T peek(std::size_t offset) const {
    if (offset + sizeof(T) > bytes_.size()) throw Error("the file is cut short");
    std::array<char, sizeof(T)> raw{};
    bytes_.copy(raw.data(), raw.size(), offset);
    return std::bit_cast<T>(raw);
  }
  template <class T>
  T next() {
    return peek<T>(std::exchange(at_, at_ + sizeof(T)));
  }

  /// There is no version field, so only the size tells.
  [[nodiscard]] bool fits(const Layout& layout, std::size_t groupCount) const {
    std::uint64_t size = at_ + groupCount * layout.groupSize() + poolSize_ * keySize;
    for (std::size_t i = 0; i < groupCount && size <= bytes_.size(); ++i)
      size += peek<std::uint32_t>(at_ + i * layout.groupSize()) * layout.curveSize();
    return size == bytes_.size();
  }

  void readGroup(Group& group, const Layout& layout) {
    record_ = at_;
    const auto curveCount = next<std::int32_t>();
    group = {next<std::int32_t>(),
             next<std::int32_t>(),
             next<std::int32_t>(),
             next<float>(),
             layout.hasFade ? next<float>() : 0,
             next<std::int32_t>() == 1};
    checkGroup(group, curveCount);
    group.curves.resize(curveCount);
  }

  void readCurve(Curve& curve, const Group& group, const Layout& layout) {
    record_ = at_;
    const std::int32_t type = layout.hasWideType ? next<std::int32_t>() : next<std::int16_t>();
    if (type < 0 || type > 3) throw Error(fmt::format("{} is no type of curve", type));
    curve = {Interpolation(type), next<std::int32_t>(), !layout.hasIsAnimated || next<std::int32_t>() != 0,
             next<Vec4f>()};
    checkCurve(curve, group, poolSize_);
  }

  std::string_view bytes_;
  std::size_t at_ = 4;
  std::size_t record_ = 4;
  std::int64_t poolSize_ = 0;
};

class TextReader {
 public:
  explicit TextReader(const std::string& file) : last_{file} {}

  void read(Line& line) {
    last_.line = line.number();
    const std::string keyword = line.name("a keyword");
    if (keyword == "key") {
      if (std::ssize(*keys) == keyCount_)
        throw Error(fmt::format("numkeys says that there are only {} keys", keyCount_));
      keys->push_back(line.get<Vec4f>());
    } else if (keyword == "curve") {
      readCurve(line);
    } else if (keyword == "group") {
      readGroup(line);
    } else if (keyword == "numgroups" || keyword == "numkeys") {
      if (!groups.empty() || !keys->empty()) throw Error(keyword + " must come before the groups and keys");
      const auto count = line.get<std::int32_t>();
      if (count < 0) throw Error("a count cannot be negative");
      (keyword == "numkeys" ? keyCount_ : groupCount_) = count;
    } else if (keyword != "type" || !line.take("nanim2")) {
      throw Error(quote(keyword) + " starts no line of a .nanim2 file");
    }
    line.expectEnd();
  }

  void finish() const {
    const auto require = [&](std::string_view what, std::int64_t found, std::int64_t promised) {
      if (found != promised)
        throw LoadError(last_, fmt::format("the file ends after {} of its {} {}", found, promised, what));
    };
    if (groupCount_ == 0) throw LoadError(last_, "the file has no groups");
    require("groups", std::ssize(groups), groupCount_);
    require("curves in the last group", std::ssize(groups.back().curves), curveCount_);
    require("keys", std::ssize(*keys), keyCount_);
  }

  std::vector<Group> groups;
  std::shared_ptr<std::vector<Vec4f>> keys = std::make_shared<std::vector<Vec4f>>();

 private:
  /// The new layout has one more than the old.
  static bool hasMoreThan(Line& line, int words) {
    const std::size_t start = line.in.offset();
    while (!line.in.token().empty()) --words;
    line.in.seek(start);
    return words < 0;
  }

  /// Nebula takes any other word for clamp.
  static bool readLoop(Line& line) {
    if (!line.startsWithWord()) line.in.unexpected("clamp or repeat");
    return line.name("clamp or repeat") == "repeat";
  }

  void readGroup(Line& line) {
    if (std::ssize(groups) == groupCount_)
      throw Error(fmt::format("numgroups says that there are only {} groups", groupCount_));
    if (!groups.empty() && std::ssize(groups.back().curves) != curveCount_)
      throw Error(
          fmt::format("the group before has {} of its {} curves", groups.back().curves.size(), curveCount_));
    const bool hasFade = hasMoreThan(line, 6);
    curveCount_ = line.get<std::int32_t>();
    groups.push_back({line.get<std::int32_t>(), line.get<std::int32_t>(), line.get<std::int32_t>(),
                      line.get<float>(), hasFade ? line.get<float>() : 0, readLoop(line)});
    checkGroup(groups.back(), curveCount_);
  }

  void readCurve(Line& line) {
    if (groups.empty() || std::ssize(groups.back().curves) == curveCount_)
      throw Error("no group has room for this curve");
    const bool hasIsAnimated = hasMoreThan(line, 6);
    const std::string type = line.name("a type of curve");
    // Nebula takes any other word for linear.
    const Interpolation interpolation = type == "none"   ? Interpolation::constant
                                        : type == "step" ? Interpolation::step
                                        : type == "quat" ? Interpolation::quat
                                                         : Interpolation::linear;
    groups.back().curves.push_back({interpolation, line.get<std::int32_t>(),
                                    !hasIsAnimated || line.get<std::int32_t>() != 0, line.get<Vec4f>()});
    checkCurve(groups.back().curves.back(), groups.back(), keyCount_);
  }

  std::int32_t groupCount_ = 0;
  std::int32_t keyCount_ = 0;
  std::int32_t curveCount_ = 0;
  Location last_;
};

}  // namespace

std::shared_ptr<const NebulaClip> readNax2(Text text, const std::string& file) {
  const auto kept = std::make_shared<const Text>(std::move(text));
  BinaryReader reader(kept->view());
  try {
    std::vector<Group> groups = reader.read();
    const auto* pool = reinterpret_cast<const std::byte*>(kept->view().data() + reader.position());
    return std::make_shared<const NebulaClip>(std::move(groups),
                                              std::shared_ptr<const std::byte>(kept, pool));
  } catch (const Error& error) {
    throw LoadError({file}, fmt::format("at byte {}: {}", reader.record(), error.what()));
  }
}

std::shared_ptr<const NebulaClip> readNanim2(std::string_view text, const std::string& file) {
  TextReader reader(file);
  Line::forEach(text, file, [&](Line& line) { reader.read(line); });
  reader.finish();
  return std::make_shared<const NebulaClip>(
      std::move(reader.groups),
      std::shared_ptr<const std::byte>(reader.keys, reinterpret_cast<const std::byte*>(reader.keys->data())));
}

void buildClipPlayer(Builder& builder) {
  SceneWriter scene(builder);
  scene.begin("TimeSensor", "Clock");
  scene.set("loop", true);
  scene.end();
  scene.begin("AnimationCurves", "Curves");
  scene.set("url", std::string("#"));  // this file
  scene.end();
  // So that the curves are at the end of a ROUTE, and `run` shows them.
  scene.begin("CurveWeight", "First");
  scene.end();
  scene.route("Clock", "elapsedTime", "Curves", "set_time");
  scene.route("Curves", "value_changed", "First", "set_curves");
  scene.finish();
}

}  // namespace x3flow
