// The file being written: tinygltf's model, its binary data and its one animation.
#pragma once

#include "exporters/gltf/curve.hpp"

#include <tiny_gltf.h>

namespace x3flow::gltf {

/// Appends, and gives the index as glTF takes it.
template <class T>
int append(std::vector<T>& list, T element) {
  list.push_back(std::move(element));
  return static_cast<int>(list.size() - 1);
}

/// The functions that add data return an accessor. They throw Error for what glTF cannot hold.
class Document {
 public:
  /// What a curve's values are in a channel: the first `width` numbers of `sign * value + offset`.
  struct Output {
    int width = 3;
    glm::vec4 sign{1}, offset{0};

    [[nodiscard]] float of(const glm::vec4& value, int i) const { return sign[i] * value[i] + offset[i]; }
    [[nodiscard]] std::vector<double> of(const glm::vec4& value) const;
  };

  /// The animation lasts through the frame `last`.
  Document(double fps, Frame last);

  /// Of `width` floats for each vertex.
  int addAttribute(List<float> numbers, int width);
  int addPositions(List<Vec3f> positions);
  int addJoints(List<std::uint16_t> joints);
  int addIndices(List<std::uint32_t> indices, std::size_t vertexCount);
  int addMatrices(List<Matrix4f> matrices);
  /// A vector for each of `count` vertices, of which those that are not listed are zero.
  int addOffsets(List<std::pair<std::uint32_t, Vec3f>> offsets, std::size_t count);

  /// These return a sampler, which any number of channels may share.
  int addSampler(const Curve& curve, const Output& output);
  int addWeightSampler(List<Curve> weights);
  void animateNode(int node, std::string path, int sampler);
  /// Any other property, by its JSON pointer.
  void animateProperty(std::string pointer, int sampler);

  void useExtension(const std::string& name);
  std::string finish() &&;

  tinygltf::Model model;

 private:
  /// Twice a frame; less 1 for the instant before it, until which a value holds that then jumps.
  using Tick = std::uint32_t;

  /// A buffer view may serve only one.
  enum class Usage : std::uint8_t { vertices, indices, matrices, animation, sparse };

  struct Block {
    int view;
    int offset;
  };

  Block store(List<std::byte> bytes, Usage usage, std::size_t stride);
  int addAccessor(List<std::byte> bytes, int componentType, int width, Usage usage);
  int addSparse(List<std::uint32_t> indices, List<float> numbers, int width, std::size_t count, Usage usage);
  void setBounds(int accessor, List<float> numbers, int width, bool holdsZero);
  [[nodiscard]] std::vector<Tick> ticksOf(List<Curve> curves, bool isStepped) const;
  int addSampler(const std::vector<Tick>& ticks, int output, bool isStepped);

  double fps_;
  Frame last_;
  /// A buffer view for each usage and stride, and the bytes of each.
  std::map<std::pair<Usage, std::size_t>, int> views_;
  std::vector<std::vector<unsigned char>> viewBytes_;
  std::size_t size_ = 0;
  tinygltf::Animation animation_;
  std::map<std::vector<Tick>, int> inputs_;
};

}  // namespace x3flow::gltf
