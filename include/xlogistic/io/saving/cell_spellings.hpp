#pragma once

// The cells that an exported model knows. It cannot run the readers, so it carries lists.

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "xlogistic/io/cells/levels.hpp"
#include "xlogistic/io/encoding.hpp"

namespace xlogistic::detail {

/// `text` with the ASCII letters of its first `capitals` bytes in upper case, and the others in lower case.
inline std::string with_capitals(std::string text, std::size_t capitals) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char from = i < capitals ? 'a' : 'A';
    if (text[i] >= from && text[i] < from + 26) text[i] = static_cast<char>(text[i] ^ ('a' ^ 'A'));
  }
  return text;
}

/// "New York" for "new york".
inline std::string with_title_case(const std::string& text) {
  std::string title;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    end = std::min(text.find_first_of(" -", begin), text.size() - 1) + 1;
    title += with_capitals(text.substr(begin, end - begin), 1);
  }
  return title;
}

/// The usual ways to write `text` that the readers take for it.
inline std::set<std::string> usual_spellings(const std::string& text, bool ignores_case) {
  if (level_spelling(text + ".0") == text) return {text, text + ".0", text + ",0"};
  const std::string lower = with_capitals(text, 0);
  if (!ignores_case && !is_truth_value(lower)) return {text};
  return {text,
          lower,
          lower_case(text),
          with_capitals(text, 1),
          with_title_case(text),
          with_capitals(text, text.size()),
          lower == "nan" ? "NaN" : text};
}

/// Each text that has a prediction, in the order of its bytes, with the place of the level that it stands for.
inline std::map<std::string, std::size_t> level_spellings(const Input& input, const Encoding& encoding) {
  std::map<std::string, std::size_t> places;
  for (std::size_t place = 0; place < input.levels.size(); ++place) {
    for (const std::string& text : usual_spellings(input.levels[place], encoding.merges_case))
      places.emplace(text, place);
  }
  const auto mark_missing = [&](const std::string& text) {
    places.erase(text);
    if (input.fill) places[text] = static_cast<std::size_t>(*input.fill);
  };
  mark_missing("");
  for (const std::string& missing : encoding.missing) {
    // As in the readers, case matters in one or two letters: Na is sodium.
    for (const std::string& text : usual_spellings(missing, missing.size() > 2)) mark_missing(text);
  }
  for (std::size_t place = 0; place < input.levels.size(); ++place) places[input.levels[place]] = place;
  // The readers trim cells. One space is what follows a comma, or comes along from a web page.
  for (const auto& [text, place] : std::map(places)) {
    for (const std::string space : {" ", "\u00A0"}) {
      if (encoding.levels_by_value && space != " ") continue;
      places.emplace(space + text, place);
      places.emplace(text + space, place);
    }
  }
  return places;
}

/// The place of the level that any other text stands for. As in the readers, a model that imputes takes it for missing.
inline std::optional<std::size_t> place_of_unseen(const Input& input) {
  return input.fill ? std::optional(static_cast<std::size_t>(*input.fill)) : std::nullopt;
}

/// The numbers that mean a missing cell, such as -999.
inline std::vector<double> missing_numbers(const Encoding& encoding) {
  std::vector<double> numbers;
  for (const std::string& missing : encoding.missing) {
    if (const auto number = parse_number(missing); number && is_finite(*number)) numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace xlogistic::detail
