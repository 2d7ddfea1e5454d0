#pragma once

// The steps of the hot loops, on 16 bytes at once: a loop over bytes would mispredict the end of every number.
// The scans may read 34 bytes past the text. SSE2 is part of x86-64, and other processors take the general functions.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#include "xlogistic/core/attributes.hpp"
#include "xlogistic/io/cells/numbers.hpp"

#if defined(__SSE2__) && defined(__x86_64__)
#include <emmintrin.h>
#endif

namespace xlogistic::detail {

/// Reads a cell of one to four digits, such as a count or a pixel, with no division. False for any other cell.
XLOGISTIC_KERNEL bool scan_short_number(const char* at, std::size_t length, double& value) {
  if (length > 4 || std::endian::native != std::endian::little) return false;
  std::uint32_t bytes = 0;
  std::memcpy(&bytes, at, sizeof bytes);
  const std::uint32_t digits = (bytes ^ 0x3030'3030U) << (32 - 8 * length);
  if ((((digits + 0x7676'7676U) | digits) & 0x8080'8080U) != 0) return false;
  const std::uint32_t pairs = (10 * digits + (digits >> 8U)) & 0x00FF'00FFU;
  value = 100 * (pairs & 0xFFU) + (pairs >> 16U);
  return true;
}

#if defined(__SSE2__) && defined(__x86_64__)

inline __m128i load_16(const void* at) { return _mm_loadu_si128(static_cast<const __m128i*>(at)); }

/// A bit for each byte that equals `wanted`.
inline unsigned matches(__m128i bytes, char wanted) {
  return static_cast<unsigned>(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted))));
}

/// The first `wanted` in the 32 bytes from `at`, or null.
inline const char* find_within_32(const char* at, char wanted) {
  const unsigned found = matches(load_16(at), wanted) | matches(load_16(at + 16), wanted) << 16U;
  return found == 0 ? nullptr : at + std::countr_zero(found);
}

/// `bytes` with zeros after the first `count`.
inline __m128i first_bytes(__m128i bytes, int count) {
  static constexpr std::int64_t window[] = {-1, -1, 0, 0};
  return _mm_and_si128(bytes, load_16(reinterpret_cast<const char*>(window) + 16 - count));
}

/// The number whose 16 digits these are, from pairs to fours to eights.
inline std::int64_t value_of_digits(__m128i digits) {
  const __m128i pairs = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 * 256 + 1)), 8);
  const __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(0x1'0000 + 100));
  const std::int64_t eights =
      _mm_cvtsi128_si64(_mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(0x1'0000 + 10'000)));
  return (eights & 0xFFFF'FFFF) * 100'000'000 + (eights >> 32);
}

inline __m128i as_digits(__m128i bytes) { return _mm_sub_epi8(bytes, _mm_set1_epi8('0')); }

/// A bit for each byte that was no digit, and all bits past the sixteenth.
inline unsigned non_digits(__m128i digits) { return ~matches(_mm_subs_epu8(digits, _mm_set1_epi8(9)), 0); }

/// Finishes a number as NumPy and pandas write them: `head` is its first 15 digits, `whole` of them before the point,
/// and up to four more and an exponent such as e-05 are at `at`. Returns null for any other.
///
/// The digits and the power of ten are exact in the 64 bits of a long double. Rounding their quotient again, to a
/// double, is right unless the first rounding landed just halfway.
inline const char* scan_long_number(const char* at, std::int64_t head, int whole, double& magnitude) {
  static constexpr auto powers = [] {
    std::array<long double, 28> tens{1};
    for (std::size_t n = 1; n < tens.size(); ++n) tens[n] = 10 * tens[n - 1];
    return tens;
  }();
  const __m128i digits = as_digits(load_16(at));
  const int more = std::countr_zero(non_digits(digits));
  if (std::numeric_limits<long double>::digits != 64 || more > 4) return nullptr;
  at += more;
  int places = 19 - whole;
  if ((*at | 0x20) == 'e') {
    if ((at[1] != '+' && at[1] != '-') || !is_digit(at[2]) || !is_digit(at[3]) || is_digit(at[4])) return nullptr;
    places += (at[1] - ',') * (10 * (at[2] - '0') + at[3] - '0');  // the comma lies between the two signs
    at += 4;
  }
  if (places < 0 || places >= std::ssize(powers)) return nullptr;
  const auto tail = static_cast<std::uint64_t>(value_of_digits(first_bytes(digits, more))) / 1'000'000'000'000;
  const long double quotient = static_cast<long double>(static_cast<std::uint64_t>(head) * 10'000 + tail) /
                               powers[static_cast<std::size_t>(places)];
  std::uint64_t significand = 0;
  std::memcpy(&significand, &quotient, sizeof significand);
  magnitude = static_cast<double>(quotient);
  return (significand & 0x7FFU) == 0x400U ? nullptr : at;
}

/// scan_number. Up to 15 digits make a quotient of two exact doubles, which division rounds correctly.
XLOGISTIC_KERNEL const char* scan_number_in_line(const char* at, const char* end, char point, double& value) {
  static constexpr double divisors[] = {1e15, 1e14, 1e13, 1e12, 1e11, 1e10, 1e9, 1e8,
                                        1e7,  1e6,  1e5,  1e4,  1e3,  1e2,  1e1, 1};
  const std::uint64_t is_negative = *at == '-' ? 1 : 0;
  const __m128i bytes = load_16(at + is_negative);
  const __m128i digits = as_digits(bytes);
  const unsigned others = non_digits(digits);
  const int whole = std::countr_zero(others);
  const int length = std::countr_zero(others ^ (others & (0 - others) & matches(bytes, point)));
  if (whole == 0 || whole == 16) return scan_number(at, end, point, value);
  // The whole part moves up by one place, over the point.
  const __m128i fraction = _mm_andnot_si128(first_bytes(digits, whole + 1), first_bytes(digits, length));
  const std::int64_t joined = value_of_digits(_mm_or_si128(_mm_slli_si128(first_bytes(digits, whole), 1), fraction));
  double magnitude = static_cast<double>(joined) / divisors[whole];
  const char* next = at + is_negative + length;
  if (length == 16 || (*next | 0x20) == 'e') {
    double longer = 0;  // apart from `magnitude`, which can then stay in a register
    next = scan_long_number(next, joined, whole, longer);
    if (next == nullptr) return scan_number(at, end, point, value);
    magnitude = longer;
  }
  value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(magnitude) | is_negative << 63U);
  return next;
}

/// Widens the ranges of the columns, two at a time, to hold `rows` rows. Returns how many columns it did.
inline std::size_t widen_pairs(const double* cells, std::size_t rows, std::size_t width, double* lowest,
                               double* highest) {
  constexpr std::size_t block = 8;
  const auto widen = [&]<std::size_t Rows>(const double* first) {
    for (std::size_t j = 0; j + 1 < width; j += 2) {
      __m128d low = _mm_loadu_pd(lowest + j);
      __m128d high = _mm_loadu_pd(highest + j);
      XLOGISTIC_UNROLL
      for (std::size_t i = 0; i < Rows; ++i) {
        const __m128d pair = _mm_loadu_pd(first + i * width + j);
        low = _mm_min_pd(low, pair);
        high = _mm_max_pd(high, pair);
      }
      _mm_storeu_pd(lowest + j, low);
      _mm_storeu_pd(highest + j, high);
    }
  };
  std::size_t i = 0;
  for (; i + block <= rows; i += block) widen.template operator()<block>(cells + i * width);
  for (; i < rows; ++i) widen.template operator()<1>(cells + i * width);
  return width - width % 2;
}

#else

inline const char* find_within_32(const char* at, char wanted) {
  return static_cast<const char*>(std::memchr(at, wanted, 32));
}

inline const char* scan_number_in_line(const char* at, const char* end, char point, double& value) {
  return scan_number(at, end, point, value);
}

inline std::size_t widen_pairs(const double*, std::size_t, std::size_t, double*, double*) { return 0; }

#endif

}  // namespace xlogistic::detail
