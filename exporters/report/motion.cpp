#include "exporters/report/motion.hpp"

namespace x3flow::page {
namespace {

constexpr std::size_t mostMovingPoints = 12'000;
constexpr std::size_t mostStillPoints = 12'000;
constexpr std::size_t mostKeptPoints = 600'000;
/// How often, in all, a part is placed to see whether it has moved.
constexpr std::size_t mostPlacings = 20'000'000;

constexpr std::array kindNames{"skeleton", "skin", "box", "point"};

}  // namespace

void Motion::record(Frame frame) {
  if ((frame % stride_ != 0 && frame != lastFrame_) || !failure_.empty()) return;
  try {
    if (parts_.update()) regroup(frame);
  } catch (const Error& error) {
    failure_ = error.what();
    return;
  }
  std::vector<glm::vec3> points;
  for (std::size_t i = 0; i < trackOfPart_.size(); ++i) {
    Track& track = tracks_[trackOfPart_[i]];
    if (track.isLeftOut) continue;
    parts_.place(parts_.all()[i], points);
    add(track, frame, points);
  }
  while (stride_ < lastFrame_ &&
         (keptPoints_ > mostKeptPoints || lastFrame_ / stride_ * trackOfPart_.size() > mostPlacings))
    halveRate();
}

void Motion::regroup(Frame frame) {
  const std::vector<std::uint32_t> before = std::exchange(trackOfPart_, {});
  for (const Part& part : parts_.all()) {
    std::size_t identity = part.identity + static_cast<std::size_t>(part.kind);
    // With other joints or faces it is another part.
    for (const std::uint32_t index : part.indices) identity = identity * 31 + index;
    const auto [entry, isNew] = trackOfIdentity_.try_emplace(identity, tracks_.size());
    if (isNew) tracks_.push_back({part});
    tracks_[entry->second].seenAt = frame;
    trackOfPart_.push_back(entry->second);
  }
  for (const std::uint32_t track : before) {
    if (tracks_[track].seenAt != frame && !tracks_[track].isLeftOut) add(tracks_[track], frame, {});
  }
}

void Motion::add(Track& track, Frame frame, const std::vector<glm::vec3>& points) {
  if (track.poses.empty() ? points.empty() : track.poses.back().points == points) return;
  if (!track.poses.empty() && !track.moves) {
    const std::size_t size = std::max(points.size(), track.poses.back().points.size());
    track.isLeftOut = movingPoints_ + size > mostMovingPoints;
    if (track.isLeftOut) return;
    track.moves = true;
    movingPoints_ += size;
    keptPoints_ += track.poses.back().points.size();
  }
  if (!track.poses.empty() && track.poses.back().frame == frame) {
    keptPoints_ -= track.poses.back().points.size();
    track.poses.pop_back();
  }
  track.poses.push_back({frame, points});
  if (track.moves) keptPoints_ += points.size();
}

void Motion::halveRate() {
  stride_ *= 2;
  keptPoints_ = 0;
  for (Track& track : tracks_) {
    // A pose lasted until the next, so it is also that of the next frame that is kept.
    std::vector<Pose> kept;
    for (Pose& pose : track.poses) {
      pose.frame = std::min((pose.frame + stride_ - 1) / stride_ * stride_, lastFrame_);
      if (!kept.empty() && kept.back().frame == pose.frame) kept.pop_back();
      kept.push_back(std::move(pose));
    }
    track.poses = std::move(kept);
    for (const Pose& pose : track.poses) keptPoints_ += track.moves ? pose.points.size() : 0;
  }
}

std::string Motion::trackJson(const Track& track) {
  Box first;
  Box all;
  for (const Pose& pose : track.poses) {
    for (const glm::vec3& point : pose.points) all.add(point);
    if (first.isEmpty()) first = all;
  }
  // Fine enough for its own size, however far it travels.
  const double unit = all.isEmpty() ? 1
                                    : std::max({glm::distance(first.low, first.high) / 2e3,
                                                glm::distance(all.low, all.high) / 1e5, 1e-12});
  const glm::dvec3 origin = all.isEmpty() ? glm::dvec3() : all.low;
  std::vector<glm::ivec3> last;
  const std::string poses = arrayOf(track.poses, [&](const Pose& pose) {
    last.resize(std::max(last.size(), pose.points.size()), glm::ivec3(0));
    auto before = last.begin();
    return arrayOf(pose.points, [&](const glm::vec3& point) {
      const glm::ivec3 rounded = glm::round((glm::dvec3(point) - origin) / unit);
      const glm::ivec3 step = rounded - std::exchange(*before++, rounded);
      return fmt::format("{},{},{}", step.x, step.y, step.z);
    });
  });
  return fmt::format(
      R"({{"kind":"{}","indices":[{}],"origin":[{:.9g},{:.9g},{:.9g}],"unit":{:.7g},"frames":{},"poses":{}}})",
      kindNames[static_cast<std::size_t>(track.part.kind)], fmt::join(track.part.indices, ","), origin.x,
      origin.y, origin.z, unit, arrayOf(track.poses, [](const Pose& it) { return std::to_string(it.frame); }),
      poses);
}

std::string Motion::json(Notes& notes) const {
  std::vector<const Track*> shown;
  std::size_t stillPoints = 0;
  std::size_t leftOut = 0;
  bool hasCloud = false;
  for (const Track& track : tracks_) {
    if (track.poses.empty() || (track.part.kind == Part::Kind::point && !track.moves && !track.isLeftOut))
      continue;
    const std::size_t still = track.moves ? 0 : track.poses.front().points.size();
    if (track.isLeftOut || stillPoints + still > mostStillPoints) {
      ++leftOut;
      continue;
    }
    stillPoints += still;
    hasCloud = hasCloud || track.part.spacing > 1;
    shown.push_back(&track);
  }
  if (!failure_.empty()) notes.push_back("The 3D view stops where " + failure_ + '.');
  if (leftOut > 0)
    notes.push_back(fmt::format("The 3D view has {} of {} skeletons, skins and shapes.", shown.size(),
                                shown.size() + leftOut));
  if (hasCloud) notes.emplace_back("The 3D view shows a large skin as some of its points.");
  if (stride_ > 1 && movingPoints_ > 0)
    notes.push_back(fmt::format("The 3D view has one pose in {} frames, and blends between those.", stride_));
  return fmt::format(R"({{"stride":{},"parts":{}}})", stride_,
                     arrayOf(shown, [](const Track* it) { return trackJson(*it); }));
}

}  // namespace x3flow::page
