#pragma once

// Numbers in text, whatever the locale.

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "xlogistic/core/error.hpp"
#include "xlogistic/io/cells/text.hpp"

namespace xlogistic::detail {

/// Reads a finite number, and returns where it ends, or null.
inline const char* scan_number(const char* at, const char* end, char point, double& value) {
  const fast_float::parse_options options(fast_float::chars_format::general, point);
  const auto [next, error] = fast_float::from_chars_advanced(at, end, value, options);
  // Some versions of fast_float call a number that rounds to 0 out of range.
  return error != std::errc::invalid_argument && is_finite(value) ? next : nullptr;
}

/// "1234.5" for "1,234.5", "1 234.5" or "1'234.5". Empty unless the digits are in groups of three.
inline std::string ungrouped(std::string_view text, char point) {
  const std::size_t sign = text.starts_with('-') ? 1 : 0;
  const std::size_t lead = text.find_first_not_of("0123456789", sign);
  if (lead == sign || lead > sign + 3 || text[sign] == '0') return {};
  std::string digits(text.substr(0, lead));
  text.remove_prefix(lead);
  for (const std::string_view mark : {point == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F"}) {
    if (!text.starts_with(mark)) continue;
    for (; text.starts_with(mark); text.remove_prefix(mark.size() + 3)) {
      const std::string_view rest = text.substr(mark.size());
      if (std::min(rest.find_first_not_of("0123456789"), rest.size()) != 3) return {};
      digits += rest.substr(0, 3);
    }
    return text.empty() || text.front() == point ? digits.append(text) : "";
  }
  return {};
}

struct Notation {
  char point = '.';
  /// The other mark, a space or an apostrophe may part the thousands.
  bool groups = false;
  /// If not, a number that another mark would read otherwise is not to be read.
  bool is_sure = true;
};

/// A whole text as a finite number.
inline std::optional<double> parse_number(std::string_view text, Notation notation = {}) {
  const char point = notation.point;
  const auto parse = [point](std::string_view digits) -> std::optional<double> {
    double value = 0;
    const char* const end = digits.data() + digits.size();
    if (digits.empty() || scan_number(digits.data(), end, point, value) != end) return {};
    return value;
  };
  constexpr std::string_view minus = "\u2212";
  if (text.starts_with(minus) && text.rfind(minus) == 0)
    return parse_number('-' + std::string(text.substr(minus.size())), notation);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const std::optional<double> plain = parse(text);
  return plain || !notation.groups ? plain : parse(ungrouped(text, point));
}

inline bool is_number_by_either_mark(std::string_view text) {
  return parse_number(text, {'.', true}) || parse_number(text, {',', true});
}

/// Such as 02134. A quantity is seldom written so, and a code often is.
constexpr bool has_leading_zero(std::string_view text) {
  return text.size() > 1 && text[0] == '0' && is_digit(text[1]);
}

/// Empty for a fraction, or past the range in which a double tells whole numbers apart.
inline std::optional<std::int64_t> whole_number(std::optional<double> value) {
  if (!value || !is_finite(*value) || std::abs(*value) >= 0x1p53 || *value != std::floor(*value)) return {};
  return static_cast<std::int64_t>(*value);
}

/// The shortest text that reads back as `value`.
inline std::string number_text(double value) {
  if (const auto whole = whole_number(value)) return std::to_string(*whole);
  char text[32];
  return {text, std::to_chars(text, text + sizeof text, value).ptr};
}

}  // namespace xlogistic::detail
