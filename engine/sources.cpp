#include <x3flow/detail/sources.hpp>

#include <algorithm>

namespace x3flow {

std::vector<std::uint32_t> lineStartsOf(std::string_view text) {
  const char ending = lineEndingOf(text);
  std::vector<std::uint32_t> starts{0};
  for (auto at = text.find(ending); at != std::string_view::npos; at = text.find(ending, at + 1)) {
    starts.push_back(static_cast<std::uint32_t>(at + 1));
  }
  starts.shrink_to_fit();
  return starts;
}

std::uint32_t Sources::add(std::string name, std::vector<std::uint32_t> lineStarts) {
  const auto file = static_cast<std::uint32_t>(files_.size());
  files_.push_back(
      {std::move(name), std::make_shared<const std::vector<std::uint32_t>>(std::move(lineStarts))});
  return file;
}

std::uint32_t Sources::append(const Sources& other) {
  const auto first = static_cast<std::uint32_t>(files_.size());
  files_.insert(files_.end(), other.files_.begin(), other.files_.end());
  warnings_.insert(warnings_.end(), other.warnings_.begin(), other.warnings_.end());
  return first;
}

Location Sources::locate(Place place) const {
  const std::vector<std::uint32_t>& starts = *files_[place.file].lineStarts;
  if (starts.empty()) return {name(place.file)};
  const auto next = std::upper_bound(starts.begin(), starts.end(), place.offset);
  return {name(place.file), static_cast<std::uint32_t>(next - starts.begin()), place.offset - next[-1] + 1};
}

Location Sources::lineOf(Place place) const {
  Location location = locate(place);
  location.column = 0;
  return location;
}

void Sources::warn(Problem problem, Place place, std::string message) {
  ++attempts_;
  if (said_.emplace(place.file, place.offset, message).second) {
    warnings_.push_back({problem, locate(place), std::move(message)});
  }
}

void Sources::fail(Place place, std::string message) const {
  throw LoadError(locate(place), std::move(message));
}

void Sources::sortWarnings() {
  const auto key = [&](const Location& at) {
    return std::tuple<bool, const std::string&, unsigned, unsigned>(at.file != name(0), at.file, at.line,
                                                                    at.column);
  };
  std::stable_sort(warnings_.begin(), warnings_.end(), [&](const Diagnostic& a, const Diagnostic& b) {
    return key(a.location) < key(b.location);
  });
}

}  // namespace x3flow
