#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "xlogistic/core/attributes.hpp"
#include "xlogistic/core/number.hpp"

namespace xlogistic::detail {

template <Number T, std::size_t W>
struct NativeVector {
#ifdef XLOGISTIC_VECTOR_EXTENSIONS
  using type __attribute__((vector_size(W * sizeof(T)))) = T;
  using unaligned __attribute__((vector_size(W * sizeof(T)), aligned(1), may_alias)) = T;
#endif
};

template <Number T>
struct NativeVector<T, 1> {
  using type = T;
  using unaligned = T;
};

XLOGISTIC_BEGIN_EXACT

/// W values side by side. The struct keeps bare vectors out of signatures, where their ABI depends on the target.
template <std::size_t W, Number T = double>
struct Pack {
  using Native = typename NativeVector<T, W>::type;
  Native lanes;

  XLOGISTIC_KERNEL static Pack all(T value) {
#if defined(XLOGISTIC_X86_DISPATCH) && !defined(__clang__)
    // g++ builds a wide vector lane by lane from any spelling in C++, which halves the speed of the products.
    if constexpr (std::floating_point<T> && sizeof(Native) > 16) {
      Native copies;
      if constexpr (std::same_as<T, double>) {
        asm("vbroadcastsd {%1, %0|%0, %1}" : "=v"(copies) : "vm"(value));
      } else {
        asm("vbroadcastss {%1, %0|%0, %1}" : "=v"(copies) : "vm"(value));
      }
      return {copies};
    }
#endif
    return {value - Native{}};
  }

  /// For one or two lanes.
  XLOGISTIC_KERNEL static Pack of(T first, [[maybe_unused]] T last) {
    if constexpr (W == 1) {
      return {first};
    } else {
      return {Native{first, last}};
    }
  }

  template <Number Source>
  XLOGISTIC_KERNEL static Pack load(const Source* source) {
    if constexpr (std::same_as<Source, T>) {
      return {*reinterpret_cast<const typename NativeVector<T, W>::unaligned*>(source)};
    } else {
      return convert(source, std::make_index_sequence<W>{});
    }
  }

  template <Number Target>
  XLOGISTIC_KERNEL void store(Target* target) const {
    if constexpr (std::same_as<Target, T>) {
      *reinterpret_cast<typename NativeVector<T, W>::unaligned*>(target) = lanes;
    } else if constexpr (W == 1) {
      *target = static_cast<Target>(lanes);
    } else {
#ifdef XLOGISTIC_VECTOR_EXTENSIONS
      Pack<W, Target>{__builtin_convertvector(lanes, typename Pack<W, Target>::Native)}.store(target);
#endif
    }
  }

  XLOGISTIC_KERNEL T operator[](std::size_t lane) const {
    if constexpr (W == 1) {
      return lanes;
    } else {
      return lanes[lane];
    }
  }

  /// For a loaded value that is used several times, which g++ would otherwise load again for each use.
  XLOGISTIC_KERNEL void keep_in_register() {
#if defined(XLOGISTIC_X86_DISPATCH) && !defined(__clang__)
    asm("" : "+v"(lanes));
#endif
  }

  /// The same value, which g++ cannot regroup with later arithmetic under -ffast-math.
  [[nodiscard]] XLOGISTIC_KERNEL Pack settled() const {
    Pack copy = *this;
#if defined(__GNUC__) && !defined(__clang__) && defined(__ASSOCIATIVE_MATH__)
#if defined(__x86_64__)
    asm("" : "+v"(copy.lanes));
#elif defined(__aarch64__)
    asm("" : "+w"(copy.lanes));
#else
    asm("" : "+m"(copy.lanes));
#endif
#endif
    return copy;
  }

  /// The same bits as another type of the same size.
  template <Number Other>
  [[nodiscard]] XLOGISTIC_KERNEL Pack<W, Other> as() const {
    if constexpr (W == 1) {
      return {std::bit_cast<Other>(lanes)};
    } else {
      return {reinterpret_cast<typename Pack<W, Other>::Native>(lanes)};
    }
  }

  /// Lanes First, First + Step, … of a followed by b.
  template <std::size_t First, std::size_t Step, std::size_t... Lane>
  XLOGISTIC_KERNEL static Pack pick(const Pack& a, const Pack& b, std::index_sequence<Lane...> /*lanes*/) {
#if defined(__clang__)
    return {__builtin_shufflevector(a.lanes, b.lanes, (First + Step * Lane)...)};
#elif defined(__GNUC__)
    using Index = std::conditional_t<sizeof(T) == 8, std::int64_t, std::int32_t>;
    return {__builtin_shuffle(a.lanes, b.lanes, typename NativeVector<Index, W>::type{(First + Step * Lane)...})};
#else
    return First == 0 ? a : b;
#endif
  }

  XLOGISTIC_KERNEL friend Pack operator+(const Pack& a, const Pack& b) { return {a.lanes + b.lanes}; }
  XLOGISTIC_KERNEL friend Pack operator-(const Pack& a, const Pack& b) { return {a.lanes - b.lanes}; }
  XLOGISTIC_KERNEL friend Pack operator*(const Pack& a, const Pack& b) { return {a.lanes * b.lanes}; }
  XLOGISTIC_KERNEL friend Pack operator/(const Pack& a, const Pack& b) { return {a.lanes / b.lanes}; }
  XLOGISTIC_KERNEL friend Pack operator+(const Pack& a, T b) { return a + all(b); }
  XLOGISTIC_KERNEL friend Pack operator-(const Pack& a, T b) { return a - all(b); }
  XLOGISTIC_KERNEL friend Pack operator*(const Pack& a, T b) { return a * all(b); }
  XLOGISTIC_KERNEL Pack operator-() const { return {-lanes}; }
  XLOGISTIC_KERNEL Pack& operator+=(const Pack& other) { return *this = *this + other; }

  /// a·b + c in one expression, which is what lets clang fuse it.
  XLOGISTIC_KERNEL friend Pack multiply_add(const Pack& a, const Pack& b, const Pack& c) {
    return {a.lanes * b.lanes + c.lanes};
  }
  // A comparison stays in one expression with its choice: g++ takes apart masks that are stored or combined.
  XLOGISTIC_KERNEL friend Pack if_less(const Pack& a, const Pack& b, const Pack& then, const Pack& otherwise) {
    return {a.lanes < b.lanes ? then.lanes : otherwise.lanes};
  }
  XLOGISTIC_KERNEL friend Pack if_equal(const Pack& a, const Pack& b, const Pack& then, const Pack& otherwise) {
    return {a.lanes == b.lanes ? then.lanes : otherwise.lanes};
  }
  XLOGISTIC_KERNEL friend Pack larger(const Pack& a, const Pack& b) { return if_less(b, a, a, b); }
  XLOGISTIC_KERNEL friend Pack smaller(const Pack& a, const Pack& b) { return if_less(a, b, a, b); }

  /// Sums of neighbouring lanes: a's in the lower half, b's in the upper.
  XLOGISTIC_KERNEL friend Pack pair_sums(const Pack& a, const Pack& b) {
    return pick<0, 2>(a, b, std::make_index_sequence<W>{}) + pick<1, 2>(a, b, std::make_index_sequence<W>{});
  }

 private:
  template <Number Source, std::size_t... Lane>
  XLOGISTIC_KERNEL static Pack convert(const Source* source, std::index_sequence<Lane...> /*lanes*/) {
    if constexpr (W == 1) {
      return {static_cast<T>(*source)};
    } else if constexpr (std::integral<Source> && sizeof(Source) < sizeof(std::int32_t)) {
      // g++ needs the two steps spelled out, or it converts one value at a time.
      using Whole = std::conditional_t<W == 8, std::int64_t, std::int32_t>;  // only AVX-512 converts from 64 bits
      const typename Pack<W, Whole>::Native whole{static_cast<Whole>(source[Lane])...};
      return {Native{static_cast<T>(whole[Lane])...}};
    } else if constexpr (std::same_as<Source, float> || std::same_as<Source, std::int32_t>) {
      const auto narrow = Pack<W, Source>::load(source);
      return {Native{static_cast<T>(narrow.lanes[Lane])...}};
    } else {
      return {Native{static_cast<T>(source[Lane])...}};
    }
  }
};

XLOGISTIC_END_EXACT

template <std::size_t W>
XLOGISTIC_KERNEL Pack<W> magnitude(const Pack<W>& x) {
  return Pack<W, std::uint64_t>{x.template as<std::uint64_t>().lanes & 0x7FFF'FFFF'FFFF'FFFFU}.template as<double>();
}

template <std::size_t W>
XLOGISTIC_KERNEL Pack<W> square_root(const Pack<W>& x) {
  Pack<W> root;
#if defined(XLOGISTIC_X86_DISPATCH) && !defined(__clang__)
  // g++ has no square root of a vector, and errno keeps it from making one of a loop.
  if constexpr (W > 2) {
    asm("vsqrtpd {%1, %0|%0, %1}" : "=v"(root.lanes) : "v"(x.lanes));
    return root;
  }
#endif
  double roots[W];
  for (std::size_t lane = 0; lane < W; ++lane) roots[lane] = std::sqrt(std::abs(x[lane]));
  root = Pack<W>::load(roots);
  return root;
}

/// (weight·x)·x, in that order even under -ffast-math: x² alone may overflow where the weight is tiny or 0.
XLOGISTIC_KERNEL double times_square(double weight, double x) { return ((Pack<1>{weight} * x).settled() * x)[0]; }

template <std::size_t W>
XLOGISTIC_KERNEL double lane_sum(const Pack<W>& x) {
  if constexpr (W == 1) {
    return x.lanes;
  } else {
    Pack<W / 2> halves[2];
    std::memcpy(&halves, &x, sizeof x);
    return lane_sum(halves[0] + halves[1]);
  }
}

template <std::size_t W>
XLOGISTIC_KERNEL double largest_lane(const Pack<W>& x) {
  double largest = x[0];
  for (std::size_t lane = 1; lane < W; ++lane) largest = x[lane] > largest ? x[lane] : largest;
  return largest;
}

/// Lane i of the result is the sum of packs[i]'s lanes.
template <std::size_t W, std::size_t Count = W>
XLOGISTIC_KERNEL Pack<W> lane_sums(const Pack<W>* packs) {
  if constexpr (Count == 1) {
    return packs[0];
  } else {
    return pair_sums(lane_sums<W, Count / 2>(packs), lane_sums<W, Count / 2>(packs + Count / 2));
  }
}

}  // namespace xlogistic::detail
