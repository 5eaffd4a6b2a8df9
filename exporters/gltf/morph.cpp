#include "exporters/gltf/morph.hpp"

#include "nodes/math.hpp"

namespace x3flow::gltf {
namespace {

// What blending floats loses, as a share of the largest.
constexpr float rounding = 1e-6F;
// Each frame is compared with the whole basis, so past this size a new one is begun.
constexpr std::size_t largestBasis = 32;

double largestOf(const glm::dvec3& vector) {
  return std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)});
}

}  // namespace

Morph::Morph(List<Vec3f> first, double precision)
    : base_(first.begin(), first.end()), precision_(precision) {}

void Morph::expect(const Value& keyValue, std::size_t keyCount) {
  if (keyCount == 0 || keyValue.size() < keyCount) return;
  const List<Vec3f> all = keyValues_.emplace_back(keyValue).view<Vec3f>();
  const std::size_t length = all.size() / keyCount;
  for (std::size_t key = 1; key < keyCount; ++key) {
    Interval interval{all.subspan((key - 1) * length, length), all.subspan(key * length, length)};
    const List<float> from = numbersOf(interval.from);
    const List<float> to = numbersOf(interval.to);
    for (std::size_t i = 0; i < from.size(); ++i) {
      if (std::abs(to[i] - from[i]) > std::abs(to[interval.pivot] - from[interval.pivot])) interval.pivot = i;
      interval.tolerance =
          std::max(interval.tolerance, rounding * std::max(std::abs(from[i]), std::abs(to[i])));
    }
    intervals_.push_back(interval);
  }
}

void Morph::add(Frame frame, List<Vec3f> vectors, bool isJump) {
  changesLength_ |= vectors.size() != base_.size();
  if (vectors.size() > base_.size())
    base_.insert(base_.end(), vectors.begin() + std::ssize(base_), vectors.end());
  std::vector<Weight> weights;
  if (!matchKeys(vectors, weights)) span(vectors, weights);
  for (const Weight& old : weights_) {
    if (std::none_of(weights.begin(), weights.end(),
                     [&](const Weight& it) { return it.target == old.target; }))
      targets_[old.target].weight.add(frame, glm::vec4(0), isJump);
  }
  for (const Weight& weight : weights)
    targets_[weight.target].weight.add(frame, {weight.value, 0, 0, 0}, isJump);
  weights_ = std::move(weights);
}

void Morph::finish() {
  for (Target& target : targets_) target.weight.finish();
}

bool Morph::matchKeys(List<Vec3f> vectors, std::vector<Weight>& weights) {
  for (std::size_t tried = 0; tried < intervals_.size(); ++tried) {
    const Interval& interval = intervals_[lastInterval_];
    if (const std::optional<float> fraction = fractionIn(interval, vectors)) {
      for (const auto& [key, share] : {std::pair(interval.from, 1 - *fraction), {interval.to, *fraction}}) {
        if (share == 0) continue;
        if (const std::optional<std::size_t> target = targetOf(key)) weights.push_back({*target, share});
      }
      return true;
    }
    lastInterval_ = (lastInterval_ + 1) % intervals_.size();
  }
  return false;
}

std::optional<float> Morph::fractionIn(const Interval& interval, List<Vec3f> vectors) {
  if (vectors.size() != interval.from.size()) return std::nullopt;
  const List<float> now = numbersOf(vectors);
  const List<float> from = numbersOf(interval.from);
  const List<float> to = numbersOf(interval.to);
  const double way = double{to[interval.pivot]} - from[interval.pivot];
  const double gone = double{now[interval.pivot]} - from[interval.pivot];
  const auto fraction = static_cast<float>(way == 0 ? 0 : std::clamp(gone / way, 0.0, 1.0));
  const auto fits = [&](std::size_t i) {
    return std::abs(from[i] + fraction * (to[i] - from[i]) - now[i]) <= interval.tolerance;
  };
  if (!fits(interval.pivot) || !fits(lastMismatch_ % now.size())) return std::nullopt;
  for (std::size_t i = 0; i < now.size(); ++i) {
    if (fits(i)) continue;
    lastMismatch_ = i;
    return std::nullopt;
  }
  return fraction;
}

std::optional<std::size_t> Morph::targetOf(List<Vec3f> key) {
  const auto [known, isNew] = targetsByAddress_.try_emplace(key.data());
  if (!isNew || std::equal(key.begin(), key.end(), base_.begin())) return known->second;
  const auto [equal, isFirst] = targetsByBytes_.try_emplace(
      {reinterpret_cast<const char*>(key.data()), key.size_bytes()}, targets_.size());
  if (isFirst) {
    std::vector<Vec3f>& offsets = targets_.emplace_back().offsets;
    for (std::size_t i = 0; i < key.size(); ++i)
      offsets.push_back(fromVector<Vec3f>(toVector(key[i]) - toVector(base_[i])));
  }
  return known->second = equal->second;
}

// Gram-Schmidt: whatever the basis cannot make up becomes a further target.
void Morph::span(List<Vec3f> vectors, std::vector<Weight>& weights) {
  if (vectors.empty()) return;
  if (basis_.size() == largestBasis ||
      (!basis_.empty() && targets_[basis_[0]].offsets.size() != vectors.size()))
    basis_.clear();
  std::vector<glm::dvec3> rest(vectors.size());
  glm::dvec3 least = toVector(vectors[0]);
  glm::dvec3 most = least;
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    const glm::dvec3 vector = toVector(vectors[i]);
    rest[i] = vector - toVector(base_[i]);
    least = glm::min(least, vector);
    most = glm::max(most, vector);
  }
  for (const std::size_t target : basis_) {
    const std::vector<Vec3f>& offsets = targets_[target].offsets;
    double along = 0;
    double square = 0;
    for (std::size_t i = 0; i < rest.size(); ++i) {
      const glm::dvec3 offset = toVector(offsets[i]);
      along += glm::dot(rest[i], offset);
      square += glm::dot(offset, offset);
    }
    const double weight = along / square;
    for (std::size_t i = 0; i < rest.size(); ++i) rest[i] -= toVector(offsets[i]) * weight;
    weights.push_back({target, static_cast<float>(weight)});
  }

  double error = 0;
  for (const glm::dvec3& vector : rest) error = std::max(error, largestOf(vector));
  const double extent = largestOf(most - least);
  if (error <= precision_ * extent + rounding * std::max(largestOf(least), largestOf(most))) return;
  // A target as large as the list keeps its weights near the range that editors expect.
  const double weight = error / std::max(extent, error);
  basis_.push_back(targets_.size());
  weights.push_back({targets_.size(), static_cast<float>(weight)});
  std::vector<Vec3f>& offsets = targets_.emplace_back().offsets;
  for (const glm::dvec3& vector : rest) offsets.push_back(fromVector<Vec3f>(vector / weight));
}

}  // namespace x3flow::gltf
