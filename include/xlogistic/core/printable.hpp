#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "xlogistic/core/utf8.hpp"

namespace xlogistic {

/// A user's text with a space for each control character, which would break a table or command a
/// terminal, unless it is one of `allowed`. A byte that is no UTF-8 becomes U+FFFD, since some terminals read it as C1.
inline std::string printable(std::string_view text, std::u32string_view allowed = {}) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t code = detail::take_character(text);
    if (detail::is_control(code) && allowed.find(code) == std::u32string_view::npos) {
      result += ' ';
    } else {
      result += code == detail::not_a_character ? "\xEF\xBF\xBD" : before.substr(0, before.size() - text.size());
    }
  }
  return result;
}

}  // namespace xlogistic
