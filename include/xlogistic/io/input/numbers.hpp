#pragma once

// Numbers in text, whatever the locale.

#include <fast_float/fast_float.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "xlogistic/core/error.hpp"
#include "xlogistic/io/input/text.hpp"

namespace xlogistic::detail {

/// Reads a finite number, and returns where it ends, or null.
inline const char* scan_number(const char* at, const char* end, char point, double& value) {
  const auto [next, error] =
      fast_float::from_chars_advanced(at, end, value, fast_float::parse_options(fast_float::general, point));
  // Some versions of fast_float call a number that rounds to 0 out of range.
  return error != std::errc::invalid_argument && is_finite(value) ? next : nullptr;
}

/// The digits among the next eight bytes, read side by side: a loop would mispredict the end of each number.
struct Digits {
  std::uint64_t value = 0;
  unsigned count = 0;

  explicit Digits(const char* at) {
    constexpr std::uint64_t bytes = 0x0101'0101'0101'0101;
    std::uint64_t word = 0;
    std::memcpy(&word, at, sizeof word);
    for (unsigned i = 0; i < 8 && std::endian::native == std::endian::big; ++i)
      word = word << 8U | static_cast<unsigned char>(at[7 - i]);
    word ^= '0' * bytes;
    count = static_cast<unsigned>(std::countr_zero(((word + 0x76 * bytes) | word) & 0x80 * bytes)) / 8;
    word = word << 4 * (8 - count) << 4 * (8 - count);
    word = (word * 10 + (word >> 8U)) & 0x00FF'00FF'00FF'00FF;
    word = (word * 100 + (word >> 16U)) & 0x0000'FFFF'0000'FFFF;
    value = (word * 10'000 + (word >> 32U)) & 0xFFFF'FFFF;
  }
};

/// scan_number for hot loops, with 16 readable bytes past the end. Up to 15 digits make a quotient of two exact
/// doubles, which division rounds correctly.
inline const char* scan_number_in_line(const char* at, const char* end, char point, double& value) {
  static constexpr std::uint64_t powers[] = {1, 10, 100, 1'000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000};
  const auto exact = [](std::uint64_t whole) { return static_cast<double>(static_cast<std::int64_t>(whole)); };
  const std::uint64_t is_negative = *at == '-' ? 1 : 0;
  const Digits whole(at + is_negative);
  const char* next = at + is_negative + whole.count;
  double magnitude = exact(whole.value);
  bool is_short = whole.count > 0 && whole.count < 8;
  if (*next == point) {
    const Digits fraction(next + 1);
    std::uint64_t divisor = powers[fraction.count];
    std::uint64_t digits = whole.value * divisor + fraction.value;
    next += 1 + fraction.count;
    if (fraction.count == 8) {
      const Digits more(next);
      digits = digits * powers[more.count] + more.value;
      divisor *= powers[more.count];
      next += more.count;
      is_short = is_short && whole.count + more.count < 8;
    }
    magnitude = exact(digits) / exact(divisor);
  }
  if (!is_short || (*next | 0x20) == 'e') return scan_number(at, end, point, value);
  value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(magnitude) | is_negative << 63U);
  return next;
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
