// The linear interpolators (19.4).
#include "nodes/interpolation/keyframes.hpp"
#include "nodes/math.hpp"
#include "nodes/standard.hpp"

namespace x3flow {
namespace {

template <class T>
class LineCurve final : public KeyedCurve<T> {
 public:
  static constexpr std::size_t width = widthOf(typeOf<T>);
  static constexpr Curve::Form form{2 * width, std::array{blendLine1, blendLine2, blendLine3}[width - 1]};

  [[nodiscard]] double fit(Interval interval, std::span<float> terms) const override {
    const List<T> values = *this->keyValue;
    return Curve::keep(std::array{valueAt(values, interval.from), valueAt(values, interval.to)}, terms);
  }
};

class OrientationCurve final : public KeyedCurve<Rotation> {
 public:
  static constexpr Form form{8, blendArc};

  [[nodiscard]] double fit(Interval interval, std::span<float> terms) const override {
    const List<Rotation> values = *keyValue;
    const Vec4f start = quaternionOf(valueAt(values, interval.from));
    const glm::dvec4 from = toVector(start);
    const glm::dvec4 to = toVector(quaternionOf(valueAt(values, interval.to)));
    const double cosine = glm::dot(from, to);
    // Negating one end takes the short way round.
    const glm::dvec4 across = (to - from * (cosine / glm::dot(from, from))) * (cosine < 0 ? -1.0 : 1.0);
    const double sine = glm::length(across);
    const auto perpendicular = fromVector<Vec4f>(sine > 0 ? across / sine : across);
    std::memcpy(terms.data(), &start, sizeof start);
    std::memcpy(&terms[4], &perpendicular, sizeof perpendicular);
    return std::atan2(sine, std::abs(cosine));
  }
};

/// Blends in HSV (19.4.1), with hue in sixths of a turn.
class ColorCurve final : public KeyedCurve<Color> {
 public:
  static constexpr Form form{6};

  [[nodiscard]] double fit(Interval interval, std::span<float> terms) const override {
    glm::vec3 from = toHsv(valueAt(*keyValue, interval.from));
    glm::vec3 to = toHsv(valueAt(*keyValue, interval.to));
    // A grey has no hue, so it takes that of the other end. Hue goes the shorter way round.
    if (from.y == 0) from.x = to.x;
    if (to.y == 0) to.x = from.x;
    if (std::abs(to.x - from.x) > 3) (to.x < from.x ? to.x : from.x) += 6;
    return keep(std::array{from, to}, terms);
  }

  void send(List<float> terms, float u) const override {
    const glm::vec3 hsv =
        glm::mix(glm::vec3(terms[0], terms[1], terms[2]), glm::vec3(terms[3], terms[4], terms[5]), u);
    const auto channel = [&](float offset) {
      const float turned = offset + hsv.x;
      const float sector = turned - (turned < 6 ? 0.0F : turned < 12 ? 6.0F : 12.0F);
      return hsv.z * (1 - hsv.y * std::clamp(std::min(sector, 4 - sector), 0.0F, 1.0F));
    };
    value_changed.send({channel(5), channel(3), channel(1)});
  }

 private:
  static glm::vec3 toHsv(const Color& c) {
    const float value = std::max({c.r, c.g, c.b});
    const float chroma = value - std::min({c.r, c.g, c.b});
    if (chroma == 0 || value == 0) return {0, 0, value};
    float hue = 4 + (c.r - c.g) / chroma;
    if (value == c.g) hue = 2 + (c.b - c.r) / chroma;
    if (value == c.r) hue = (c.g - c.b) / chroma;
    return {hue < 0 ? hue + 6 : hue, chroma / value, value};
  }
};

/// Sends a list, of which keyValue holds one for each key.
template <class T>
class ListCurve : public KeyedCurve<T, List<T>> {
 public:
  /// It reads its values when it sends, so its terms only name the keys.
  static constexpr Curve::Form form{sizeof(Interval) / sizeof(float)};

  void preset() const override {
    if (!isEmpty()) this->value_changed.preset(listAt(0));
  }
  [[nodiscard]] bool isEmpty() const override { return length() == 0; }
  [[nodiscard]] double fit(Interval interval, std::span<float> terms) const override {
    return Curve::keep(interval, terms);
  }
  void send(List<float> terms, float u) const override {
    const auto interval = Curve::kept<Interval>(terms);
    blend(listAt(interval.from), listAt(interval.to), u, this->value_changed.overwrite(length()));
    this->value_changed.publish();
  }

 private:
  virtual void blend(List<T> from, List<T> to, float u, std::span<T> result) const {
    blendLists(&from[0].x, &to[0].x, u, {&result[0].x, result.size() * widthOf(typeOf<T>)});
  }

  [[nodiscard]] std::size_t length() const {
    const std::size_t keys = (*this->key).size();
    return keys == 0 ? 0 : (*this->keyValue).size() / keys;
  }
  [[nodiscard]] List<T> listAt(std::size_t index) const {
    const std::size_t size = length();
    return (*this->keyValue).subspan(index * size, size);
  }
};

/// Moves each vector at constant speed along the shorter great arc (19.4.5).
class NormalCurve final : public ListCurve<Vec3f> {
  void blend(List<Vec3f> from, List<Vec3f> to, float u, std::span<Vec3f> result) const override {
    blendDirections(from.data(), to.data(), u, result);
  }
};

}  // namespace

void addInterpolators(Registry& registry) {
  attachCurve<LineCurve<float>>(registry.at("ScalarInterpolator"));
  attachCurve<LineCurve<Vec2f>>(registry.at("PositionInterpolator2D"));
  attachCurve<LineCurve<Vec3f>>(registry.at("PositionInterpolator"));
  attachCurve<OrientationCurve>(registry.at("OrientationInterpolator"));
  attachCurve<ColorCurve>(registry.at("ColorInterpolator"));
  attachCurve<ListCurve<Vec2f>>(registry.at("CoordinateInterpolator2D"));
  attachCurve<ListCurve<Vec3f>>(registry.at("CoordinateInterpolator"));
  attachCurve<NormalCurve>(registry.at("NormalInterpolator"));
}

}  // namespace x3flow
