#include "exporters/gltf/document.hpp"

#include <x3flow/diagnostic.hpp>

#include <glm/common.hpp>

#include <sstream>
#include <utility>

namespace x3flow::gltf {
namespace {

// tinygltf keeps offsets in an int.
constexpr std::size_t mostBytes = std::numeric_limits<int>::max();
constexpr std::string_view pointerExtension = "KHR_animation_pointer";

int typeOfWidth(int width) {
  switch (width) {
    case 1: return TINYGLTF_TYPE_SCALAR;
    case 3: return TINYGLTF_TYPE_VEC3;
    case 4: return TINYGLTF_TYPE_VEC4;
    default: return TINYGLTF_TYPE_MAT4;
  }
}

void requireRoom(std::size_t bytes) {
  if (bytes > mostBytes)
    throw Error("the .glb would pass its limit of 2 GiB; a lower --until or --fps may fit");
}

void requireFinite(List<float> numbers) {
  if (!isFinite(numbers)) throw Error("the scene has a number that is too large for glTF's floats");
}

List<std::byte> bytesOf(List<float> numbers) {
  requireFinite(numbers);
  return std::as_bytes(numbers);
}

bool onlyJumps(List<Curve> curves) {
  return std::all_of(curves.begin(), curves.end(), [](const Curve& curve) {
    return std::all_of(curve.keys().begin() + 1, curve.keys().end(),
                       [](const auto& key) { return key.isJump; });
  });
}

/// Rounded down, so that a player which asks for a frame's time never gets the value from before its jump.
float floatTimeOf(double time) {
  const auto rounded = static_cast<float>(time);
  return rounded > time ? std::nextafter(rounded, 0.0F) : rounded;
}

}  // namespace

std::vector<double> Document::Output::of(const glm::vec4& value) const {
  const std::array numbers{of(value, 0), of(value, 1), of(value, 2), of(value, 3)};
  requireFinite(numbers);
  return {numbers.begin(), numbers.begin() + width};
}

Document::Document(double fps, Frame last) : fps_(fps), last_(last) { model.asset.generator = "x3flow"; }

Document::Block Document::store(List<std::byte> bytes, Usage usage, std::size_t stride) {
  requireRoom(size_ += bytes.size() + 3);
  const auto [entry, isNew] = views_.try_emplace({usage, stride}, viewBytes_.size());
  if (isNew) {
    tinygltf::BufferView& view = model.bufferViews.emplace_back();
    view.buffer = 0;
    if (usage == Usage::vertices) view.target = TINYGLTF_TARGET_ARRAY_BUFFER;
    if (usage == Usage::indices) view.target = TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER;
    view.byteStride = stride;
    viewBytes_.emplace_back();
  }
  std::vector<unsigned char>& data = viewBytes_[entry->second];
  const std::size_t offset = data.size();
  data.resize(offset + (bytes.size() + 3) / 4 * 4);
  std::memcpy(&data[offset], bytes.data(), bytes.size());
  return {entry->second, static_cast<int>(offset)};
}

int Document::addAccessor(List<std::byte> bytes, int componentType, int width, Usage usage) {
  const std::size_t size = width * tinygltf::GetComponentSizeInBytes(componentType);
  const Block block = store(bytes, usage, usage == Usage::vertices ? size : 0);
  tinygltf::Accessor accessor;
  accessor.bufferView = block.view;
  accessor.byteOffset = block.offset;
  accessor.componentType = componentType;
  accessor.type = typeOfWidth(width);
  accessor.count = bytes.size() / size;
  return append(model.accessors, std::move(accessor));
}

// Not every program reads sparse accessors, so they are kept for where they save much.
int Document::addSparse(List<std::uint32_t> indices, List<float> numbers, int width, std::size_t count,
                        Usage usage) {
  if (count <= 4 * indices.size() + 64) {
    std::vector<float> all(count * width);
    for (std::size_t i = 0; i < indices.size(); ++i)
      std::copy_n(&numbers[i * width], width, &all[std::size_t{indices[i]} * width]);
    return addAccessor(bytesOf(all), TINYGLTF_COMPONENT_TYPE_FLOAT, width, usage);
  }
  tinygltf::Accessor accessor;
  accessor.componentType = TINYGLTF_COMPONENT_TYPE_FLOAT;
  accessor.type = typeOfWidth(width);
  accessor.count = count;
  if (!indices.empty()) {
    const Block places = store(std::as_bytes(indices), Usage::sparse, 0);
    const Block values = store(bytesOf(numbers), Usage::sparse, 0);
    accessor.sparse = {static_cast<int>(indices.size()),
                       true,
                       {places.offset, places.view, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT},
                       {values.view, values.offset}};
  }
  return append(model.accessors, std::move(accessor));
}

void Document::setBounds(int accessor, List<float> numbers, int width, bool holdsZero) {
  std::vector<double>& least = model.accessors[accessor].minValues;
  std::vector<double>& most = model.accessors[accessor].maxValues;
  for (int axis = 0; axis < width; ++axis) {
    float low = holdsZero ? 0 : numbers[axis];
    float high = low;
    for (std::size_t i = axis; i < numbers.size(); i += width) {
      low = std::min(low, numbers[i]);
      high = std::max(high, numbers[i]);
    }
    least.push_back(low);
    most.push_back(high);
  }
}

int Document::addAttribute(List<float> numbers, int width) {
  return addAccessor(bytesOf(numbers), TINYGLTF_COMPONENT_TYPE_FLOAT, width, Usage::vertices);
}

int Document::addPositions(List<Vec3f> positions) {
  const int accessor = addAttribute(numbersOf(positions), 3);
  setBounds(accessor, numbersOf(positions), 3, false);
  return accessor;
}

int Document::addJoints(List<std::uint16_t> joints) {
  return addAccessor(std::as_bytes(joints), TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, 4, Usage::vertices);
}

int Document::addIndices(List<std::uint32_t> indices, std::size_t vertexCount) {
  if (vertexCount > std::numeric_limits<std::uint16_t>::max())
    return addAccessor(std::as_bytes(indices), TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, 1, Usage::indices);
  const std::vector<std::uint16_t> narrow(indices.begin(), indices.end());
  return addAccessor(std::as_bytes(std::span(narrow)), TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, 1,
                     Usage::indices);
}

int Document::addMatrices(List<Matrix4f> matrices) {
  return addAccessor(bytesOf(numbersOf(matrices)), TINYGLTF_COMPONENT_TYPE_FLOAT, 16, Usage::matrices);
}

int Document::addOffsets(List<std::pair<std::uint32_t, Vec3f>> offsets, std::size_t count) {
  std::vector<std::uint32_t> indices;
  std::vector<float> numbers;
  for (const auto& [index, offset] : offsets) {
    indices.push_back(index);
    numbers.insert(numbers.end(), {offset.x, offset.y, offset.z});
  }
  const int accessor = addSparse(indices, numbers, 3, count, Usage::vertices);
  setBounds(accessor, numbers, 3, offsets.size() < count);
  return accessor;
}

std::vector<Document::Tick> Document::ticksOf(List<Curve> curves, bool isStepped) const {
  std::vector<Tick> ticks;
  for (const Curve& curve : curves) {
    for (const Curve::Key& key : curve.keys()) {
      if (key.isJump && !isStepped) ticks.push_back(2 * key.frame - 1);
      ticks.push_back(2 * key.frame);
    }
  }
  // An animation lasts as long as its longest channel.
  if (animation_.samplers.empty()) ticks.push_back(2 * last_);
  std::sort(ticks.begin(), ticks.end());
  ticks.erase(std::unique(ticks.begin(), ticks.end()), ticks.end());
  return ticks;
}

int Document::addSampler(const std::vector<Tick>& ticks, int output, bool isStepped) {
  const auto [input, isNew] = inputs_.try_emplace(ticks);
  if (isNew) {
    std::vector<float> times;
    for (const Tick tick : ticks) {
      const float time = floatTimeOf(std::ceil(tick / 2.0) / fps_);
      times.push_back(tick % 2 == 0 ? time : std::nextafter(time, 0.0F));
    }
    input->second = addAccessor(bytesOf(times), TINYGLTF_COMPONENT_TYPE_FLOAT, 1, Usage::animation);
    setBounds(input->second, times, 1, false);
  }
  tinygltf::AnimationSampler sampler;
  sampler.input = input->second;
  sampler.output = output;
  sampler.interpolation = isStepped ? "STEP" : "LINEAR";
  return append(animation_.samplers, std::move(sampler));
}

int Document::addSampler(const Curve& curve, const Output& output) {
  const bool isStepped = onlyJumps({&curve, 1});
  const std::vector<Tick> ticks = ticksOf({&curve, 1}, isStepped);
  std::vector<float> numbers;
  std::size_t key = 0;
  for (const Tick tick : ticks) {
    if (key + 1 < curve.keys().size() && 2 * curve.keys()[key + 1].frame == tick) ++key;
    for (int i = 0; i < output.width; ++i) numbers.push_back(output.of(curve.keys()[key].value, i));
  }
  return addSampler(
      ticks, addAccessor(bytesOf(numbers), TINYGLTF_COMPONENT_TYPE_FLOAT, output.width, Usage::animation),
      isStepped);
}

// One sampler holds every weight at every key of any, though most are zero.
int Document::addWeightSampler(List<Curve> weights) {
  const bool isStepped = onlyJumps(weights);
  const std::vector<Tick> ticks = ticksOf(weights, isStepped);
  requireRoom(ticks.size() * weights.size());
  std::vector<std::pair<std::uint32_t, float>> entries;
  for (std::size_t target = 0; target < weights.size(); ++target) {
    const List<Curve::Key> keys = weights[target].keys();
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const Curve::Key& from = keys[i];
      const Curve::Key to = i + 1 < keys.size() ? keys[i + 1] : Curve::Key{last_ + 1, true};
      const double way = to.isJump ? 0 : double{to.value.x} - from.value.x;
      if (from.value.x == 0 && way == 0) continue;
      for (std::size_t at = std::lower_bound(ticks.begin(), ticks.end(), 2 * from.frame) - ticks.begin();
           at < ticks.size() && ticks[at] < 2 * to.frame; ++at) {
        const double share = (std::ceil(ticks[at] / 2.0) - from.frame) / (to.frame - from.frame);
        entries.emplace_back(at * weights.size() + target, from.value.x + share * way);
      }
    }
  }
  std::sort(entries.begin(), entries.end());
  std::vector<std::uint32_t> indices;
  std::vector<float> numbers;
  for (const auto& [index, number] : entries) {
    indices.push_back(index);
    numbers.push_back(number);
  }
  return addSampler(ticks, addSparse(indices, numbers, 1, ticks.size() * weights.size(), Usage::animation),
                    isStepped);
}

void Document::animateNode(int node, std::string path, int sampler) {
  tinygltf::AnimationChannel& channel = animation_.channels.emplace_back();
  channel.sampler = sampler;
  channel.target_node = node;
  channel.target_path = std::move(path);
}

void Document::animateProperty(std::string pointer, int sampler) {
  animateNode(-1, "pointer", sampler);
  const std::string extension(pointerExtension);
  animation_.channels.back().target_extensions[extension] =
      tinygltf::Value(tinygltf::Value::Object{{"pointer", tinygltf::Value(std::move(pointer))}});
  useExtension(extension);
}

void Document::useExtension(const std::string& name) {
  std::vector<std::string>& used = model.extensionsUsed;
  if (std::find(used.begin(), used.end(), name) == used.end()) used.push_back(name);
}

std::string Document::finish() && {
  animation_.name = "run";
  if (!animation_.channels.empty()) model.animations.push_back(std::move(animation_));
  if (size_ > 0) model.buffers.emplace_back().data.reserve(size_);
  for (std::size_t view = 0; view < viewBytes_.size(); ++view) {
    const std::vector<unsigned char> bytes = std::move(viewBytes_[view]);
    std::vector<unsigned char>& data = model.buffers[0].data;
    model.bufferViews[view].byteOffset = data.size();
    model.bufferViews[view].byteLength = bytes.size();
    data.insert(data.end(), bytes.begin(), bytes.end());
  }
  std::ostringstream stream;
  tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, stream, false, true);
  std::string file = std::move(stream).str();
  requireRoom(file.size());

  // tinygltf 2.7 gives every channel a node, which one with a pointer must not have. Spaces keep the length.
  constexpr std::string_view noNode = R"("node":-1,)";
  const std::string_view json(file.data(), file.size() - (size_ > 0 ? model.buffers[0].data.size() : 0));
  for (std::size_t at = json.find(noNode); at != std::string_view::npos; at = json.find(noNode, at))
    std::fill_n(&file[at], noNode.size(), ' ');
  return file;
}

}  // namespace x3flow::gltf
