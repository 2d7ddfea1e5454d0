#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

namespace xlogistic {

/// Bad input. The message names the cause and the place; rows and columns count from 0.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class T>
concept Number = std::is_arithmetic_v<T>;

namespace detail {

template <class T>
concept Printable = requires(std::ostream& stream, const T& value) { stream << value; };

template <Printable... Parts>
std::string join(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

template <Printable... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  throw Error(join(parts...));
}

// These read the bits, because -ffast-math folds std::isfinite and std::isnan to constants.
inline std::uint64_t magnitude_bits(double value) { return std::bit_cast<std::uint64_t>(value) << 1U; }
inline constexpr std::uint64_t infinity_bits = 0xFFE0'0000'0000'0000;
inline bool is_finite(double value) { return magnitude_bits(value) < infinity_bits; }
inline bool is_nan(double value) { return magnitude_bits(value) > infinity_bits; }

inline void require_non_negative(const char* name, double value) {
  if (!is_finite(value) || value < 0) fail(name, " must be finite and at least 0, but is ", value);
}

inline void require_positive(const char* name, double value) {
  if (!is_finite(value) || value <= 0) fail(name, " must be finite and greater than 0, but is ", value);
}

}  // namespace detail
}  // namespace xlogistic
