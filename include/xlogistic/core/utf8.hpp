#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace xlogistic::detail {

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

/// The controls of ASCII and Latin-1, and the characters that break a line or reverse its direction.
constexpr bool is_control(char32_t c) {
  return c < ' ' || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

}  // namespace xlogistic::detail
