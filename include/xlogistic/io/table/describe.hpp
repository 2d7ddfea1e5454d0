#pragma once

// From a survey of a table to the reports of its columns, and the notes on what may have been misread.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "xlogistic/io/table/survey.hpp"

namespace xlogistic::detail {

/// `levels` are those of the column's texts that are in use, in order.
inline ColumnReport describe(const SurveyedColumn& column, const std::vector<std::string>& levels) {
  ColumnReport report{
      .name = column.name, .use = column.slot.role, .level_count = levels.size(), .missing = column.missing};
  for (std::size_t k = 0; k < std::min(levels.size(), ColumnReport::most_levels); ++k) {
    const auto text = std::ranges::find(column.texts, levels[k], &SurveyedText::text);
    report.levels.push_back({levels[k], text == column.texts.end() ? 0 : text->count});
  }
  for (const SurveyedText& text : column.missing_texts) report.missing_spellings.push_back({text.text, text.count});
  if (column.numbers == 0) return report;
  report.lowest = column.extremes.lowest;
  report.highest = column.extremes.highest;
  report.sentinels = column.extremes.sentinels();
  return report;
}

/// A note on two levels such as 250.1 and 250.10, or nothing.
inline std::string note_on_equal_numbers(const SurveyedColumn& column) {
  std::unordered_map<std::string, std::string_view> first;
  for (const SurveyedText& text : column.texts) {
    if (!parse_number(text.text, column.notation)) continue;
    const auto [other, is_new] = first.emplace(spelling_by_value(text.text, column.notation), text.text);
    if (!is_new)
      return join("In ", shown(column.name), ", ", shown(other->second), " and ", shown(text.text),
                  " are different levels, though equal as numbers.");
  }
  return {};
}

/// Each reading that the user may want to overrule, with the option that does so.
inline void note_guesses(const SurveyedColumn& column, const ColumnReport& report, std::vector<std::string>& notes) {
  for (const auto& [value, cells] : report.sentinels) {
    notes.push_back(join(shown(column.name), " has ", value, " in ", counted(cells, "row"),
                         ", far from its other values. If that means a missing cell, give --missing=", value, '.'));
  }
  if (report.level_count == 0) return;
  for (const auto& [spelling, cells] : report.missing_spellings) {
    if (spelling.empty()) continue;
    notes.push_back(join("In ", shown(column.name), ", ", shown(spelling), " is taken for a missing cell in ",
                         counted(cells, "row"), ". If it is a level, give --not-missing ", shown(spelling), '.'));
  }
  if (report.use != ColumnUse::feature) return;
  if (std::string note = note_on_equal_numbers(column); !note.empty()) notes.push_back(std::move(note));
  const auto is_number = [&](const SurveyedText& text) { return parse_number(text.text, column.notation).has_value(); };
  const auto padded = std::ranges::find_if(column.texts, has_leading_zero, &SurveyedText::text);
  if (column.slot.is_declared || padded == column.texts.end() || !std::ranges::all_of(column.texts, is_number)) return;
  notes.push_back(join(shown(column.name), " is a category, since ", shown(padded->text),
                       " has a leading zero. If it is a quantity, name it with --numeric."));
}

}  // namespace xlogistic::detail
