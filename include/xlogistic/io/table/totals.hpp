#pragma once

// A spreadsheet's row of totals, which would pass for a row with a class of its own.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "xlogistic/io/table/survey.hpp"

namespace xlogistic::detail {

/// With fewer rows above it, a row may be their sum by chance.
inline constexpr std::size_t fewest_summed_rows = 5;

inline bool says_total(std::string_view text) {
  const std::string lower = lower_case(text.substr(0, text.find(':')));
  return lower == "total" || lower == "totals" || lower == "grand total" || lower == "sum";
}

/// The text of a cell of the last row, unless it is missing or an earlier row has it too.
inline Dictionary::Entry* new_in_last_row(Cells& cells, std::size_t slot) {
  const double last = cells(cells.rows - 1, slot);
  if (!Cell::is_text(last) || Cell::text(last) + 1 != cells.texts[slot].size()) return nullptr;
  for (std::size_t i = 0; i + 1 < cells.rows; ++i) {
    if (Cell::is_text(cells(i, slot)) && Cell::text(cells(i, slot)) == Cell::text(last)) return nullptr;
  }
  Dictionary::Entry& entry = cells.texts[slot][Cell::text(last)];
  return entry.is_missing ? nullptr : &entry;
}

/// Whether each input that has a number in the last row has the sum of its column there, and not all of them 0.
inline bool ends_with_sums(const Cells& cells) {
  constexpr double rounding = 1e-6;
  bool has_sum = false;
  for (std::size_t slot = 0; slot < cells.width; ++slot) {
    const double last = cells(cells.rows - 1, slot);
    if (Cell::is_text(last)) continue;
    double sum = 0;
    for (std::size_t i = 0; i + 1 < cells.rows; ++i) sum += Cell::is_text(cells(i, slot)) ? 0 : cells(i, slot);
    if (std::abs(sum - last) > rounding * std::abs(last)) return false;
    has_sum = has_sum || last != 0;
  }
  return has_sum;
}

/// Takes out a last row that has the sums of the others, and a label of its own or the word "total". Returns its line.
inline std::optional<std::size_t> remove_totals(Cells& cells, const Slots& slots) {
  if (cells.rows <= fewest_summed_rows) return {};
  std::optional<std::size_t> line;
  std::vector<Dictionary::Entry*> entries;
  for (const std::size_t slot : cells.slots_with_text()) {
    Dictionary::Entry* const entry = new_in_last_row(cells, slot);
    if (entry == nullptr) continue;
    entries.push_back(entry);
    if (slots.all[slot].role == ColumnUse::label || says_total(entry->text)) line = entry->line;
  }
  if (!line || !ends_with_sums(cells)) return {};
  for (Dictionary::Entry* const entry : entries) entry->is_missing = true;
  --cells.rows;
  cells.measure(slots);
  return line;
}

/// A label that occurs once, and is the word "total" or the sum of the others and far above them.
inline const SurveyedText* label_of_totals(const SurveyedColumn& labels, std::size_t rows) {
  double sum = 0;
  std::vector<double> values;
  for (const SurveyedText& text : labels.texts) {
    values.push_back(parse_number(text.text).value_or(0));
    sum += values.back() * static_cast<double>(text.count);
  }
  for (std::size_t k = 0; k < values.size() && rows > fewest_summed_rows; ++k) {
    if (labels.texts[k].count != 1) continue;
    const auto is_near = [&](double other) { return std::abs(other) + 1 >= std::abs(values[k]); };
    if (says_total(labels.texts[k].text) ||
        (2 * values[k] == sum && values.size() > 2 && std::ranges::count_if(values, is_near) == 1))
      return &labels.texts[k];
  }
  return nullptr;
}

}  // namespace xlogistic::detail
