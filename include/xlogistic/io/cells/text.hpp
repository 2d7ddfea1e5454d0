#pragma once

// Small facts about UTF-8 text, none of which depends on the locale.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "xlogistic/core/error.hpp"
#include "xlogistic/core/utf8.hpp"

namespace xlogistic::detail {

/// A byte that UTF-8 never has.
inline constexpr char no_character = '\xFF';

constexpr bool is_digit(char c) { return static_cast<unsigned char>(c - '0') < 10; }
constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
/// Fixed-width exports pad with NUL.
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\0'; }

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// A line ends in LF, CR LF or CR.
inline std::size_t count_lines(std::string_view text) {
  std::size_t lines = 0;
  // Compilers vectorise a loop of fixed length, which on short lines is much faster than a search for each.
  constexpr std::size_t block = 240;
  std::size_t done = 0;
  for (; done + block <= text.size(); done += block) {
    unsigned char count = 0;
    for (std::size_t i = 0; i < block; ++i)
      count = static_cast<unsigned char>(count + (text[done + i] == '\n' ? 1 : 0));
    lines += count;
  }
  lines += static_cast<std::size_t>(std::ranges::count(text.substr(done), '\n'));
  for (auto at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1))
    lines += text.substr(at + 1, 1) == "\n" ? 0U : 1U;
  return lines;
}

constexpr bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (take_character(text) == not_a_character) return false;
  }
  return true;
}

/// The spaces of Unicode beyond ASCII, and the marks of no width that come along with text copied from a web page.
constexpr bool is_invisible(char32_t c) {
  return c == 0xA0 || (c >= 0x2000 && c <= 0x200B) || c == 0x200E || c == 0x200F || c == 0x202F || c == 0x205F ||
         c == 0x2060 || c == 0x3000 || c == 0xFEFF;
}

constexpr bool has_ascii_ends(std::string_view text) {
  return text.empty() || ((text.front() | text.back()) & 0x80) == 0;
}

/// `text` without blanks or invisible characters at its ends.
constexpr std::string_view unpadded(std::string_view text) {
  text = trimmed(text);
  if (has_ascii_ends(text)) return text;
  std::size_t begin = text.size();
  std::size_t end = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t at = text.size() - rest.size();
    if (const char32_t c = take_character(rest); is_invisible(c) || is_blank(text[at])) continue;
    begin = std::min(begin, at);
    end = text.size() - rest.size();
  }
  return begin < end ? text.substr(begin, end - begin) : std::string_view();
}

constexpr bool is_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

constexpr bool is_loose_accent(char32_t c) { return c >= 0x300 && c < 0x370; }

/// macOS, among others, writes é as an e and then an accent.
constexpr bool has_loose_accent(std::string_view text) {
  while (!text.empty()) {
    if (is_loose_accent(take_character(text))) return true;
  }
  return false;
}

/// Knows the Latin, Greek and Cyrillic alphabets.
constexpr char32_t lower_case(char32_t c) {
  const auto within = [c](char32_t first, char32_t last) { return c >= first && c <= last; };
  if (within('A', 'Z') || (within(0xC0, 0xDE) && c != 0xD7) || within(0x391, 0x3A9) || within(0x410, 0x42F))
    return c + 0x20;
  if (within(0x400, 0x40F)) return c + 0x50;
  if (within(0x100, 0x12F) || within(0x14A, 0x177)) return c | 1U;
  return within(0x139, 0x148) || within(0x179, 0x17E) ? c + c % 2 : c;
}

inline std::string lower_case(std::string_view text) {
  std::string result(text);
  while (!text.empty()) {
    char* const start = &result[result.size() - text.size()];
    const char32_t original = take_character(text);
    const char32_t lower = lower_case(original);
    if (lower == original) continue;
    // Both cases of each known letter take the same one or two bytes.
    start[0] = static_cast<char>(lower < 0x80 ? lower : 0xC0U | lower >> 6U);
    if (lower >= 0x80) start[1] = static_cast<char>(0x80U | (lower & 0x3FU));
  }
  return result;
}

/// `text` with "?" for all that a terminal might obey, and cut short after `most` characters.
inline std::string without_controls(std::string_view text, std::size_t most = std::string_view::npos) {
  std::string result;
  for (std::size_t count = 0; !text.empty() && count < most; ++count) {
    const std::string_view before = text;
    const char32_t c = take_character(text);
    result += is_control(c) || c == not_a_character ? "?" : before.substr(0, before.size() - text.size());
  }
  return text.empty() ? result : result + "…";
}

/// A user's text for a message: quoted, short and safe to print.
inline std::string shown(std::string_view text) { return '\'' + without_controls(text, 60) + '\''; }

/// "'a', 'b' and 7 more"
inline std::string shown(const std::vector<std::string>& texts, std::size_t most = 12) {
  std::string result;
  for (std::size_t i = 0; i < std::min(most, texts.size()); ++i) result += (i > 0 ? ", " : "") + shown(texts[i]);
  return texts.size() > most ? join(result, " and ", texts.size() - most, " more") : result;
}

/// "1 row", "2 rows"
inline std::string counted(std::size_t count, std::string_view noun) {
  return join(count, ' ', noun, count == 1 ? "" : "s");
}

}  // namespace xlogistic::detail
