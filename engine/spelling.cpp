#include "engine/spelling.hpp"

#include <boost/locale/encoding_utf.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace x3flow {
namespace {

constexpr std::size_t longestName = 60;

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

bool isUtf8(std::string_view text) {
  return boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size()) == text;
}

// Levenshtein distance, ignoring case.
std::size_t editDistance(std::string_view a, std::string_view b) {
  std::array<std::size_t, longestName + 1> row{};
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row[b.size()];
}

}  // namespace

Spelling::Spelling(std::string_view written)
    : written_(written), distance_(written.size() / 4 + (written.size() < 6 ? 1 : 0)) {}

void Spelling::consider(std::string_view candidate) {
  const auto [shorter, longer] = std::minmax({written_.size(), candidate.size()});
  if (longer > longestName || longer - shorter > distance_ || candidate == written_) return;
  const std::size_t distance = editDistance(written_, candidate);
  // Ties go to the first in the alphabet, so that the order of candidates does not show.
  if (distance < distance_ || (distance == distance_ && (best_.empty() || candidate < best_))) {
    distance_ = distance;
    best_ = candidate;
  }
}

std::string Spelling::hint() const {
  if (!isUtf8(written_) || !isUtf8(best_))
    return "; a name with accents is not in UTF-8, so save its file as that";
  return best_.empty() ? "" : "; did you mean " + best_ + '?';
}

std::string quote(std::string_view text) {
  return '\'' + std::string(text.substr(0, longestName)) + (text.size() > longestName ? "...'" : "'");
}

}  // namespace x3flow
