#pragma once

// A kernel is a template on its width W, in doubles. It is inlined into one wrapper for each instruction set, so users
// need no -march flag and the kernel is written once.

#include <cstddef>
#include <cstdint>

#include "xlogistic/core/execution.hpp"
#include "xlogistic/core/pack.hpp"

namespace xlogistic::detail {

/// The values are the compilers' locality hints.
enum class Cache { second = 2, first = 3 };

/// Asks for the cache line at `base + bytes`, which may lie outside the array.
template <Cache Level = Cache::second>
XLOGISTIC_KERNEL void prefetch([[maybe_unused]] const void* base, [[maybe_unused]] std::size_t bytes = 0) {
#ifdef __GNUC__
  // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic past the array would be undefined.
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(base) + bytes), 0,
                     static_cast<int>(Level));
#endif
}

#ifdef XLOGISTIC_VECTOR_EXTENSIONS
inline constexpr std::size_t portable_width = 2;
#else
inline constexpr std::size_t portable_width = 1;
#endif

/// The width at which `simd` runs a kernel.
constexpr std::size_t lanes(Simd simd) { return simd == Simd::avx512 ? 8 : simd == Simd::avx2 ? 4 : portable_width; }

template <class Kernel>
concept WidthKernel = requires(const Kernel& kernel) { kernel.template operator()<portable_width>(); };

#ifdef XLOGISTIC_X86_DISPATCH
template <WidthKernel Kernel>
__attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,avx2,fma"))) auto run_avx512(const Kernel& kernel) {
  return kernel.template operator()<8>();
}

template <WidthKernel Kernel>
__attribute__((target("avx2,fma"))) auto run_avx2(const Kernel& kernel) {
  return kernel.template operator()<4>();
}
#endif

template <WidthKernel Kernel>
XLOGISTIC_OUT_OF_LINE auto dispatch([[maybe_unused]] Simd simd, const Kernel& kernel) {
#ifdef XLOGISTIC_X86_DISPATCH
  if (simd == Simd::avx512) return run_avx512(kernel);
  if (simd == Simd::avx2) return run_avx2(kernel);
#endif
  return kernel.template operator()<portable_width>();
}

/// Evaluates an expression that names the width W, such as `dot<W>(a, b, n)`, at the width of `simd`.
#define XLOGISTIC_AT_WIDTH(simd, ...) \
  ::xlogistic::detail::dispatch(simd, [&]<std::size_t W>() XLOGISTIC_INLINED { return __VA_ARGS__; })

}  // namespace xlogistic::detail
