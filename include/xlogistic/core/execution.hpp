#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>

#include "xlogistic/core/attributes.hpp"
#include "xlogistic/core/callback.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace xlogistic {

enum class Simd { portable, avx2, avx512 };

inline Simd widest_simd() {
#ifdef XLOGISTIC_X86_DISPATCH
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512vl")) {
    return Simd::avx512;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return Simd::avx2;
#endif
  return Simd::portable;
}

/// How much of the machine a call may use. Equal settings give equal bits on every run.
struct Execution {
  /// 0 takes OpenMP's default. Without OpenMP everything runs on the calling thread.
  std::size_t threads = 0;
  /// The widest instructions to use; narrowed to what the processor has.
  Simd simd = Simd::avx512;
};

namespace detail {

XLOGISTIC_OUT_OF_LINE inline Execution resolved(Execution execution) {
#ifdef _OPENMP
  if (execution.threads == 0) execution.threads = static_cast<std::size_t>(omp_get_max_threads());
#endif
  return {std::max<std::size_t>(execution.threads, 1), std::min(execution.simd, widest_simd())};
}

struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;
  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// Doubles in the widest vector, and in a cache line. Padding to it suits every width.
inline constexpr std::size_t line_width = 8;

constexpr std::size_t round_up(std::size_t count, std::size_t multiple = line_width) {
  return (count + multiple - 1) / multiple * multiple;
}

/// How many threads a job of `work` multiply-adds repays: waking one costs about as much as 150,000 of them.
inline std::size_t parts_for(const Execution& execution, std::size_t work) {
  return std::clamp<std::size_t>(work / 150'000, 1, execution.threads);
}

/// The share of [0, count) that `part` takes. Shares begin on whole cache lines.
inline Range share(std::size_t count, std::size_t part, std::size_t parts) {
  const std::size_t each = round_up((count + parts - 1) / parts);
  return {std::min(count, part * each), std::min(count, (part + 1) * each)};
}

/// Runs body(0) … body(parts - 1) side by side. The lowest part's exception, if any, reaches the caller.
XLOGISTIC_OUT_OF_LINE inline void run_parts(std::size_t parts, Callback<std::size_t> body) {
#ifdef _OPENMP
  if (parts > 1) {
    std::exception_ptr failure;
    int failed_part = static_cast<int>(parts);
    const int count = failed_part;
#pragma omp parallel for schedule(static, 1) num_threads(count)
    for (int part = 0; part < count; ++part) {
      try {
        body(static_cast<std::size_t>(part));
      } catch (...) {
#pragma omp critical(xlogistic_failure)
        if (part < failed_part) {
          failed_part = part;
          failure = std::current_exception();
        }
      }
    }
    if (failure) std::rethrow_exception(failure);
    return;
  }
#endif
  for (std::size_t part = 0; part < parts; ++part) body(part);
}

/// Runs body(part, share) over [0, count).
XLOGISTIC_OUT_OF_LINE inline void run_shares(std::size_t count, std::size_t parts, Callback<std::size_t, Range> body) {
  run_parts(parts, [&](std::size_t part) { body(part, share(count, part, parts)); });
}

}  // namespace detail
}  // namespace xlogistic
