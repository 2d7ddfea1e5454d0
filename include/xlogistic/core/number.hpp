#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace xlogistic {

template <class T>
concept Number = std::is_arithmetic_v<T>;

namespace detail {

/// The condition of a concept, with the advice that a compiler prints when a type does not meet it.
constexpr bool must(bool condition, const char* /*advice*/) { return condition; }

// These read the bits, because -ffast-math folds std::isfinite and std::isnan to constants.
inline std::uint64_t magnitude_bits(double value) { return std::bit_cast<std::uint64_t>(value) << 1U; }
inline constexpr std::uint64_t infinity_bits = 0xFFE0'0000'0000'0000;
inline bool is_finite(double value) { return magnitude_bits(value) < infinity_bits; }
inline bool is_nan(double value) { return magnitude_bits(value) > infinity_bits; }

}  // namespace detail
}  // namespace xlogistic
