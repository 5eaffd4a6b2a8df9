// The values that one field took, in bounded memory.
#pragma once

#include "analysis/history.hpp"

namespace x3flow::page {

class Series {
 public:
  /// It keeps about `most` values. Of a list of vectors or floats it follows one element: by default the one
  /// that moves most when the list first changes.
  Series(FieldType type, std::size_t most, std::optional<std::size_t> element = {});

  /// Frames ascend. A later value for the same frame replaces the earlier.
  void add(Frame frame, const Value& value, const Scene& scene);
  /// Keeps the extremes of ever longer windows, until no more than `most` values are left.
  void thin(std::size_t most);

  [[nodiscard]] std::size_t element() const { return element_; }
  [[nodiscard]] bool isNumeric() const { return width_ > 0; }
  [[nodiscard]] bool isThinned() const { return window_ > 1; }
  /// Roughly how many numbers it would write, if it were thinned to `most` values.
  [[nodiscard]] std::size_t weight(std::size_t most) const;
  [[nodiscard]] std::string json() const;

 private:
  void chooseElement(Frame frame, const Value& value);
  void addNumbers(const Value& value);
  void removeLast();
  /// The one with the widest range.
  [[nodiscard]] std::size_t mainComponent() const;
  void keepExtremes(std::size_t component);

  FieldType type_;
  std::size_t most_, element_;
  /// Numbers for each value; 0 if they are kept as text.
  std::size_t width_;
  bool isChoosing_;
  /// Until an element is chosen: the one value that the list has had.
  Value unchanged_;
  Frame window_ = 1;
  /// Only those in which the value changed.
  std::vector<Frame> frames_;
  std::vector<double> numbers_;
  std::vector<std::string> texts_;
};

}  // namespace x3flow::page
