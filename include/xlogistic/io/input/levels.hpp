#pragma once

// When two cells are the same level, and in which order levels come.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xlogistic/io/input/numbers.hpp"
#include "xlogistic/io/input/text.hpp"

namespace xlogistic::detail {

inline bool is_truth_value(std::string_view lower) {
  return lower == "yes" || lower == "no" || lower == "true" || lower == "false";
}

/// One spelling for each number, so that "2.0" is "2". Plain digits may be a code, and keep their zeros and length.
inline std::string level_spelling(std::string_view cell, Notation notation = {}) {
  const auto number = std::ranges::all_of(cell, is_digit) ? std::nullopt : parse_number(cell, notation);
  return number && std::abs(*number) < 0x1p53 ? number_text(*number) : std::string(cell);
}

/// Equal for the spellings of one level.
inline std::string level_key(std::string spelling, bool merges_case) {
  std::string lower = lower_case(spelling);
  return merges_case || is_truth_value(lower) ? std::move(lower) : std::move(spelling);
}

/// By value if all are numbers, otherwise by their keys' code points.
inline void sort_levels(std::vector<std::string>& levels, bool merges_case) {
  const bool are_numbers = std::ranges::all_of(levels, [](const auto& text) { return parse_number(text).has_value(); });
  std::vector<std::pair<std::pair<double, std::string>, std::string>> keyed;
  keyed.reserve(levels.size());
  for (std::string& level : levels) {
    auto key = std::pair(are_numbers ? *parse_number(level) : 0, level_key(level, merges_case));
    keyed.emplace_back(std::move(key), std::move(level));
  }
  std::ranges::sort(keyed);
  for (std::size_t k = 0; k < levels.size(); ++k) levels[k] = std::move(keyed[k].second);
}

/// The place of the level that a user's option names. Letter case only matters where it tells levels apart.
inline std::optional<std::size_t> find_named(const std::vector<std::string>& levels, std::string_view given) {
  for (const std::string& spelling : {std::string(given), level_spelling(trimmed(given))}) {
    const auto exact = std::ranges::find(levels, spelling);
    if (exact != levels.end()) return static_cast<std::size_t>(exact - levels.begin());
  }
  const auto is_alike = [lower = lower_case(trimmed(given))](const auto& level) { return lower_case(level) == lower; };
  if (std::ranges::count_if(levels, is_alike) != 1) return {};
  return static_cast<std::size_t>(std::ranges::find_if(levels, is_alike) - levels.begin());
}

}  // namespace xlogistic::detail
