#include "exporters/report/series.hpp"

#include "exporters/report/json.hpp"

#include <charconv>
#include <cmath>

namespace x3flow::page {
namespace {

std::size_t numbersIn(FieldType type) {
  const Scalar scalar = scalarOf(type);
  const bool isReal = scalar == Scalar::Float || scalar == Scalar::Double;
  return isReal || type == FieldType::SFBool || type == FieldType::SFInt32 ? widthOf(type) : 0;
}

/// Among the elements that both lists have.
std::optional<std::size_t> mostChanged(const Value& before, const Value& after, std::size_t width) {
  std::optional<std::size_t> element;
  visitScalar(after.type(), [&]<class S>(std::type_identity<S>) {
    if constexpr (std::is_floating_point_v<S>) {
      const auto old = before.view<S>();
      const auto now = after.view<S>();
      S most = 0;
      for (std::size_t i = 0; i < std::min(old.size(), now.size()); ++i) {
        if (const S change = std::abs(now[i] - old[i]); change > most) {
          most = change;
          element = i / width;
        }
      }
    }
  });
  return element;
}

}  // namespace

Series::Series(FieldType type, std::size_t most, std::optional<std::size_t> element)
    : type_(type),
      most_(most),
      element_(element.value_or(0)),
      width_(numbersIn(type)),
      isChoosing_(!element && isMultiple(type) && width_ > 0) {}

void Series::chooseElement(Frame frame, const Value& value) {
  if (frames_.empty() || frames_.back() == frame) {
    unchanged_ = value;
    return;
  }
  if (value == unchanged_) return;
  isChoosing_ = false;
  element_ = mostChanged(unchanged_, value, width_).value_or(0);
  numbers_.clear();
  for (std::size_t i = 0; i < frames_.size(); ++i) addNumbers(unchanged_);
  unchanged_ = Value();
}

void Series::addNumbers(const Value& value) {
  visitScalar(type_, [&]<class S>(std::type_identity<S>) {
    if constexpr (std::is_arithmetic_v<S>) {
      for (std::size_t i = 0; i < width_; ++i) {
        numbers_.push_back(element_ < value.size()
                               ? static_cast<double>(value.view<S>()[element_ * width_ + i])
                               : std::numeric_limits<double>::quiet_NaN());
      }
    }
  });
}

void Series::removeLast() {
  frames_.pop_back();
  isNumeric() ? numbers_.resize(numbers_.size() - width_) : texts_.pop_back();
}

void Series::add(Frame frame, const Value& value, const Scene& scene) {
  if (isChoosing_) chooseElement(frame, value);
  if (!frames_.empty() && frames_.back() == frame) removeLast();
  frames_.push_back(frame);
  addNumbers(value);
  if (!isNumeric()) texts_.push_back(stringOf(brief(value, scene)));

  const auto width = static_cast<std::ptrdiff_t>(width_);
  const bool isRepeat =
      frames_.size() > 1 &&
      (isNumeric() ? std::equal(numbers_.end() - width, numbers_.end(), numbers_.end() - 2 * width)
                   : texts_.back() == texts_.end()[-2]);
  if (isRepeat) removeLast();
  if (frames_.size() >= 2 * most_) thin(most_);
}

void Series::thin(std::size_t most) {
  // One window leaves four values: its extremes, the first and the last.
  most = std::max<std::size_t>(most, 4);
  if (frames_.size() <= most) return;
  const std::size_t component = mainComponent();
  if (isThinned()) keepExtremes(component);
  while (frames_.size() > most) {
    window_ *= 2;
    keepExtremes(component);
  }
}

std::size_t Series::mainComponent() const {
  std::vector<double> ranges;
  for (std::size_t component = 0; component < width_; ++component) {
    double low = numbers_[component];
    double high = low;
    for (std::size_t i = component; i < numbers_.size(); i += width_) {
      low = std::fmin(low, numbers_[i]);
      high = std::fmax(high, numbers_[i]);
    }
    ranges.push_back(high - low);
  }
  return std::max_element(ranges.begin(), ranges.end()) - ranges.begin();
}

void Series::keepExtremes(std::size_t component) {
  // Text has no extremes, so a window keeps its first and last.
  const auto height = [&](std::size_t i) {
    return isNumeric() ? numbers_[i * width_ + component] : static_cast<double>(i);
  };
  const std::size_t count = frames_.size();
  std::size_t kept = 0;
  for (std::size_t first = 0, end = 0; first < count; first = end) {
    std::size_t lowest = first;
    std::size_t highest = first;
    for (; end < count && frames_[end] / window_ == frames_[first] / window_; ++end) {
      if (height(end) < height(lowest)) lowest = end;
      if (height(end) > height(highest)) highest = end;
    }
    for (std::size_t i = first; i < end; ++i) {
      if (i != lowest && i != highest && i != 0 && i + 1 != count) continue;
      frames_[kept] = frames_[i];
      for (std::size_t k = 0; k < width_; ++k) numbers_[kept * width_ + k] = numbers_[i * width_ + k];
      if (!isNumeric()) texts_[kept].swap(texts_[i]);
      ++kept;
    }
  }
  frames_.resize(kept);
  isNumeric() ? numbers_.resize(kept * width_) : texts_.resize(kept);
}

std::size_t Series::weight(std::size_t most) const {
  constexpr std::size_t lettersInNumber = 8;
  std::size_t letters = 0;
  for (const std::string& text : texts_) letters += text.size();
  const std::size_t each =
      isNumeric() ? width_ : 1 + letters / lettersInNumber / std::max<std::size_t>(texts_.size(), 1);
  return std::min(frames_.size(), most) * each;
}

std::string Series::json() const {
  Frame last = 0;
  std::string json =
      fmt::format(R"({{"window":{},"steps":{},"texts":{},"components":[)", window_,
                  arrayOf(frames_, [&](Frame it) { return std::to_string(it - std::exchange(last, it)); }),
                  arrayOf(texts_, std::identity()));
  // As many as a trace has.
  const int digits = scalarOf(type_) == Scalar::Float ? 7 : 15;
  std::array<char, 32> buffer{};
  for (std::size_t component = 0; component < width_; ++component) {
    json += component == 0 ? "[" : ",[";
    for (std::size_t i = component; i < numbers_.size(); i += width_) {
      if (i != component) json += ',';
      if (std::isfinite(numbers_[i])) {
        json.append(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), numbers_[i] + 0.0,
                                                 std::chars_format::general, digits)
                                       .ptr);
      } else {
        json += "null";
      }
    }
    json += ']';
  }
  return json + "]}";
}

}  // namespace x3flow::page
