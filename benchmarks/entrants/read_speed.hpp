#pragma once

// How soon this machine can read an array and do nothing with it: the bound on any pass over X.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "timing.hpp"
#include "xlogistic/core/execution.hpp"

#ifdef __x86_64__
#define BENCH_WIDEST_INSTRUCTIONS __attribute__((target_clones("avx2", "default")))
#else
#define BENCH_WIDEST_INSTRUCTIONS
#endif

namespace bench {

/// Folds the bytes together, reading `streams` stretches abreast and prefetching `ahead` bytes in each.
BENCH_WIDEST_INSTRUCTIONS static std::uint64_t fold(std::span<const std::byte> bytes, std::size_t streams,
                                                    std::size_t ahead) {
  // In halves: without AVX-512, g++ keeps a vector of 64 bytes in memory, which is slower than the reading.
  using Half = std::uint64_t __attribute__((vector_size(32)));
  constexpr std::size_t line = 2 * sizeof(Half);
  // An odd number of lines keeps the streams in different cache sets.
  const std::size_t length = ((bytes.size() / streams / line - 2) | 1U) * line;
  Half folded{};
  for (std::size_t offset = 0; offset < length; offset += line) {
    for (std::size_t stream = 0; stream < streams; ++stream) {
      const std::byte* place = bytes.data() + stream * length + offset;
      if (ahead > 0 && offset + ahead < length) __builtin_prefetch(place + ahead);
      Half first;
      Half second;
      std::memcpy(&first, place, sizeof first);
      std::memcpy(&second, place + sizeof first, sizeof second);
      folded ^= first ^ second;
    }
  }
  return folded[0] ^ folded[1] ^ folded[2] ^ folded[3];
}

/// Processors differ in the pattern they read fastest, so several are tried.
inline double best_read_seconds(std::span<const std::byte> bytes) {
  constexpr std::size_t parts = 2;
  const std::size_t share = bytes.size() / parts;
  double best = 1e9;
  for (const std::size_t streams : {1U, 2U, 4U, 8U, 16U}) {
    for (const std::size_t ahead : {0U, 512U, 2048U}) {
      const auto read = [&] {
        xlogistic::detail::run_parts(parts, [&](std::size_t part) {
          [[maybe_unused]] const volatile std::uint64_t kept = fold(bytes.subspan(part * share, share), streams, ahead);
        });
      };
      best = std::min(best, best_of_several(0.1, read));
    }
  }
  return best;
}

}  // namespace bench
