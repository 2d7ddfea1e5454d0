#pragma once

// How an exported model finds a cell's level.

#include <cstddef>
#include <map>
#include <string>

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

/// Each text that has a prediction, in the order of its bytes, with the place of the level that it stands for.
/// Where case is merged, a level is also known in lower case, in upper case and with one capital.
inline std::map<std::string, std::size_t> level_spellings(const xlogistic::Input& input, const Encoding& encoding) {
  std::map<std::string, std::size_t> places;
  for (std::size_t place = 0; encoding.merges_case && place < input.levels.size(); ++place) {
    for (const std::size_t capitals : {std::size_t{0}, std::size_t{1}, std::string::npos})
      places.emplace(with_capitals(input.levels[place], capitals), place);
  }
  const auto mark_missing = [&](const std::string& text) {
    places.erase(text);
    if (input.fill) places[text] = static_cast<std::size_t>(*input.fill);
  };
  mark_missing("");
  for (const std::string& text : encoding.missing) mark_missing(text);
  for (std::size_t place = 0; place < input.levels.size(); ++place) places[input.levels[place]] = place;
  return places;
}

}  // namespace xlogistic::detail
