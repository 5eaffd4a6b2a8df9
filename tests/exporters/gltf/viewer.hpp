// Plays a .glb as the glTF 2.0 specification says. It shares no code with the exporter, tinygltf included.
#pragma once

#include <glm/mat4x4.hpp>

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace x3flow::test {

/// One mesh in one place, morphed and skinned.
struct Drawn {
  std::string name;
  /// 0 for points, 1 for lines and 4 for triangles.
  int mode = 4;
  bool isSkinned = false;
  std::vector<std::size_t> indices;
  /// As stored, and in the world.
  std::vector<glm::dvec3> restPoints, points;
  /// Morphed, in the mesh's own axes.
  std::vector<glm::dvec3> normals;
  std::vector<glm::dvec4> colors;
};

struct Picture {
  /// Of the first node with each name.
  std::map<std::string, glm::dmat4> matrices;
  /// Without those that are scaled to nothing.
  std::vector<Drawn> drawn;
};

class GlbViewer {
 public:
  explicit GlbViewer(std::string bytes);
  ~GlbViewer();

  [[nodiscard]] Picture at(double time) const;
  /// An animation sampler's value.
  [[nodiscard]] std::vector<double> sample(std::size_t sampler, double time) const;
  [[nodiscard]] std::vector<double> keyTimes(std::size_t sampler) const;

  // By JSON pointer.

  /// Empty if there is nothing there.
  [[nodiscard]] std::string json(const std::string& pointer) const;
  [[nodiscard]] std::size_t count(const std::string& pointer) const;
  [[nodiscard]] std::vector<double> numbers(const std::string& pointer) const;

 private:
  class File;
  std::unique_ptr<File> file_;
};

}  // namespace x3flow::test
