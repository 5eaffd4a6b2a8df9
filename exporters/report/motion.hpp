// The poses of a scene's parts through a run, in bounded memory.
#pragma once

#include "analysis/history.hpp"
#include "exporters/report/json.hpp"
#include "exporters/report/parts.hpp"

namespace x3flow::page {

class Motion {
 public:
  Motion(World& world, Frame lastFrame) : parts_(world), lastFrame_(lastFrame) {}

  /// After each step.
  void record(Frame frame);
  [[nodiscard]] std::string json(Notes& notes) const;

 private:
  struct Pose {
    Frame frame = 0;
    /// None while the part is hidden.
    std::vector<glm::vec3> points;
  };
  struct Track {
    Part part;
    /// Only those that differ from the one before.
    std::vector<Pose> poses;
    Frame seenAt = 0;
    bool moves = false;
    bool isLeftOut = false;
  };

  void regroup(Frame frame);
  void add(Track& track, Frame frame, const std::vector<glm::vec3>& points);
  void halveRate();
  static std::string trackJson(const Track& track);

  Parts parts_;
  Frame lastFrame_;
  /// Poses are taken in every so-manyth frame, and in the last.
  Frame stride_ = 1;
  std::vector<Track> tracks_;
  std::unordered_map<std::size_t, std::uint32_t> trackOfIdentity_;
  /// By part.
  std::vector<std::uint32_t> trackOfPart_;
  /// Of the moving tracks: in one pose of each, and in all their poses.
  std::size_t movingPoints_ = 0;
  std::size_t keptPoints_ = 0;
  std::string failure_;
};

}  // namespace x3flow::page
