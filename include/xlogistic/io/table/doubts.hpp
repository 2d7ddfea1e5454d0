#pragma once

// Columns of text that are unlikely to be categories, and levels that may or may not be the same.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "xlogistic/io/table/survey.hpp"

namespace xlogistic::detail {

/// Each run of digits becomes "9".
inline std::string shape_of(std::string_view text) {
  std::string shape;
  for (const char c : text) {
    if (!is_digit(c) || !shape.ends_with('9')) shape += is_digit(c) ? '9' : c;
  }
  return shape;
}

inline bool looks_like_date(std::string_view text) {
  const std::string shape = lower_case(shape_of(text));
  for (const std::string_view start : {"9-9-9", "9/9/9", "9.9.9", "9:9"}) {
    if (shape.starts_with(start)) return true;
  }
  if (shape.find('9') == std::string::npos || shape.size() > 32) return false;
  const std::size_t start = std::min(shape.find_first_not_of("9 .-/"), shape.size());
  const std::string word = shape.substr(start, shape.find_first_of("9 .-/,", start) - start);
  constexpr std::string_view months[] = {"january", "february", "march",     "april",   "may",      "june",
                                         "july",    "august",   "september", "october", "november", "december"};
  return word.size() >= 3 &&
         std::ranges::any_of(months, [&](std::string_view month) { return month.starts_with(word); });
}

/// A number, or one dressed up: "1,234", "$5", "12 %", "(40)", "40-". Not a range such as "10-19".
inline bool looks_like_number(std::string_view text) {
  std::string shape = shape_of(text);
  for (const std::string_view symbol : {"$", "€", "£", "¥", "%", "(", ")", " ", "\u00A0", "\u202F", "'", ",", "."}) {
    for (auto at = shape.find(symbol); at != std::string::npos; at = shape.find(symbol, at))
      shape.erase(at, symbol.size());
  }
  shape = shape_of(shape);
  return shape == "9" || shape == "-9" || shape == "9-" || parse_number(text);
}

/// The first of a column's texts that is not a number, if the column is mostly numbers.
inline const SurveyedText* stray_among_numbers(const SurveyedColumn& column, std::size_t filled) {
  // Cells that were read as numbers have lost their spelling, and can never become levels.
  if (column.numbers > 0) return column.texts.empty() ? nullptr : column.texts.data();
  std::size_t cells = 0;
  std::size_t levels = 0;
  for (const SurveyedText& text : column.texts) {
    if (!looks_like_number(text.text)) continue;
    cells += text.count;
    ++levels;
  }
  if (2 * cells <= filled && (levels <= 12 || 2 * levels <= column.texts.size())) return nullptr;
  const auto stray = std::ranges::find_if(
      column.texts, [&](const SurveyedText& text) { return !parse_number(text.text, column.notation); });
  return stray == column.texts.end() ? nullptr : &*stray;
}

/// Why a cell was not read as a number, and the option that settles it.
inline std::string advice_on_stray(std::string_view cell) {
  if (has_leading_zero(cell) && is_digits(cell))
    return "Its leading zero suggests a code; if it is a quantity, name the column with --numeric.";
  return is_number_by_either_mark(cell) ? "Give the decimal mark with --decimal."
                                        : "Mend it, or name it with --missing if it means that.";
}

/// Why a column that has text should not be made into levels unasked.
inline std::optional<std::string> doubt_about(const SurveyedColumn& column, const Survey& survey) {
  if (column.texts.empty()) return {};
  const std::size_t filled = survey.rows - column.missing;
  const SurveyedText& first = column.texts[0];
  const std::string example = join(survey.place(column, first), ": ", shown(first.text));
  const auto dates = std::ranges::count_if(column.texts, looks_like_date, &SurveyedText::text);
  if (column.numbers == 0 && 2 * dates > std::ssize(column.texts))
    return example + " is a date or a time. Turn the column into a number, such as days since a start.";
  if (const SurveyedText* stray = stray_among_numbers(column, filled)) {
    return join(survey.place(column, *stray), ": ", shown(stray->text),
                " is not a number, though most of the column looks like numbers. ", advice_on_stray(stray->text));
  }
  const std::size_t levels = column.texts.size();
  if ((levels > 12 && 2 * levels > filled) || (levels > 4 && levels == filled))
    return join(example, " is one of ", levels, " values in ", filled, " rows, so the column holds ids or free text.",
                parse_number(first.text, column.notation) ? " If they are quantities, name it with --numeric." : "");
  return {};
}

/// Every letter outside ASCII becomes one mark, however its accents are written. This finds pairs to look at, not
/// equals.
inline std::string outline_of(std::string_view text) {
  std::string outline;
  while (!text.empty()) {
    const char32_t c = take_character(text);
    if (is_loose_accent(c) && !outline.empty()) outline.pop_back();
    outline += c < 0x80 ? static_cast<char>(c) : '\x80';
  }
  return outline;
}

/// Without spaces, visible or not.
inline std::string ink_of(std::string_view text) {
  std::string ink;
  while (!text.empty()) {
    const std::string_view before = text;
    if (const char32_t c = take_character(text); c != ' ' && !is_invisible(c))
      ink += before.substr(0, before.size() - text.size());
  }
  return ink;
}

/// Throws if a level with an invisible character inside it looks like another.
inline void require_distinct_looks(const SurveyedColumn& column, const Survey& survey) {
  const auto has_invisible = [](const SurveyedText& level) {
    for (std::string_view rest = level.text; !rest.empty();) {
      if (is_invisible(take_character(rest))) return true;
    }
    return false;
  };
  if (std::ranges::none_of(column.texts, has_invisible)) return;
  std::unordered_map<std::string, const SurveyedText*> by_ink;
  for (const SurveyedText& text : column.texts) {
    const auto [earlier, is_new] = by_ink.try_emplace(ink_of(text.text), &text);
    if (is_new || (!has_invisible(text) && !has_invisible(*earlier->second))) continue;
    fail(survey.place(column, text), ": ", shown(text.text), " differs from ", shown(earlier->second->text), " (line ",
         earlier->second->line,
         ") only by an invisible character, such as a no-break space; mend it, or give --case keep if they are two "
         "levels");
  }
}

/// Throws if two levels may be spellings of one.
inline void require_distinct_levels(const SurveyedColumn& column, const Survey& survey) {
  require_distinct_looks(column, survey);
  std::unordered_map<std::string, const SurveyedText*> by_case;
  std::unordered_map<std::string, const SurveyedText*> by_outline[2];
  for (const SurveyedText& text : column.texts) {
    const auto [earlier, is_new] = by_case.try_emplace(lower_case(text.text), &text);
    if (!is_new) {
      fail(survey.place(column, text), ": ", shown(text.text), " differs from ", shown(earlier->second->text),
           " (line ", earlier->second->line,
           ") only in letter case; give --case merge if they are one level, or --case keep if two");
    }
    const bool is_loose = has_loose_accent(text.text);
    const std::string outline = outline_of(text.text);
    if (outline.find('\x80') == std::string::npos) continue;
    by_outline[is_loose ? 1 : 0][outline] = &text;
    if (const auto other = by_outline[is_loose ? 0 : 1].find(outline); other != by_outline[is_loose ? 0 : 1].end()) {
      fail(survey.place(column, text), ": ", shown(text.text), " and ", shown(other->second->text), " (line ",
           other->second->line,
           ") write their accents in different Unicode forms; save the file in one form, or give --case keep if they "
           "are two levels");
    }
  }
}

}  // namespace xlogistic::detail
