// The 42 field types of X3D, and the C++ types that stand for them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace x3flow {

// clang-format off
struct Vec2f { float x = 0, y = 0; bool operator==(const Vec2f&) const = default; };
struct Vec3f { float x = 0, y = 0, z = 0; bool operator==(const Vec3f&) const = default; };
struct Vec4f { float x = 0, y = 0, z = 0, w = 0; bool operator==(const Vec4f&) const = default; };
struct Vec2d { double x = 0, y = 0; bool operator==(const Vec2d&) const = default; };
struct Vec3d { double x = 0, y = 0, z = 0; bool operator==(const Vec3d&) const = default; };
struct Vec4d { double x = 0, y = 0, z = 0, w = 0; bool operator==(const Vec4d&) const = default; };
struct Color { float r = 0, g = 0, b = 0; bool operator==(const Color&) const = default; };
struct ColorRGBA { float r = 0, g = 0, b = 0, a = 0; bool operator==(const ColorRGBA&) const = default; };
/// An axis and an angle in radians.
struct Rotation { float x = 0, y = 0, z = 1, angle = 0; bool operator==(const Rotation&) const = default; };

/// Matrices hold their numbers in file order, which is column-major for column vectors.
using Matrix3f = std::array<float, 9>;
using Matrix3d = std::array<double, 9>;
using Matrix4f = std::array<float, 16>;
using Matrix4d = std::array<double, 16>;

/// A node of one scene.
enum class NodeId : std::uint32_t { null = 0xFFFFFFFF };

/// An MF value, as a view. SFImage and MFImage are `List<std::int32_t>`, numbers as in the file.
template <class T>
using List = std::span<const T>;

/// Each MF type follows its SF type.
enum class FieldType : std::uint8_t {
  SFBool, MFBool, SFInt32, MFInt32, SFFloat, MFFloat, SFDouble, MFDouble, SFTime, MFTime,
  SFString, MFString, SFNode, MFNode, SFImage, MFImage,
  SFColor, MFColor, SFColorRGBA, MFColorRGBA, SFRotation, MFRotation,
  SFVec2f, MFVec2f, SFVec3f, MFVec3f, SFVec4f, MFVec4f, SFVec2d, MFVec2d, SFVec3d, MFVec3d, SFVec4d, MFVec4d,
  SFMatrix3f, MFMatrix3f, SFMatrix4f, MFMatrix4f, SFMatrix3d, MFMatrix3d, SFMatrix4d, MFMatrix4d,
};
// clang-format on
inline constexpr std::size_t fieldTypeCount = 42;

/// What a value is made of.
enum class Scalar : std::uint8_t { Bool, Int32, Float, Double, String, Node };

namespace detail {

struct Shape {
  std::string_view name;
  Scalar scalar;
  std::uint8_t width;
};

inline constexpr std::array<Shape, fieldTypeCount / 2> shapes{{
    {"Bool", Scalar::Bool, 1},       {"Int32", Scalar::Int32, 1},     {"Float", Scalar::Float, 1},
    {"Double", Scalar::Double, 1},   {"Time", Scalar::Double, 1},     {"String", Scalar::String, 1},
    {"Node", Scalar::Node, 1},       {"Image", Scalar::Int32, 1},     {"Color", Scalar::Float, 3},
    {"ColorRGBA", Scalar::Float, 4}, {"Rotation", Scalar::Float, 4},  {"Vec2f", Scalar::Float, 2},
    {"Vec3f", Scalar::Float, 3},     {"Vec4f", Scalar::Float, 4},     {"Vec2d", Scalar::Double, 2},
    {"Vec3d", Scalar::Double, 3},    {"Vec4d", Scalar::Double, 4},    {"Matrix3f", Scalar::Float, 9},
    {"Matrix4f", Scalar::Float, 16}, {"Matrix3d", Scalar::Double, 9}, {"Matrix4d", Scalar::Double, 16},
}};

constexpr const Shape& shapeOf(FieldType type) { return shapes[static_cast<std::size_t>(type) / 2]; }

template <FieldType Type>
using Is = std::integral_constant<FieldType, Type>;

}  // namespace detail

constexpr Scalar scalarOf(FieldType type) { return detail::shapeOf(type).scalar; }
/// Scalars per element: 3 for SFVec3f and for MFVec3f.
constexpr std::size_t widthOf(FieldType type) { return detail::shapeOf(type).width; }
constexpr bool isMultiple(FieldType type) { return static_cast<unsigned>(type) % 2 == 1; }
/// Whether values of this type vary in length.
constexpr bool isList(FieldType type) { return isMultiple(type) || type == FieldType::SFImage; }
constexpr FieldType multipleOf(FieldType type) { return FieldType(static_cast<unsigned>(type) | 1U); }
constexpr FieldType singleOf(FieldType type) { return FieldType(static_cast<unsigned>(type) & ~1U); }

std::string nameOf(FieldType type);
std::optional<FieldType> fieldTypeNamed(std::string_view name);

// clang-format off
template <class T> struct TypeOf;
template <> struct TypeOf<bool> : detail::Is<FieldType::SFBool> {};
template <> struct TypeOf<std::int32_t> : detail::Is<FieldType::SFInt32> {};
template <> struct TypeOf<float> : detail::Is<FieldType::SFFloat> {};
template <> struct TypeOf<double> : detail::Is<FieldType::SFDouble> {};
template <> struct TypeOf<std::string> : detail::Is<FieldType::SFString> {};
template <> struct TypeOf<NodeId> : detail::Is<FieldType::SFNode> {};
template <> struct TypeOf<Color> : detail::Is<FieldType::SFColor> {};
template <> struct TypeOf<ColorRGBA> : detail::Is<FieldType::SFColorRGBA> {};
template <> struct TypeOf<Rotation> : detail::Is<FieldType::SFRotation> {};
template <> struct TypeOf<Vec2f> : detail::Is<FieldType::SFVec2f> {};
template <> struct TypeOf<Vec3f> : detail::Is<FieldType::SFVec3f> {};
template <> struct TypeOf<Vec4f> : detail::Is<FieldType::SFVec4f> {};
template <> struct TypeOf<Vec2d> : detail::Is<FieldType::SFVec2d> {};
template <> struct TypeOf<Vec3d> : detail::Is<FieldType::SFVec3d> {};
template <> struct TypeOf<Vec4d> : detail::Is<FieldType::SFVec4d> {};
template <> struct TypeOf<Matrix3f> : detail::Is<FieldType::SFMatrix3f> {};
template <> struct TypeOf<Matrix4f> : detail::Is<FieldType::SFMatrix4f> {};
template <> struct TypeOf<Matrix3d> : detail::Is<FieldType::SFMatrix3d> {};
template <> struct TypeOf<Matrix4d> : detail::Is<FieldType::SFMatrix4d> {};
template <class T> struct TypeOf<List<T>> : detail::Is<multipleOf(TypeOf<T>::value)> {};
// clang-format on

template <class T>
inline constexpr FieldType typeOf = TypeOf<T>::value;

/// The type whose C++ type also stands for `type`: times are doubles, and images lists of integers.
constexpr FieldType representationOf(FieldType type) {
  switch (type) {
    case FieldType::SFTime: return FieldType::SFDouble;
    case FieldType::MFTime: return FieldType::MFDouble;
    case FieldType::SFImage:
    case FieldType::MFImage: return FieldType::MFInt32;
    default: return type;
  }
}

/// Calls `visit(std::type_identity<S>{})`, where S is the C++ type of `type`'s scalars.
template <class Visitor>
decltype(auto) visitScalar(FieldType type, Visitor&& visit) {
  switch (scalarOf(type)) {
    case Scalar::Bool: return visit(std::type_identity<bool>{});
    case Scalar::Int32: return visit(std::type_identity<std::int32_t>{});
    case Scalar::Float: return visit(std::type_identity<float>{});
    case Scalar::Double: return visit(std::type_identity<double>{});
    case Scalar::String: return visit(std::type_identity<std::string>{});
    case Scalar::Node: break;
  }
  return visit(std::type_identity<NodeId>{});
}

/// False if any number is NaN or infinite.
template <class T>
bool isFinite(const T& value) {
  if constexpr (isList(typeOf<T>)) {
    return std::all_of(value.begin(), value.end(), [](const auto& element) { return isFinite(element); });
  } else if constexpr (scalarOf(typeOf<T>) == Scalar::Float || scalarOf(typeOf<T>) == Scalar::Double) {
    // By their bits, since the host may build with -ffast-math. A full exponent carries into the sign.
    using Bits = std::conditional_t<scalarOf(typeOf<T>) == Scalar::Float, std::uint32_t, std::uint64_t>;
    constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
    constexpr Bits lowestExponent = Bits{1} << (sizeof(Bits) == 4 ? 23 : 52);
    Bits carries = 0;
    for (const Bits bits : std::bit_cast<std::array<Bits, widthOf(typeOf<T>)>>(value))
      carries |= (bits & ~sign) + lowestExponent;
    return carries < sign;
  } else {
    return true;
  }
}

enum class Access : std::uint8_t { initializeOnly, inputOnly, outputOnly, inputOutput };

constexpr bool receives(Access access) {
  return access == Access::inputOnly || access == Access::inputOutput;
}
constexpr bool sends(Access access) { return access == Access::outputOnly || access == Access::inputOutput; }
/// Whether a file may give the field a value.
constexpr bool isAuthored(Access access) {
  return access == Access::initializeOnly || access == Access::inputOutput;
}

std::string_view nameOf(Access access);
/// Takes the words of X3D and those of VRML97.
std::optional<Access> accessNamed(std::string_view name);

}  // namespace x3flow
