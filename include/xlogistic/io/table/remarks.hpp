#pragma once

// Lines of a table's file that are no rows: comments, and a footer such as "(60 rows)".

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "xlogistic/io/table/cursor.hpp"

namespace xlogistic::detail {

/// A "#" that stands alone. In "#12" and "#N/A" it is part of a cell.
constexpr bool starts_comment(std::string_view text) {
  if (!text.starts_with('#')) return false;
  text.remove_prefix(std::min(text.find_first_not_of('#'), text.size()));
  return text.empty() || is_blank(text[0]) || is_line_end(text[0]);
}

/// The length of the first lines that are blank or start with "#". The text ends in a line break.
inline std::size_t leading_hash_lines(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size() && (text[length] == '#' || is_line_end(text[length])))
    length = text.find_first_of("\r\n", length) + 1;
  return length;
}

/// Moves past a comment among the rows. A line that has a cell for each column is a row, whatever it starts with.
inline bool skip_comment(Cursor& cursor, std::size_t width) {
  if (!starts_comment({cursor.at(), cursor.end()})) return false;
  Cursor ahead = cursor;
  std::size_t cells = 0;
  for (; ahead.has_cell(); ++cells) {
    ahead.cell();
    if (ahead.fault() != nullptr) return false;
  }
  if (cells != width) cursor = ahead;
  return cells != width;
}

/// Finds the lines of prose at the end of a text. They are a footer if no row follows them.
class FooterFinder {
 public:
  /// `allows_padding`: the first column has no text, so prose in it is no row even if empty cells follow.
  FooterFinder(char delimiter, std::size_t width, bool allows_padding)
      : delimiter_(delimiter), width_(width), allows_padding_(allows_padding) {}

  /// Where they start, or else the text's size.
  [[nodiscard]] std::size_t find(std::string_view text) const {
    std::size_t start = text.size();
    while (!text.empty() && width_ > 1) {
      const std::size_t begin = line_start(text);
      const std::string_view line = trimmed(text.substr(begin));
      const std::string_view filled = line.substr(0, line.find_last_not_of(delimiter_) + 1);
      if (!filled.empty() && !(is_prose(filled) && (allows_padding_ || filled == line))) break;
      if (!filled.empty()) start = begin;
      text = text.substr(0, std::max<std::size_t>(begin, 1) - 1);
    }
    return start;
  }

 private:
  static std::size_t line_start(std::string_view text) {
    return static_cast<std::size_t>(std::find_if(text.rbegin(), text.rend(), is_line_end).base() - text.begin());
  }

  /// One cell of several words. A single word could be the start of a row that was cut short.
  [[nodiscard]] bool is_prose(std::string_view line) const {
    const bool is_quoted = line.size() > 2 && line.front() == '"' && line.back() == '"';
    if (is_quoted) line = line.substr(1, line.size() - 2);
    const auto has = [&](char c) { return line.find(c) != std::string_view::npos; };
    const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
    const bool is_aside = delimiter_ == ' ' && line.front() == '(' && line.back() == ')';
    return (is_quoted || is_aside || !has(delimiter_)) && has(' ') && !has('"') && !starts_comment(line) &&
           std::ranges::any_of(line, is_letter);
  }

  char delimiter_;
  std::size_t width_;
  bool allows_padding_;
};

}  // namespace xlogistic::detail
