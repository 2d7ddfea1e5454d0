#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "xlogistic/core/attributes.hpp"

namespace xlogistic::detail {

using Indices = std::span<const std::size_t>;

XLOGISTIC_OUT_OF_LINE inline std::vector<std::size_t> all_indices(std::size_t count) {
  std::vector<std::size_t> indices(count);
  for (std::size_t i = 0; i < count; ++i) indices[i] = i;
  return indices;
}

/// Whether each index is one more than the last.
inline bool is_run(Indices indices) {
  for (std::size_t n = 1; n < indices.size(); ++n) {
    if (indices[n] != indices[0] + n) return false;
  }
  return true;
}

}  // namespace xlogistic::detail
