#include "analysis/comparison.hpp"

#include <x3flow/text.hpp>

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>

namespace x3flow {
namespace {

double toleranceAt(double expected, std::optional<double> within) {
  return within.value_or(1e-5 * std::max(1.0, std::abs(expected)));
}

// In doubles, since rounding to floats would use up much of the tolerance.
glm::dquat exactQuaternion(const Rotation& rotation) {
  const glm::dvec3 axis(rotation.x, rotation.y, rotation.z);
  return axis == glm::dvec3(0) ? glm::dquat(1, 0, 0, 0)
                               : glm::angleAxis(double{rotation.angle}, glm::normalize(axis));
}

bool rotationsAgree(const Rotation& expected, const Rotation& actual, std::optional<double> within) {
  if (expected == actual) return true;
  const glm::dquat turn = exactQuaternion(actual) * glm::conjugate(exactQuaternion(expected));
  const double angle = 2 * std::atan2(glm::length(glm::dvec3(turn.x, turn.y, turn.z)), std::abs(turn.w));
  return angle <= toleranceAt(expected.angle, within);
}

std::string elementOf(const Value& list, std::size_t index) {
  const std::size_t width = widthOf(list.type());
  std::string text;
  visitScalar(list.type(), [&]<class S>(std::type_identity<S>) {
    const FieldType type =
        singleOf(list.type()) == FieldType::SFImage ? FieldType::SFInt32 : singleOf(list.type());
    appendBrief(text, Value::of(list.view<S>().subspan(index * width, width), type), nullptr);
  });
  return text;
}

}  // namespace

std::size_t firstDifference(const Value& expected, const Value& actual, std::optional<double> within) {
  const auto countSame = [&]<class T>(std::type_identity<T> /*type*/, const auto& same) {
    const List<T> a = expected.view<T>();
    const List<T> b = actual.view<T>();
    return static_cast<std::size_t>(std::mismatch(a.begin(), a.end(), b.begin(), b.end(), same).first -
                                    a.begin());
  };
  if (singleOf(expected.type()) == FieldType::SFRotation) {
    return countSame(std::type_identity<Rotation>(),
                     [&](const Rotation& a, const Rotation& b) { return rotationsAgree(a, b, within); });
  }
  return visitScalar(expected.type(),
                     [&]<class S>(std::type_identity<S> type) {
                       return countSame(type, [&](const S& a, const S& b) {
                         if constexpr (std::is_floating_point_v<S>) {
                           return a == b || std::abs(double{a} - b) <= toleranceAt(a, within);
                         } else if constexpr (std::is_same_v<S, std::int32_t>) {
                           return std::abs(static_cast<double>(a) - b) <= within.value_or(0);
                         } else {
                           return a == b;
                         }
                       });
                     }) /
         widthOf(expected.type());
}

bool agree(const Value& expected, const Value& actual, std::optional<double> within) {
  return expected.type() == actual.type() && expected.size() == actual.size() &&
         firstDifference(expected, actual, within) == expected.size();
}

std::string whereListsDiffer(const Value& expected, const Value& actual, std::optional<double> within) {
  if (expected.type() != actual.type() || expected.size() != actual.size() ||
      expected.size() <= briefElements || scalarOf(expected.type()) == Scalar::Node)
    return "";
  const std::size_t index = firstDifference(expected, actual, within);
  return index == expected.size() ? ""
                                  : fmt::format("; element {} is {}, not {}", index, elementOf(actual, index),
                                                elementOf(expected, index));
}

}  // namespace x3flow
