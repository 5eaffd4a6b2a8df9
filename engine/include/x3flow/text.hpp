// Values as text. Numbers are the shortest that read back as the same bits, in any locale.
#pragma once

#include <x3flow/scene.hpp>
#include <x3flow/value.hpp>

namespace x3flow {

/// In Classic VRML syntax, as events files take it. Nodes are named from `scene`, which may be null for NULL.
/// `digits` rounds floats; doubles get four more.
void appendClassic(std::string& text, const Value& value, const Scene* scene, int digits = 0);

inline constexpr std::size_t briefElements = 8;
/// For people: one line, with six digits and the first few elements of a list.
void appendBrief(std::string& text, const Value& value, const Scene* scene);
std::string brief(const Value& value, const Scene& scene);
/// With control characters as `\n` and `\x1b`, so that they cannot start a line or command a terminal.
void appendPrintable(std::string& text, std::string_view raw);

/// Booleans, numbers and strings; a flat array for a vector, rotation, matrix or image; an array of those for
/// an MF value; a node's name, or null.
void appendJson(std::string& text, const Value& value, const Scene* scene);

/// Quoted and escaped. Bytes that are not UTF-8 are taken for Latin-1.
void appendJson(std::string& text, std::string_view string);
void appendNumber(std::string& text, double number);

}  // namespace x3flow
