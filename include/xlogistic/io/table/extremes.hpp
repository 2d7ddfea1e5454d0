#pragma once

// The range of a column of numbers, and ends of it such as -999 that may be a survey's code for "no answer".

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "xlogistic/io/column_report.hpp"
#include "xlogistic/io/table/cells.hpp"

namespace xlogistic::detail {

/// A run of sevens, eights or nines: 99, -9, 888, 9998, 999.9. One digit alone is too often a true value, unless
/// negative.
inline bool looks_like_sentinel(double value) {
  constexpr double longest = 1e12;
  if (std::abs(value) < 7 || std::abs(value) > longest || (value > 0 && value < 77)) return false;
  std::string digits = number_text(std::abs(value));
  std::erase(digits, '.');
  const std::size_t run = digits.find_first_not_of(digits[0]);
  return digits[0] >= '7' &&
         (run == std::string::npos || (digits[0] == '9' && run + 1 == digits.size() && digits[run] >= '7'));
}

struct Extremes {
  /// Codes come in families, such as 997, 998 and 999, or 777, 888 and 999.
  static bool is_of_family(double cell, double end) {
    return std::abs(cell - end) <= 2 || 9 * cell == 8 * end || 9 * cell == 7 * end;
  }

  double lowest = std::numeric_limits<double>::max();
  double highest = std::numeric_limits<double>::lowest();
  /// How many cells are at an end that looks like a sentinel, and the range without such ends.
  std::size_t at_lowest = 0;
  std::size_t at_highest = 0;
  double ordinary_lowest = lowest;
  double ordinary_highest = highest;

  void add(const Extremes& other) {
    at_lowest = (lowest <= other.lowest ? at_lowest : 0) + (other.lowest <= lowest ? other.at_lowest : 0);
    at_highest = (highest >= other.highest ? at_highest : 0) + (other.highest >= highest ? other.at_highest : 0);
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
    ordinary_lowest = std::min(ordinary_lowest, other.ordinary_lowest);
    ordinary_highest = std::max(ordinary_highest, other.ordinary_highest);
  }

  /// The ends that lie over half the others' range away from them, or are the only negative value.
  [[nodiscard]] std::vector<CellCount> sentinels() const {
    std::vector<CellCount> found;
    if (ordinary_lowest >= ordinary_highest) return found;
    const double far = (ordinary_highest - ordinary_lowest) / 2;
    if (at_lowest > 0 && (ordinary_lowest - lowest > far || (lowest < 0 && ordinary_lowest >= 0)))
      found.push_back({number_text(lowest), at_lowest});
    if (at_highest > 0 && highest - ordinary_highest > far) found.push_back({number_text(highest), at_highest});
    return found;
  }
};

/// One for each slot of measured cells. Only the columns that have a suspicious end are read again.
inline std::vector<Extremes> extremes_of(const Cells& cells) {
  struct Suspect {
    std::size_t slot;
    bool is_low;
    bool is_high;
  };
  std::vector<Extremes> all(cells.texts.size());
  std::vector<Suspect> suspects;
  for (std::size_t slot = 0; slot < cells.lowest.size(); ++slot) {
    Extremes& ends = all[slot] = {cells.lowest[slot], cells.highest[slot]};
    const Suspect suspect{slot, looks_like_sentinel(ends.lowest), looks_like_sentinel(ends.highest)};
    if (!suspect.is_low && !suspect.is_high) continue;
    suspects.push_back(suspect);
    std::swap(ends.ordinary_lowest, ends.ordinary_highest);
  }
  for (std::size_t i = 0; i < cells.rows && !suspects.empty(); ++i) {
    for (const auto [slot, is_low, is_high] : suspects) {
      Extremes& ends = all[slot];
      const double cell = cells(i, slot);
      if (Cell::is_text(cell)) continue;
      if (is_low && Extremes::is_of_family(cell, ends.lowest)) {
        ends.at_lowest += static_cast<std::size_t>(cell == ends.lowest);
      } else if (is_high && Extremes::is_of_family(cell, ends.highest)) {
        ends.at_highest += static_cast<std::size_t>(cell == ends.highest);
      } else {
        ends.ordinary_lowest = std::min(ends.ordinary_lowest, cell);
        ends.ordinary_highest = std::max(ends.ordinary_highest, cell);
      }
    }
  }
  return all;
}

}  // namespace xlogistic::detail
