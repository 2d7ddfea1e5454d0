#pragma once

#include <cstddef>
#include <cstdint>

#include "xlogistic/core/simd.hpp"

namespace xlogistic::detail {

/// c₀ + c₁x + c₂x² + …, as two interleaved Horner chains to halve the latency. The count is even.
template <std::size_t W, std::size_t Count>
XLOGISTIC_KERNEL Pack<W> polynomial(const Pack<W>& x, const double (&c)[Count]) {
  static_assert(Count % 2 == 0);
  const auto square = x * x;
  auto sum = multiply_add(x, Pack<W>::all(c[Count - 1]), Pack<W>::all(c[Count - 2]));
  XLOGISTIC_UNROLL
  for (std::size_t i = Count - 2; i > 0; i -= 2) {
    sum = multiply_add(sum, square, multiply_add(x, Pack<W>::all(c[i - 1]), Pack<W>::all(c[i - 2])));
  }
  return sum;
}

// ln 2 in two parts; the first has trailing zero bits, so its product with an exponent is exact.
inline constexpr double ln2_high = 0x1.62e42fee00000p-1;
inline constexpr double ln2_low = 0x1.a39ef35793c76p-33;

/// eˣ for x ≤ 0, within 2 units in the last place. Gives 0 below -708, where the result would be subnormal.
template <std::size_t W>
XLOGISTIC_KERNEL Pack<W> exp_of_negative(const Pack<W>& x) {
  using P = Pack<W>;
  // 1/2!, 1/3!, … 1/13!
  constexpr double taylor[] = {1. / 2,     1. / 6,      1. / 24,      1. / 120,      1. / 720,       1. / 5040,
                               1. / 40320, 1. / 362880, 1. / 3628800, 1. / 39916800, 1. / 479001600, 1. / 6227020800};
  // Adding this rounds to a whole number k and leaves k + 1023 in the low bits.
  constexpr double rounder = 0x1.8p52 + 1023;
  const P shifted = multiply_add(x, P::all(0x1.71547652b82fep0), P::all(rounder));
  const P k =
      (magnitude(shifted) - rounder).settled();  // through the bits, so that -ffast-math cannot cancel the rounding
  const P r = multiply_add(k, P::all(-ln2_low), multiply_add(k, P::all(-ln2_high), x).settled()).settled();
  const P power = Pack<W, std::uint64_t>{shifted.template as<std::uint64_t>().lanes << 52U}.template as<double>();
  const P result = (multiply_add(r * r, polynomial(r, taylor), r).settled() + 1) * power;
  return if_less(x, P::all(-708), P::all(0), result);
}

/// ln(1 + x) for finite x ≥ 0, within 3 units in the last place.
template <std::size_t W>
XLOGISTIC_KERNEL Pack<W> log_of_one_plus(const Pack<W>& x) {
  using P = Pack<W>;
  using Bits = Pack<W, std::uint64_t>;
  // ln((1 + s)/(1 - s)) = 2s + s³·(2/3 + 2s²/5 + …)
  constexpr double series[] = {2. / 3, 2. / 5, 2. / 7, 2. / 9, 2. / 11, 2. / 13, 2. / 15, 2. / 17, 2. / 19, 2. / 21};
  // 2ᵏ is the power of two nearest to 1 + x, and (1 + x)/2ᵏ = (1 + s)/(1 - s).
  const Bits exponent{((x + 1) * 0x1.6a09e667f3bcdp0).template as<std::uint64_t>().lanes >> 52U};
  const P power = Bits{exponent.lanes << 52U}.template as<double>();
  const P k = Bits{exponent.lanes | 0x4330'0000'0000'0000U}.template as<double>() - (0x1p52 + 1023);
  const P s = (x - magnitude(power - 1)) / (x + (power + 1));
  const P square = s * s;
  const P tail = multiply_add(s * square, polynomial(square, series), k * ln2_low);
  return multiply_add(k, P::all(ln2_high), s + s + tail);
}

}  // namespace xlogistic::detail
