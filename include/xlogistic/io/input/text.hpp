#pragma once

// Small facts about UTF-8 text, none of which depends on the locale.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "xlogistic/core/error.hpp"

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
  for (auto at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) ++lines;
  for (auto at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1))
    lines += text.substr(at + 1, 1) == "\n" ? 0U : 1U;
  return lines;
}

inline constexpr char32_t not_a_character = 0x110000;

/// Removes the first character of a text that is not empty, and returns it.
constexpr char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  const std::size_t following = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
  if (lead < 0xC0 || lead > 0xF4 || text.size() < following) return not_a_character;
  char32_t code = lead & (0x3FU >> following);
  for (std::size_t i = 0; i < following; ++i) {
    if ((text[i] & 0xC0) != 0x80) return not_a_character;
    code = code << 6U | (text[i] & 0x3F);
  }
  text.remove_prefix(following);
  constexpr char32_t least[] = {0, 0x80, 0x800, 0x10000};
  return code < least[following] || (code >= 0xD800 && code < 0xE000) ? not_a_character
                                                                      : std::min(code, not_a_character);
}

constexpr bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (take_character(text) == not_a_character) return false;
  }
  return true;
}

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

/// A user's text for a message: quoted, short, and with nothing that a terminal would obey.
inline std::string shown(std::string_view text) {
  std::string result = "'";
  for (std::size_t count = 0; !text.empty() && count < 60; ++count) {
    const std::string_view before = text;
    const char32_t c = take_character(text);
    const bool is_plain = c >= ' ' && (c < 0x7F || c >= 0xA0) && c != not_a_character;
    result += is_plain ? before.substr(0, before.size() - text.size()) : "?";
  }
  return result + (text.empty() ? "'" : "…'");
}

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
