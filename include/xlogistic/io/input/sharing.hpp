#pragma once

// What the readers of all formats do alike when ranks read together.

#include <cstddef>

#include "xlogistic/io/dataset.hpp"
#include "xlogistic/io/input/chunks.hpp"
#include "xlogistic/io/read_options.hpp"

namespace xlogistic::detail {

inline bool shares_file(const ReadOptions& options) { return options.team != nullptr && options.ranks_share_file; }

/// Only a text's own quotes tell where its records start, so each rank reads it all, and parses its turn of the chunks.
inline bool is_mine(const Chunk& chunk, const ReadOptions& options) {
  return !shares_file(options) || chunk.number % options.team->size() == options.team->rank();
}

/// Counts a batch's rows in the report, and gives it to the caller.
inline void hand_over(DataBatch& batch, const ReadOptions& options, const Request& request, ReadReport& report) {
  double counts[] = {static_cast<double>(batch.X.rows()), static_cast<double>(batch.dropped_rows.size()),
                     static_cast<double>(batch.X.imputed_cells())};
  if (options.team) options.team->sum(counts);
  report.rows_used += static_cast<std::size_t>(counts[0]);
  report.rows_dropped += static_cast<std::size_t>(counts[1]);
  report.cells_imputed += static_cast<std::size_t>(counts[2]);
  request.take(batch, report);
}

}  // namespace xlogistic::detail
