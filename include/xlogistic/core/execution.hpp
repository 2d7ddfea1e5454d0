#pragma once

#include <algorithm>
#include <cstddef>

#include "xlogistic/core/attributes.hpp"
#include "xlogistic/core/callback.hpp"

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

/// How much of the machine a call may use. Equal settings give identical results on every run.
struct Execution {
  /// 0 takes OMP_NUM_THREADS, or else the cores that the process's CPU affinity and CPU quota allow.
  std::size_t threads = 0;
  /// The widest instructions to use; narrowed to what the processor has.
  Simd simd = Simd::avx512;
};

namespace detail {

/// The settings with the default number of threads filled in, and narrowed to this processor.
Execution resolved(Execution execution);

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

/// Lowers `parts` so that a job's peak memory at most doubles, if each part needs `scratch_bytes` of its own and the
/// job holds `data_bytes` anyway. A second part is always allowed, since it only repeats what the first needs. Further
/// parts share a quarter of the size of the data, because a few steps of a job may hold their scratch at the same time.
constexpr std::size_t affordable_parts(std::size_t parts, std::size_t scratch_bytes, std::size_t data_bytes) {
  constexpr std::size_t steps_at_once = 4;
  return scratch_bytes == 0 ? parts : std::min(parts, 2 + data_bytes / steps_at_once / scratch_bytes);
}

/// The share of [0, count) that `part` takes. Shares begin on whole cache lines.
inline Range share(std::size_t count, std::size_t part, std::size_t parts) {
  const std::size_t each = round_up((count + parts - 1) / parts);
  return {std::min(count, part * each), std::min(count, (part + 1) * each)};
}

/// Runs body(0) … body(parts - 1), side by side as far as threads are free, so no part may wait for another to start.
/// The lowest part's exception, if any, reaches the caller.
void run_parts(std::size_t parts, Callback<std::size_t> body);

/// Runs body(part, share) over [0, count).
XLOGISTIC_OUT_OF_LINE inline void run_shares(std::size_t count, std::size_t parts, Callback<std::size_t, Range> body) {
  run_parts(parts, [&](std::size_t part) { body(part, share(count, part, parts)); });
}

}  // namespace detail
}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/core/execution.ipp"
#endif
