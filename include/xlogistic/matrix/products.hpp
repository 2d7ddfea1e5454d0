#pragma once

// The two register-tiled products behind every dense operation: scores, gradients, Gram matrices, Cholesky factors.
// Where the compiler has no vector extensions, BLAS takes those whose operands have one type.

#include <concepts>
#include <cstddef>

#include "xlogistic/core/blas.hpp"
#include "xlogistic/core/rows.hpp"
#include "xlogistic/core/simd.hpp"
#include "xlogistic/matrix/readahead.hpp"

namespace xlogistic::detail {

/// out[k][i] += a[i]·b[k] for i < count and k < outputs.
/// Rows of a are read, and rows of out written, up to whole vectors; rows of b are padded with zeros.
template <Number Element>
struct Dots {
  Rows<const Element> a;
  std::size_t count;
  Rows<const double> b;
  std::size_t outputs;
  std::size_t length;
  Rows<double> out;

  void run(Simd simd, Readahead& ahead) const {
#ifndef XLOGISTIC_VECTOR_EXTENSIONS
    if constexpr (std::same_as<Element, double>) {
      if (add_product(BlasProduct<double>{outputs, length, count, {b.data, b.stride, 1}, {a.data, 1, a.stride}, out}))
        return;
    }
#endif
    XLOGISTIC_AT_WIDTH(simd, all_tiles<W>(ahead));
  }
  void run(Simd simd) const {
    Readahead none{a.data};
    run(simd, none);
  }

 private:
  /// Outputs served by one reading of a.
  static constexpr std::size_t group = 3;

  template <std::size_t W>
  XLOGISTIC_KERNEL void all_tiles(Readahead& shared) const {
    const Dots local = *this;  // copies live in registers; the stores could alias the originals
    Readahead ahead = shared;
    for (std::size_t i = 0; i < count; i += W) {
      std::size_t k = 0;
      for (; k + group <= outputs; k += group) local.tile<W, group>(i, k, ahead);
      for (; k < outputs; ++k) local.tile<W, 1>(i, k, ahead);
    }
    shared = ahead;
  }

  template <std::size_t W, std::size_t Outputs>
  XLOGISTIC_KERNEL void tile(std::size_t first, std::size_t first_output, Readahead& ahead) const {
    const Element* row[W];
    Pack<W> sums[Outputs][W];
    XLOGISTIC_UNROLL
    for (std::size_t i = 0; i < W; ++i) {
      row[i] = a[first + i < count ? first + i : first];
      XLOGISTIC_UNROLL
      for (std::size_t k = 0; k < Outputs; ++k) sums[k][i] = Pack<W>{};
    }
    for (std::size_t j = 0; j < length; j += W) {
      ahead.keep_pace<W>();
      Pack<W> weights[Outputs];
      XLOGISTIC_UNROLL
      for (std::size_t k = 0; k < Outputs; ++k) weights[k] = Pack<W>::load(b[first_output + k] + j);
      XLOGISTIC_UNROLL
      for (std::size_t i = 0; i < W; ++i) {
        auto x = Pack<W>::load(row[i] + j);
        if constexpr (Outputs > 1) x.keep_in_register();
        XLOGISTIC_UNROLL
        for (std::size_t k = 0; k < Outputs; ++k) sums[k][i] = multiply_add(x, weights[k], sums[k][i]);
      }
    }
    XLOGISTIC_UNROLL
    for (std::size_t k = 0; k < Outputs; ++k) {
      double* target = out[first_output + k] + first;
      (Pack<W>::load(target) + lane_sums<W>(sums[k])).store(target);
    }
  }
};

/// out[i] += Σₖ a(i, k)·b[k] for i < count and k < depth, over `length` values, in the precision T.
/// Rows of b are read, and rows of out written, up to whole vectors. `Heights` are the tile heights to compile; the
/// last must divide `count`.
template <std::floating_point T, Number Element, std::size_t... Heights>
struct Combination {
  Factors<T> a;
  std::size_t count;
  Rows<const Element> b;
  std::size_t depth;
  std::size_t length;
  Rows<T> out;

  void run(Simd simd, Readahead& ahead) const {
#ifndef XLOGISTIC_VECTOR_EXTENSIONS
    if constexpr (std::same_as<Element, T>) {
      if (add_product(BlasProduct<T>{count, depth, length, a, {b.data, b.stride, 1}, out})) return;
    }
#endif
    XLOGISTIC_AT_WIDTH(simd, all_tiles<W>(ahead));
  }
  void run(Simd simd) const {
    Readahead none{b.data};
    run(simd, none);
  }

 private:
  template <std::size_t W>
  XLOGISTIC_KERNEL void all_tiles(Readahead& shared) const {
    constexpr std::size_t lanes = W == 1 ? 1 : W * sizeof(double) / sizeof(T);
    constexpr std::size_t widest = W == 8 ? 4 : 3;  // AVX-512 has 32 registers, the others 16
    const Combination local = *this;
    Readahead ahead = shared;
    std::size_t j = 0;
    for (; j + (widest - 1) * lanes < length; j += widest * lanes) local.strip<lanes, widest>(j, ahead);
    if constexpr (W == 8) {
      for (; j + lanes < length; j += 2 * lanes) local.strip<lanes, 2>(j, ahead);
    }
    for (; j < length; j += lanes) local.strip<lanes, 1>(j, ahead);
    shared = ahead;
  }

  template <std::size_t Lanes, std::size_t Width>
  XLOGISTIC_KERNEL void strip(std::size_t column, Readahead& ahead) const {
    std::size_t row = 0;
    (tiles<Lanes, Width, Heights>(row, column, ahead), ...);
  }

  template <std::size_t Lanes, std::size_t Width, std::size_t Height>
  XLOGISTIC_KERNEL void tiles(std::size_t& row, std::size_t column, Readahead& ahead) const {
    using P = Pack<Lanes, T>;
    for (; row + Height <= count; row += Height) {
      // A small tile would wait on its own sums, so it spreads the depth over several copies of them.
      constexpr std::size_t ways = Height * Width == 1 ? 4 : Height * Width <= 4 ? 2 : 1;
      P sums[ways][Height * Width];
      XLOGISTIC_UNROLL
      for (std::size_t t = 0; t < ways * Height * Width; ++t) sums[t % ways][t / ways] = P{};
      if constexpr (Height > 1 && Width > 2) {
        XLOGISTIC_UNROLL
        for (std::size_t t = 0; t < Height * Width; ++t)
          prefetch<Cache::first>(out[row + t / Width] + column + t % Width * Lanes);
      }
      std::size_t k = 0;
      for (; k + ways <= depth; k += ways) {
        XLOGISTIC_UNROLL
        for (std::size_t way = 0; way < ways; ++way)
          accumulate<Lanes, Width, Height>(row, column, k + way, sums[way], ahead);
      }
      for (; ways > 1 && k < depth; ++k) accumulate<Lanes, Width, Height>(row, column, k, sums[0], ahead);
      XLOGISTIC_UNROLL
      for (std::size_t t = 0; t < Height * Width; ++t) {
        T* target = out[row + t / Width] + column + t % Width * Lanes;
        P total = P::load(target);
        XLOGISTIC_UNROLL
        for (std::size_t way = 0; way < ways; ++way) total += sums[way][t];
        total.store(target);
      }
    }
  }

  template <std::size_t Lanes, std::size_t Width, std::size_t Height>
  XLOGISTIC_KERNEL void accumulate(std::size_t row, std::size_t column, std::size_t k, Pack<Lanes, T>* sums,
                                   Readahead& ahead) const {
    using P = Pack<Lanes, T>;
    if constexpr (std::same_as<T, double>) ahead.keep_pace<Width>();  // floats are only ever panels in cache
    P x[Width];
    XLOGISTIC_UNROLL
    for (std::size_t v = 0; v < Width; ++v) {
      x[v] = P::load(b[k] + column + v * Lanes);
      if constexpr (Height > 1) x[v].keep_in_register();
    }
    XLOGISTIC_UNROLL
    for (std::size_t i = 0; i < Height; ++i) {
      const P scale = P::all(a.data[(row + i) * a.row_stride + k * a.depth_stride]);
      XLOGISTIC_UNROLL
      for (std::size_t v = 0; v < Width; ++v) sums[i * Width + v] = multiply_add(scale, x[v], sums[i * Width + v]);
    }
  }
};

template <Number Element>
using Product = Combination<double, Element, 4, 1>;

}  // namespace xlogistic::detail
