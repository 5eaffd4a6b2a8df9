// The interpolators that are not linear: Hermite splines (19.2.4), Squad (19.4.13) and EaseInEaseOut
// (19.4.4).
#include "nodes/interpolation/keyframes.hpp"
#include "nodes/math.hpp"
#include "nodes/standard.hpp"

namespace x3flow {
namespace {

template <class T>
class SplineCurve final : public KeyedCurve<T> {
 public:
  /// The two ends, and the tangents that leave the first and reach the second.
  using Terms = std::array<T, 4>;
  static constexpr Curve::Form form{sizeof(Terms) / sizeof(float)};

  void declare(Ports& port) override {
    KeyedCurve<T>::declare(port);
    port("keyVelocity", keyVelocity_);
    port("closed", closed_);
    port("normalizeVelocity", normalizeVelocity_);
    port("", pathLength_);
  }

  void preset() const override {
    KeyedCurve<T>::preset();
    measurePath();
  }

  [[nodiscard]] std::optional<float> react(const Tick& tick) const override {
    if (this->key.last() || this->keyValue.last() || normalizeVelocity_.last()) measurePath();
    return Curve::react(tick);
  }

  [[nodiscard]] double fit(Interval interval, std::span<float> terms) const override {
    const Terms fitted{fromVector<T>(point(interval.from)), fromVector<T>(point(interval.to)),
                       fromVector<T>(tangent(interval.from, true)),
                       fromVector<T>(tangent(interval.to, false))};
    return Curve::keep(fitted, terms);
  }

  void send(List<float> terms, float progress) const override {
    const auto t = Curve::kept<Terms>(terms);
    const double u = progress;
    const double arrival = u * u * (3 - 2 * u);
    this->value_changed.send(fromVector<T>((1 - arrival) * toVector(t[0]) + arrival * toVector(t[1]) +
                                           u * (u - 1) * ((u - 1) * toVector(t[2]) + u * toVector(t[3]))));
  }

 private:
  using Vector = VectorOf<T>;

  [[nodiscard]] std::size_t lastKey() const { return (*this->key).size() - 1; }
  [[nodiscard]] Vector point(std::size_t i) const { return toVector(valueAt(*this->keyValue, i)); }

  void measurePath() const {
    if (!*normalizeVelocity_ || this->isEmpty()) return;
    double length = 0;
    for (std::size_t i = 0; i < lastKey(); ++i) length += glm::distance(point(i), point(i + 1));
    pathLength_.preset(length);
  }

  /// There is one for each key, or one for each end, or none.
  [[nodiscard]] std::optional<Vector> givenVelocity(std::size_t i) const {
    const List<T> given = *keyVelocity_;
    const bool forEach = given.size() == lastKey() + 1;
    if (!forEach && (given.size() != 2 || (i != 0 && i != lastKey()))) return std::nullopt;
    const Vector velocity = toVector(given[forEach || i == 0 ? i : 1]);
    const double speed = glm::length(velocity);
    return *normalizeVelocity_ && speed > 0 ? velocity * (*pathLength_ / speed) : velocity;
  }

  [[nodiscard]] Vector tangent(std::size_t i, bool leaving) const {
    const List<float> keys = *this->key;
    const std::size_t last = lastKey();
    const std::optional<Vector> given = givenVelocity(i);
    const bool isClosed = *closed_ && last > 1 && !given && point(0) == point(last);
    if ((i == 0 || i == last) && !isClosed) return given.value_or(Vector(0));
    // The ends of a closed spline are one point, with a neighbour on each side.
    const std::size_t previous = (i == 0 ? last : i) - 1;
    const std::size_t next = (i == last ? 0 : i) + 1;
    const double before = double{keys[previous + 1]} - keys[previous];
    const double after = double{keys[next]} - keys[next - 1];
    const double factor = before + after > 0 ? 2 * (leaving ? before : after) / (before + after) : 0;
    return factor * given.value_or((point(next) - point(previous)) / 2.0);
  }

  InOut<List<T>> keyVelocity_;
  InOut<bool> closed_, normalizeVelocity_;
  Init<double> pathLength_;
};

class SquadCurve final : public KeyedCurve<Rotation, Turn> {
 public:
  struct Arc {
    Arc() = default;
    Arc(const glm::dquat& start, const glm::dquat& end) : from(start), turn(turnBetween(start, end)) {}
    [[nodiscard]] glm::dquat at(double u) const { return turnedBy(from, glm::dvec3(turn) * u); }

    glm::quat from{};
    glm::vec3 turn{};
  };
  /// Between the two ends, and between their control points.
  using Terms = std::array<Arc, 2>;
  static constexpr Form form{sizeof(Terms) / sizeof(float)};

  void preset() const override {
    if (!(*keyValue).empty()) value_changed.preset(Turn::exactly((*keyValue).front()));
  }

  [[nodiscard]] double fit(Interval interval, std::span<float> terms) const override {
    const Terms fitted{Arc(orientation(interval.from), orientation(interval.to)),
                       Arc(control(interval.from), control(interval.to))};
    return Curve::keep(fitted, terms);
  }

  void send(List<float> terms, float progress) const override {
    const auto t = Curve::kept<Terms>(terms);
    const double u = progress;
    value_changed.send(toTurn(Arc(t[0].at(u), t[1].at(u)).at(2 * u * (1 - u))));
  }

 private:
  [[nodiscard]] glm::dquat orientation(std::size_t i) const { return toQuaternion(valueAt(*keyValue, i)); }

  [[nodiscard]] glm::dquat control(std::size_t i) const {
    const glm::dquat here = orientation(i);
    if (i == 0 || i + 1 == (*key).size()) return here;
    return turnedBy(here,
                    -(turnBetween(here, orientation(i + 1)) + turnBetween(here, orientation(i - 1))) / 4.0);
  }
};

/// Sends the eased fraction within the key interval, as X_ITE does.
class EaseCurve final : public Curve {
 public:
  /// How much of the interval speeds up and how much slows down; and whether it lies past the last key.
  static constexpr Form form{3};

  void declare(Ports& port) override {
    declareKeys(port);
    port("modifiedFraction_changed", modifiedFraction_);
    port("easeInEaseOut", ease_);
  }

  [[nodiscard]] bool isEmpty() const override { return (*key).empty() || (*ease_).empty(); }

  [[nodiscard]] double fit(Interval interval, std::span<float> terms) const override {
    const double out = valueAt(*ease_, interval.from).y;
    const double in = valueAt(*ease_, interval.to).x;
    const double scale = out + in < 0 ? 0 : 1 / std::max(out + in, 1.0);
    terms[0] = static_cast<float>(out * scale);
    terms[1] = static_cast<float>(in * scale);
    terms[2] = interval.from == interval.to && interval.from > 0 ? 1 : 0;
    return 1;
  }

  void send(List<float> terms, float progress) const override {
    const float a = terms[0];
    const float b = terms[1];
    const float u = std::max(progress, terms[2]);
    const float c = 1 / (2 - a - b);
    if (u < a) {
      modifiedFraction_.send(c * u * u / a);
    } else if (u <= 1 - b) {
      modifiedFraction_.send(c * (2 * u - a));
    } else {
      modifiedFraction_.send(1 - c * (1 - u) * (1 - u) / b);
    }
  }

 private:
  Out<float> modifiedFraction_;
  InOut<List<Vec2f>> ease_;
};

}  // namespace

void addSplines(Registry& registry) {
  attachCurve<SplineCurve<float>>(registry.at("SplineScalarInterpolator"));
  attachCurve<SplineCurve<Vec2f>>(registry.at("SplinePositionInterpolator2D"));
  attachCurve<SplineCurve<Vec3f>>(registry.at("SplinePositionInterpolator"));
  attachCurve<SquadCurve>(registry.at("SquadOrientationInterpolator"));
  attachCurve<EaseCurve>(registry.at("EaseInEaseOut"));
}

}  // namespace x3flow
