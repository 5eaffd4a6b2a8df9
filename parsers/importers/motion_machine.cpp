// A Motion Machine figure as Transforms, interpolators and ROUTEs. A clock drives an interpolator for each
// scheme, and that scheme's value is the fraction of an interpolator for each statement that uses it.
#include "engine/scanner.hpp"
#include "parsers/importers/figure.hpp"
#include "parsers/importers/importers.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

namespace x3flow {
namespace {

using Statement = Figure::Statement;
using Kind = Statement::Kind;

constexpr std::size_t usualPeriod = 9;
constexpr double mostQuarterTurns = 4000;

/// Throws SyntaxError if it does not fit a float.
float narrowed(double number, const Statement& statement) {
  if (!(std::abs(number) <= std::numeric_limits<float>::max()))
    throw SyntaxError(statement.offset, "this amount is too large");
  return static_cast<float>(number);
}

Vec3f translationOf(const Statement& statement, double factor) {
  const float distance = narrowed(statement.amount * factor, statement);
  // Adding zero turns -0 into 0.
  return {statement.axis.x * distance + 0.0F, statement.axis.y * distance + 0.0F,
          statement.axis.z * distance + 0.0F};
}

Rotation rotationOf(const Statement& statement, double factor) {
  const double halfTurns = std::remainder(statement.amount * factor, 2);
  return {statement.axis.x, statement.axis.y, statement.axis.z,
          static_cast<float>(halfTurns * std::numbers::pi)};
}

class FigureWriter {
 public:
  FigureWriter(const Figure& figure, Builder& builder) : figure_(figure), scene_(builder) {}

  void write() {
    // The numbered names are given out first, so that no comment takes one.
    const std::string root = scene_.uniqueName("Figure");
    clocks_[usualPeriod] = scene_.uniqueName("Clock");
    std::size_t boxes = 0;
    std::size_t moves = 0;
    for (const Statement& statement : figure_.statements) {
      if (statement.kind == Kind::box) scene_.uniqueName(fmt::format("Box{}", ++boxes));
      if (!statement.scheme.empty()) scene_.uniqueName(fmt::format("Move{}", ++moves));
    }
    scene_.begin("FigureClock", clocks_[usualPeriod]);
    scene_.end();

    scene_.begin("Transform", root);
    depths_.push_back(1);
    for (const Statement& statement : figure_.initial) add(statement);
    for (const Statement& statement : figure_.statements) add(statement);
    closeBlock();
    for (const auto& [statement, name] : moves_) animate(*statement, name);
    scene_.finish();
  }

 private:
  /// The values that a scheme's interpolator can send.
  struct Scheme {
    std::string node;
    double low, high;
  };

  void closeBlock() {
    for (std::size_t open = depths_.back(); open > 0; --open) scene_.end();
    depths_.pop_back();
  }

  void add(const Statement& statement) {
    scene_.offset = statement.offset;
    if (statement.kind == Kind::close) return closeBlock();
    if (statement.kind == Kind::box) return addBox(statement);
    if (statement.kind == Kind::open) {
      constexpr std::size_t longestName = 64;
      const bool isName = statement.comment.size() <= longestName &&
                          statement.comment.find_first_not_of(" \t/") != std::string_view::npos;
      scene_.begin("Transform", isName ? scene_.uniqueName(statement.comment) : "");
      depths_.push_back(1);
      return;
    }
    const bool isAnimated = !statement.scheme.empty();
    scene_.begin(
        "Transform",
        isAnimated ? moves_.emplace_back(&statement, fmt::format("Move{}", moves_.size() + 1)).second : "");
    ++depths_.back();
    const double factor = isAnimated ? figure_.schemes.at(statement.scheme).front() : 1;
    statement.kind == Kind::rotate ? scene_.set("rotation", rotationOf(statement, factor))
                                   : scene_.set("translation", translationOf(statement, factor));
  }

  void addBox(const Statement& box) {
    const auto side = [&](float low, float high) { return narrowed(std::abs(double{high} - low), box); };
    scene_.begin("Transform", fmt::format("Box{}", ++boxes_));
    scene_.set("translation", Vec3f{box.low.x / 2 + box.high.x / 2, box.low.y / 2 + box.high.y / 2,
                                    box.low.z / 2 + box.high.z / 2});
    scene_.begin("Shape");
    scene_.begin("Box", "", "geometry");
    scene_.set("size",
               Vec3f{side(box.low.x, box.high.x), side(box.low.y, box.high.y), side(box.low.z, box.high.z)});
    for (int open = 0; open < 3; ++open) scene_.end();
  }

  const std::string& clockFor(std::size_t period) {
    const auto [entry, isNew] = clocks_.try_emplace(period);
    if (!isNew) return entry->second;
    scene_.begin("FigureClock", entry->second = scene_.uniqueName(fmt::format("Clock{}", period)));
    scene_.set("period", static_cast<double>(period));
    scene_.set("running", false);
    scene_.end();
    scene_.route(clocks_.at(usualPeriod), "time_changed", entry->second, "set_time");
    return entry->second;
  }

  const Scheme& schemeOf(const Statement& statement) {
    const auto [entry, isNew] = schemes_.try_emplace({statement.scheme, statement.isSmooth});
    if (!isNew) return entry->second;
    const std::vector<float>& values = figure_.schemes.at(statement.scheme);
    const auto [low, high] = std::minmax_element(values.begin(), values.end());
    // A spline overshoots its values by up to an eighth of their range.
    const double margin = statement.isSmooth ? (double{*high} - *low) / 4 : 0;
    entry->second = {
        scene_.uniqueName(fmt::format("Scheme_{}{}", statement.scheme, statement.isSmooth ? "_smooth" : "")),
        *low - margin, *high + margin};
    std::vector<float> keys(values.size());
    for (std::size_t i = 0; i < keys.size(); ++i)
      keys[i] = static_cast<float>(static_cast<double>(i) / static_cast<double>(keys.size() - 1));
    scene_.begin(statement.isSmooth ? "SplineScalarInterpolator" : "ScalarInterpolator", entry->second.node);
    scene_.set("key", List<float>(keys));
    scene_.set("keyValue", List<float>(values));
    if (statement.isSmooth) scene_.set("closed", values.front() == values.back());
    scene_.end();
    scene_.route(clockFor(values.size() - 1), "fraction_changed", entry->second.node, "set_fraction");
    return entry->second;
  }

  void animate(const Statement& statement, const std::string& transform) {
    scene_.offset = statement.offset;
    const Scheme& scheme = schemeOf(statement);
    const bool turns = statement.kind == Kind::rotate;
    // An OrientationInterpolator takes the short way, so its keys lie at most a quarter turn apart.
    const double steps =
        std::max(turns ? std::ceil(2 * std::abs(statement.amount) * (scheme.high - scheme.low)) : 1, 1.0);
    if (steps > mostQuarterTurns)
      throw SyntaxError(statement.offset,
                        fmt::format("this turns more than {} times over its scheme", mostQuarterTurns / 4));
    std::vector<float> keys;
    std::vector<Rotation> rotations;
    std::vector<Vec3f> translations;
    for (int i = 0; i <= static_cast<int>(steps); ++i) {
      const float key = keys.emplace_back(narrowed(std::lerp(scheme.low, scheme.high, i / steps), statement));
      turns ? rotations.push_back(rotationOf(statement, key))
            : translations.push_back(translationOf(statement, key));
    }
    const std::string path = scene_.uniqueName(transform + "_path");
    scene_.begin(turns ? "OrientationInterpolator" : "PositionInterpolator", path);
    scene_.set("key", List<float>(keys));
    turns ? scene_.set("keyValue", List<Rotation>(rotations))
          : scene_.set("keyValue", List<Vec3f>(translations));
    scene_.end();
    scene_.route(scheme.node, "value_changed", path, "set_fraction");
    scene_.route(path, "value_changed", transform, turns ? "rotation" : "translation");
  }

  const Figure& figure_;
  SceneWriter scene_;
  /// For each open block: how many Transforms it has opened.
  std::vector<std::size_t> depths_;
  std::size_t boxes_ = 0;
  std::vector<std::pair<const Statement*, std::string>> moves_;
  /// By period.
  std::map<std::size_t, std::string> clocks_;
  std::map<std::pair<std::string, bool>, Scheme> schemes_;
};

}  // namespace

void readMotionMachine(std::string_view text, Builder& builder) {
  const Figure figure(text);
  FigureWriter(figure, builder).write();
}

}  // namespace x3flow
