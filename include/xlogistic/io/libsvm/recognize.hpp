#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "xlogistic/io/cells/numbers.hpp"

namespace xlogistic::detail {

/// Counts the words of lines that are index:value pairs, and the others but for the label.
struct LibsvmWords {
  std::size_t entries = 0;
  std::size_t others = 0;

  /// After a label, a pair with a slip in it counts too, so that the LIBSVM reader gets to name the slip.
  void add_line(std::string_view line) {
    bool has_label = false;
    bool awaits_value = false;
    for (bool is_first = true; !line.empty() && entries + others < 2000; is_first = false) {
      const std::string_view word = line.substr(0, line.find_first_of(" \t"));
      line = trimmed(line.substr(word.size()));
      const std::size_t colon = word.find(':');
      const std::string_view value = word.substr(colon + 1);
      const bool has_index = colon != std::string_view::npos && is_digits(word.substr(0, colon));
      const bool is_slip = has_label && (has_index || colon == 0) && value.find(':') == std::string_view::npos;
      if ((has_index && parse_number(value)) || is_slip) {
        ++entries;
      } else if (is_first) {
        has_label = parse_number(word).has_value();
      } else if (!awaits_value && !line.starts_with(':') && !word.starts_with("qid:")) {
        ++others;
      }
      awaits_value = is_slip && value.empty();
    }
  }
};

/// Whether the first lines have index:value pairs, and little else but a label.
inline bool looks_like_libsvm(std::string_view sample) {
  LibsvmWords words;
  for (std::size_t lines = 0; !sample.empty() && lines < 100 && words.entries < 1000; ++lines) {
    const std::string_view line = sample.substr(0, sample.find_first_of("\r\n"));
    sample.remove_prefix(std::min(line.size() + 1, sample.size()));
    words.add_line(trimmed(line.substr(0, line.find('#'))));
    // A header would have come first.
    if (words.entries == 0 && words.others > 0) return false;
  }
  return words.entries > words.others;
}

}  // namespace xlogistic::detail
