#pragma once

#include <cstddef>

#include "xlogistic/core/simd.hpp"
#include "xlogistic/objective/row_table.hpp"

namespace xlogistic::detail {

/// Adds `intercept` to the scores, copies them to `keep` and then adds `offsets`; the last two may be null.
/// Returns a sum that is finite only if every score is.
template <std::size_t W>
XLOGISTIC_KERNEL double complete_scores(double* scores, std::size_t count, double intercept, double* keep,
                                        const double* offsets) {
  Pack<W> check{};
  for (std::size_t i = 0; i < count; i += W) {
    auto score = Pack<W>::load(scores + i) + intercept;
    if (keep != nullptr) score.store(keep + i);
    if (offsets != nullptr) score += Pack<W>::load(offsets + i);
    score.store(scores + i);
    check += score * 0x1p-64;
  }
  return lane_sum(check);
}

/// Completes each output's scores in a block. Returns whether all are finite.
inline bool complete_scores(Simd simd, const Block& block, std::size_t outputs, const double* intercepts,
                            RowTable* keep, const RowTable& offsets) {
  double check = 0;
  for (std::size_t k = 0; k < outputs; ++k) {
    double* kept = keep != nullptr ? (*keep)[k] + block.first : nullptr;
    const double* offset = offsets.empty() ? nullptr : offsets[k] + block.first;
    check += XLOGISTIC_AT_WIDTH(simd, complete_scores<W>(block.values[k], block.count, intercepts[k], kept, offset));
  }
  return is_finite(check);
}

}  // namespace xlogistic::detail
