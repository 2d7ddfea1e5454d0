#pragma once

// Cuts delimited text into cells, by RFC 4180 with any delimiter and any line end. A quote is special only at the start
// of a cell, so `5" disk` is text.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "xlogistic/io/cells/text.hpp"
#include "xlogistic/io/encoding.hpp"
#include "xlogistic/io/input/chunks.hpp"

namespace xlogistic::detail {

/// Where the quote at `open` closes, or npos.
inline std::size_t closing_quote(std::string_view text, std::size_t open) {
  std::size_t at = text.find('"', open + 1);
  while (at != std::string_view::npos && text.substr(at + 1, 1) == "\"") at = text.find('"', at + 2);
  return at;
}

/// The length of the whole records in `text`. A quote that stays open for too long ends them, for Cursor to report.
inline std::size_t whole_records(std::string_view text, char delimiter) {
  const auto starts_cell = [&](std::size_t at) {
    while (at > 0 && text[at - 1] != delimiter && is_blank(text[at - 1])) --at;
    return at == 0 || text[at - 1] == delimiter || is_line_end(text[at - 1]);
  };
  std::size_t whole = 0;
  for (std::size_t outside = 0;;) {
    std::size_t open = text.find('"', outside);
    while (open != std::string_view::npos && !starts_cell(open) && (delimiter != ' ' || text[open - 1] != '\t'))
      open = text.find('"', open + 1);
    const std::size_t lines = whole_lines(text.substr(outside, std::min(open, text.size() - 1) + 1 - outside));
    if (lines > 0) whole = outside + lines;
    if (open == std::string_view::npos) return whole;
    const std::size_t close = closing_quote(text, open);
    if (close == std::string_view::npos) return text.size() - open > limits::cell_bytes ? text.size() : whole;
    outside = close + 1;
  }
}

/// Walks a text that ends in a line break.
class Cursor {
 public:
  Cursor(std::string_view text, char delimiter, std::size_t first_line)
      : at_(text.data()), end_(text.data() + text.size()), delimiter_(delimiter), line_(first_line) {}

  [[nodiscard]] const char* at() const { return at_; }
  [[nodiscard]] const char* end() const { return end_; }
  [[nodiscard]] std::size_t line() const { return line_; }
  /// For a caller that has read some cells, and their delimiters, by itself.
  void move_to(const char* at) { at_ = at; }

  /// False if no record is left.
  bool start_record(bool takes_blank_lines = false) {
    while (at_ != end_) {
      skip_padding();
      if (takes_blank_lines || !is_line_end(*at_)) return has_cell_ = true;
      end_line();
    }
    return false;
  }

  [[nodiscard]] bool has_cell() const { return has_cell_; }
  /// What was wrong with the last cell, or null.
  [[nodiscard]] const char* fault() const { return fault_; }

  /// The next cell, without its quotes or the spaces around it. It lasts until the next call.
  std::string_view cell() {
    fault_ = nullptr;
    skip_padding();
    const std::string_view text = *at_ == '"' ? trimmed(quoted()) : plain();
    if (text.size() > limits::cell_bytes && fault_ == nullptr) fault_ = "the cell is longer than the limit of 1 MiB";
    skip_padding();
    has_cell_ = !is_line_end(*at_);
    if (!has_cell_) {
      end_line();
    } else if (delimiter_ != ' ') {
      ++at_;
    }
    return text;
  }

 private:
  [[nodiscard]] bool ends_cell(char c) const {
    return c == delimiter_ || is_line_end(c) || (delimiter_ == ' ' && c == '\t');
  }

  void skip_padding() {
    while (is_blank(*at_) && (*at_ != delimiter_ || delimiter_ == ' ')) ++at_;
  }

  void end_line() {
    at_ += at_[0] == '\r' && at_ + 1 != end_ && at_[1] == '\n' ? 2 : 1;
    ++line_;
  }

  std::string_view plain() {
    const char* const start = at_;
    while (!ends_cell(*at_)) ++at_;
    const std::string_view text = trimmed({start, at_});
    return text.size() >= 2 && text.front() == '\'' && text.back() == '\'' ? trimmed(text.substr(1, text.size() - 2))
                                                                           : text;
  }

  std::string_view quoted() {
    const std::string_view rest(at_, end_);
    const std::size_t close = closing_quote(rest, 0);
    if (close == std::string_view::npos) {
      fault_ = "the quote that opens this cell is never closed";
      at_ = end_ - 1;
      return rest;
    }
    const std::string_view text = rest.substr(1, close - 1);
    at_ += close + 1;
    if (!plain().empty()) fault_ = "text follows the closing quote; inside quotes, a quote is written twice";
    if (std::ranges::none_of(text, [](char c) { return c == '"' || is_line_end(c); })) return text;
    line_ += count_lines(text);
    unescaped_.clear();
    for (std::size_t i = 0; i < text.size(); i += text[i] == '"' ? 2U : 1U) unescaped_ += text[i];
    return unescaped_;
  }

  const char* at_;
  const char* end_;
  char delimiter_;
  std::size_t line_;
  bool has_cell_ = false;
  const char* fault_ = nullptr;
  std::string unescaped_;
};

}  // namespace xlogistic::detail
