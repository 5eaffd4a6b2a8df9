#include "tests/exporters/gltf/viewer.hpp"

#include <simdjson.h>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace x3flow::test {
namespace {

using Json = simdjson::simdjson_result<simdjson::dom::element>;
using Doubles = std::vector<double>;

bool exists(const Json& json) { return json.error() == simdjson::SUCCESS; }
std::size_t indexIn(const Json& json) { return exists(json) ? json.get_uint64().value() : 0; }

std::vector<Json> listIn(const Json& json) {
  std::vector<Json> all;
  if (!exists(json)) return all;
  const simdjson::dom::array array = json.get_array().value();
  for (simdjson::dom::element element : array) all.emplace_back(simdjson::dom::element(element));
  return all;
}

Doubles numbersIn(const Json& json, Doubles otherwise = {}) {
  if (!exists(json)) return otherwise;
  Doubles all;
  for (const Json& number : listIn(json)) all.push_back(number.get_double().value());
  return all;
}

std::vector<glm::dvec3> vectorsIn(const Doubles& numbers) {
  std::vector<glm::dvec3> all;
  for (std::size_t i = 0; i < numbers.size(); i += 3) all.push_back(glm::make_vec3(&numbers[i]));
  return all;
}

glm::dquat quaternionAt(const double* xyzw) { return {xyzw[3], xyzw[0], xyzw[1], xyzw[2]}; }

}  // namespace

class GlbViewer::File {
 public:
  explicit File(std::string bytes) : bytes_(std::move(bytes)) {
    const auto length = static_cast<std::size_t>(read<std::uint32_t>(12));
    root = parser_.parse(bytes_.data() + 20, length);
    binary_ = 20 + length + 8;
    accessors_ = listIn(root["accessors"]);
    nodes_ = listIn(root["nodes"]);
    meshes_ = listIn(root["meshes"]);
    samplers = listIn(root.at_pointer("/animations/0/samplers"));
  }

  const Doubles& accessor(const Json& index) {
    const auto [entry, isNew] = decoded_.try_emplace(indexIn(index));
    Doubles& numbers = entry->second;
    if (!isNew) return numbers;
    const Json& json = accessors_.at(indexIn(index));
    const std::map<std::string_view, std::size_t> widths{
        {"SCALAR", 1}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    const std::size_t width = widths.at(json["type"].get_string().value());
    numbers.resize(width * indexIn(json["count"]));
    if (exists(json["bufferView"])) numbers = decode(json, json["componentType"], numbers.size());
    if (const Json sparse = json["sparse"]; exists(sparse)) {
      const std::size_t count = indexIn(sparse["count"]);
      const Doubles places = decode(sparse["indices"], sparse["indices"]["componentType"], count);
      const Doubles values = decode(sparse["values"], json["componentType"], count * width);
      for (std::size_t i = 0; i < values.size(); ++i)
        numbers.at(static_cast<std::size_t>(places[i / width]) * width + i % width) = values[i];
    }
    return numbers;
  }

  Doubles sample(const Json& sampler, double time, bool isRotation) {
    const Doubles& times = accessor(sampler["input"]);
    const Doubles& values = accessor(sampler["output"]);
    const std::size_t width = values.size() / times.size();
    const std::size_t next = std::upper_bound(times.begin(), times.end(), time) - times.begin();
    const double* from = &values[(std::max<std::size_t>(next, 1) - 1) * width];
    Doubles value(from, from + width);
    if (next == 0 || next == times.size() || sampler["interpolation"].get_string().value() == "STEP")
      return value;
    const double share = (time - times[next - 1]) / (times[next] - times[next - 1]);
    if (isRotation) {
      const glm::dquat q = glm::slerp(quaternionAt(from), quaternionAt(from + 4), share);
      return {q.x, q.y, q.z, q.w};
    }
    for (std::size_t i = 0; i < width; ++i) value[i] += share * (from[width + i] - from[i]);
    return value;
  }

  Picture at(double time) {
    animated_.clear();
    for (const Json& channel : listIn(root.at_pointer("/animations/0/channels"))) {
      const std::string_view path = channel["target"]["path"].get_string().value();
      animated_[{indexIn(channel["target"]["node"]), path}] =
          sample(samplers.at(indexIn(channel["sampler"])), time, path == "rotation");
    }
    Picture picture;
    worlds_.assign(nodes_.size(), glm::dmat4(0));
    for (const Json& node : listIn(root.at_pointer("/scenes/0/nodes"))) place(indexIn(node), glm::dmat4(1));
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      picture.matrices.emplace(nodes_[node]["name"].get_string().value(), worlds_[node]);
      if (!exists(nodes_[node]["mesh"])) continue;
      Drawn drawn = draw(node);
      const auto isApart = [&](const glm::dvec3& it) { return glm::distance(it, drawn.points[0]) > 1e-5; };
      if (std::any_of(drawn.points.begin(), drawn.points.end(), isApart))
        picture.drawn.push_back(std::move(drawn));
    }
    return picture;
  }

  Json root;
  std::vector<Json> samplers;

 private:
  template <class T>
  [[nodiscard]] double read(std::size_t offset) const {
    T number{};
    bytes_.copy(reinterpret_cast<char*>(&number), sizeof number, offset);
    return number;
  }

  [[nodiscard]] Doubles decode(const Json& source, const Json& componentType, std::size_t count) const {
    const std::size_t start = binary_ + indexIn(source["byteOffset"]) +
                              indexIn(root["bufferViews"].at(indexIn(source["bufferView"]))["byteOffset"]);
    const std::size_t type = indexIn(componentType);
    Doubles numbers(count);
    for (std::size_t i = 0; i < count; ++i) {
      numbers[i] = type == 5123   ? read<std::uint16_t>(start + 2 * i)
                   : type == 5125 ? read<std::uint32_t>(start + 4 * i)
                                  : read<float>(start + 4 * i);
    }
    return numbers;
  }

  [[nodiscard]] Doubles property(std::size_t node, std::string_view name, Doubles otherwise) const {
    const auto found = animated_.find({node, name});
    return found != animated_.end() ? found->second : numbersIn(nodes_[node][name], std::move(otherwise));
  }

  void place(std::size_t node, const glm::dmat4& parent) {
    worlds_[node] =
        glm::scale(glm::translate(parent, vectorsIn(property(node, "translation", {0, 0, 0}))[0]) *
                       glm::mat4_cast(quaternionAt(property(node, "rotation", {0, 0, 0, 1}).data())),
                   vectorsIn(property(node, "scale", {1, 1, 1}))[0]);
    for (const Json& child : listIn(nodes_[node]["children"])) place(indexIn(child), worlds_[node]);
  }

  std::vector<glm::dvec3> morphed(const Json& primitive, const char* attribute, const Doubles& weights) {
    if (!exists(primitive["attributes"][attribute])) return {};
    Doubles numbers = accessor(primitive["attributes"][attribute]);
    const std::vector<Json> targets = listIn(primitive["targets"]);
    for (std::size_t target = 0; target < weights.size(); ++target) {
      if (weights[target] == 0 || !exists(targets.at(target)[attribute])) continue;
      const Doubles& offsets = accessor(targets[target][attribute]);
      for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] += weights[target] * offsets[i];
    }
    return vectorsIn(numbers);
  }

  std::vector<glm::dmat4> skinMatrices(const Json& skin, const Json& attributes, std::size_t count) {
    const std::vector<Json> joints = listIn(skin["joints"]);
    const Doubles& bindings = accessor(skin["inverseBindMatrices"]);
    std::vector<glm::dmat4> matrices(count, glm::dmat4(0));
    for (int set = 0; exists(attributes["JOINTS_" + std::to_string(set)]); ++set) {
      const Doubles& indices = accessor(attributes["JOINTS_" + std::to_string(set)]);
      const Doubles& weights = accessor(attributes["WEIGHTS_" + std::to_string(set)]);
      for (std::size_t i = 0; i < indices.size(); ++i) {
        const auto joint = static_cast<std::size_t>(indices[i]);
        matrices[i / 4] +=
            worlds_[indexIn(joints.at(joint))] * glm::make_mat4(&bindings[16 * joint]) * weights[i];
      }
    }
    return matrices;
  }

  Drawn draw(std::size_t node) {
    const Json& mesh = meshes_.at(indexIn(nodes_[node]["mesh"]));
    const Json primitive = mesh["primitives"].at(0);
    const Doubles weights = property(node, "weights", numbersIn(mesh["weights"]));
    Drawn drawn{.name = std::string(nodes_[node]["name"].get_string().value()),
                .mode = static_cast<int>(indexIn(primitive["mode"])),
                .isSkinned = exists(nodes_[node]["skin"]),
                .restPoints = morphed(primitive, "POSITION", {}),
                .points = morphed(primitive, "POSITION", weights),
                .normals = morphed(primitive, "NORMAL", weights)};
    for (const double index : accessor(primitive["indices"]))
      drawn.indices.push_back(static_cast<std::size_t>(index));
    const std::size_t count = drawn.points.size();
    const std::vector<glm::dmat4> matrices =
        drawn.isSkinned
            ? skinMatrices(root["skins"].at(indexIn(nodes_[node]["skin"])), primitive["attributes"], count)
            : std::vector(count, worlds_[node]);
    for (std::size_t i = 0; i < count; ++i) drawn.points[i] = matrices[i] * glm::dvec4(drawn.points[i], 1);
    if (const Json index = primitive["attributes"]["COLOR_0"]; exists(index)) {
      const Doubles& colors = accessor(index);
      const std::size_t width = colors.size() == 4 * count ? 4 : 3;
      for (std::size_t i = 0; i < colors.size(); i += width)
        drawn.colors.emplace_back(glm::make_vec3(&colors[i]), width == 4 ? colors[i + 3] : 1);
    }
    return drawn;
  }

  std::string bytes_;
  std::size_t binary_ = 0;
  simdjson::dom::parser parser_;
  std::vector<Json> accessors_, nodes_, meshes_;
  std::map<std::size_t, Doubles> decoded_;
  std::map<std::pair<std::size_t, std::string_view>, Doubles> animated_;
  std::vector<glm::dmat4> worlds_;
};

GlbViewer::GlbViewer(std::string bytes) : file_(std::make_unique<File>(std::move(bytes))) {}
GlbViewer::~GlbViewer() = default;

Picture GlbViewer::at(double time) const { return file_->at(time); }

Doubles GlbViewer::sample(std::size_t sampler, double time) const {
  return file_->sample(file_->samplers.at(sampler), time, false);
}

Doubles GlbViewer::keyTimes(std::size_t sampler) const {
  return file_->accessor(file_->samplers.at(sampler)["input"]);
}

std::string GlbViewer::json(const std::string& pointer) const {
  Json found = file_->root.at_pointer(pointer);
  return exists(found) ? simdjson::minify(found.value()) : "";
}

std::size_t GlbViewer::count(const std::string& pointer) const {
  return listIn(file_->root.at_pointer(pointer)).size();
}

Doubles GlbViewer::numbers(const std::string& pointer) const {
  return numbersIn(file_->root.at_pointer(pointer));
}

}  // namespace x3flow::test
