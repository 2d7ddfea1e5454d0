#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "xlogistic/io/column_report.hpp"
#include "xlogistic/io/data_matrix.hpp"
#include "xlogistic/io/encoding.hpp"
#include "xlogistic/io/read_options.hpp"

namespace xlogistic {

/// Rows of a file, ready for a fit or a prediction. A list that the file does not fill is empty.
struct DataBatch {
  DataMatrix X{};
  std::vector<std::int64_t> y{};
  std::vector<double> weights{};
  std::vector<double> offsets{};
  /// The ids, numbered from 0. Two are the same only if their text is, and ranks number them alike.
  std::vector<std::int64_t> clusters{};
  /// The rows that were left out, counted from 0 among the batch's rows in the file.
  std::vector<std::size_t> dropped_rows{};
};

/// What became of a whole file.
struct ReadReport {
  Encoding encoding{};
  /// The model's labels, ascending.
  std::vector<std::int64_t> classes{};
  /// With a team, over all ranks.
  std::size_t rows_used = 0;
  std::size_t rows_dropped = 0;
  /// Sentences for the user: which cells were missing, which levels unseen, which columns ignored.
  std::vector<std::string> notes{};
  /// Of a table that was read to fit on: each column as it was read. For a stream, as in its first batch.
  std::vector<ColumnReport> columns{};
  /// The missing cells that were filled in. With a team, over all ranks.
  std::size_t cells_imputed = 0;
  /// The column that the weights came from, if there was one.
  std::string weights_column{};
  /// How many rows had each of `encoding.pooled_labels`. With a team, over all ranks.
  std::vector<std::size_t> pooled_rows{};
};

struct Dataset : DataBatch, ReadReport {};

/// Called for each batch in turn, though not always on the same thread. The report is that of the file so far.
using TakeBatch = std::function<void(DataBatch&, const ReadReport&)>;

namespace detail {

/// What a reader is asked for.
struct Request {
  /// Set when the file is read for a model. Otherwise the file decides all three.
  const Encoding* encoding = nullptr;
  std::size_t features = 0;
  std::vector<std::int64_t> classes{};

  /// Many batches in bounded memory, or else exactly one.
  bool in_batches = false;
  TakeBatch take{};

  /// Whether the encoding may grow with the file.
  [[nodiscard]] bool is_fitting(const ReadOptions& options) const {
    return encoding == nullptr || options.unseen == Unseen::add;
  }

  /// A small chunk and its numbers stay in a core's cache. In batches, a chunk is a batch, so that one thread parses
  /// while another takes. A prediction gives a number for each class, so with many classes a batch has fewer rows.
  [[nodiscard]] std::size_t chunk_bytes() const {
    return in_batches ? (1U << 18U) / (classes.size() / 4 + 1) : 1U << 17U;
  }

  /// Whether so many values make a batch. The first batch of a stream decides its encoding, so it is larger.
  [[nodiscard]] bool is_batch(std::size_t values, bool is_first) const {
    return in_batches && values >= (is_first && encoding == nullptr ? 1U << 21U : chunk_bytes() / 32);
  }
};

}  // namespace detail
}  // namespace xlogistic
