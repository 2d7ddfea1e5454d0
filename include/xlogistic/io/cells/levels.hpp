#pragma once

// When two cells are the same level, and in which order levels come.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xlogistic/io/cells/numbers.hpp"
#include "xlogistic/io/cells/text.hpp"
#include "xlogistic/io/encoding.hpp"

namespace xlogistic::detail {

inline bool is_truth_value(std::string_view lower) {
  return lower == "yes" || lower == "no" || lower == "true" || lower == "false";
}

/// A level is the text as written, since 250.1 and 250.10 may be different codes. Only "2.0" is "2": pandas writes
/// whole numbers that way as soon as their column has a missing cell.
constexpr std::string_view level_spelling(std::string_view cell) {
  if (!cell.ends_with(".0") && !cell.ends_with(",0")) return cell;
  const std::string_view whole = cell.substr(0, cell.size() - 2);
  const std::string_view digits = whole.substr(whole.starts_with('-') ? 1 : 0);
  return is_digits(digits) && !has_leading_zero(digits) ? whole : cell;
}

/// One spelling for each number, so that "+1" and "1e0" are "1". Plain digits keep their zeros and length.
inline std::string spelling_by_value(std::string_view cell, Notation notation = {}) {
  const auto number = is_digits(cell) ? std::nullopt : parse_number(cell, notation);
  return number && std::abs(*number) < 0x1p53 ? number_text(*number) : std::string(cell);
}

inline bool are_numbers(const std::vector<std::string>& texts, Notation notation = {}) {
  return std::ranges::all_of(texts, [&](const std::string& text) { return parse_number(text, notation).has_value(); });
}

/// Equal for the spellings of one level.
inline std::string level_key(std::string spelling, bool merges_case) {
  std::string lower = lower_case(spelling);
  return merges_case || is_truth_value(lower) ? std::move(lower) : std::move(spelling);
}

/// The text by which a model knows the level in a cell.
inline std::string level_spelling(std::string_view cell, const Encoding& model, Notation notation = {}) {
  return model.levels_by_value ? spelling_by_value(cell, notation) : std::string(level_spelling(cell));
}

/// By value if all are numbers, otherwise by their keys' code points.
inline void sort_levels(std::vector<std::string>& levels, bool merges_case, Notation notation = {}) {
  const bool by_value = are_numbers(levels, notation);
  std::vector<std::pair<std::pair<double, std::string>, std::string>> keyed;
  keyed.reserve(levels.size());
  for (std::string& level : levels) {
    auto key = std::pair(by_value ? *parse_number(level, notation) : 0, level_key(level, merges_case));
    keyed.emplace_back(std::move(key), std::move(level));
  }
  std::ranges::sort(keyed);
  for (std::size_t k = 0; k < levels.size(); ++k) levels[k] = std::move(keyed[k].second);
}

/// The place of the level that a user's option names. Letter case only matters where it tells levels apart.
inline std::optional<std::size_t> find_named(const std::vector<std::string>& levels, std::string_view given) {
  const std::string written(level_spelling(unpadded(given)));
  for (const std::string& spelling :
       {std::string(given), written, are_numbers(levels) ? spelling_by_value(written) : written}) {
    const auto exact = std::ranges::find(levels, spelling);
    if (exact != levels.end()) return static_cast<std::size_t>(exact - levels.begin());
  }
  const auto is_alike = [lower = lower_case(trimmed(given))](const auto& level) { return lower_case(level) == lower; };
  if (std::ranges::count_if(levels, is_alike) != 1) return {};
  return static_cast<std::size_t>(std::ranges::find_if(levels, is_alike) - levels.begin());
}

}  // namespace xlogistic::detail
