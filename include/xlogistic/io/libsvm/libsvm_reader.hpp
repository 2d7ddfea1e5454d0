#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include "xlogistic/io/input/classes.hpp"
#include "xlogistic/io/input/sharing.hpp"
#include "xlogistic/io/libsvm/line_parser.hpp"

namespace xlogistic::detail {

class LibsvmReader {
 public:
  LibsvmReader(const ReadOptions& options, const Request& request, ReadReport& report)
      : options_(options), request_(request), report_(report), width_(request.features) {}

  void read(Source& source) {
    file_ = source.name();
    together(options_.team, [&] {
      if (options_.first_index > 1) fail("--first-index must be 0 or 1");
      Chunks(source, 1, request_.chunk_bytes(), !request_.in_batches, whole_lines)
          .run<LibsvmRows>(
              options_.execution,
              [&](const Chunk& chunk, LibsvmRows& rows) {
                rows.clear();
                if (is_mine(chunk, options_)) LibsvmParser(chunk, file_, options_.labelled, rows).parse();
              },
              [&](LibsvmRows& rows) {
                rows_.append(rows);
                // A model that learns may cost its width for each batch.
                const std::size_t values = rows_.matrix.values.size() + rows_.matrix.rows();
                if (request_.is_batch(values, is_first_) && (values >= width_ || !options_.labelled)) deliver();
              });
    });
    if (rows_.matrix.rows() > 0 || is_first_) deliver();
    if (ignored_ > 0)
      report_.notes.push_back(join("The model has ", counted(width_, "feature"), ", so ", counted(ignored_, "value"),
                                   " beyond them counted for nothing."));
  }

 private:
  void deliver() {
    double extremes[] = {static_cast<double>(rows_.end), rows_.line_of_zero > 0 ? 1.0 : 0.0};
    if (options_.team) options_.team->maximum(extremes);
    if (is_first_ && request_.encoding == nullptr)
      report_.encoding.first_index = options_.first_index.value_or(extremes[1] > 0 ? 0 : 1);
    is_first_ = false;
    const std::size_t base = options_.first_index.value_or(report_.encoding.first_index);
    together(options_.team, [&] {
      if (base == 1 && rows_.line_of_zero > 0) {
        fail(file_, ", line ", rows_.line_of_zero,
             ": there is an index 0, but the model's features count from 1; if this file's count from 0, give "
             "--first-index 0");
      }
    });
    if (request_.is_fitting(options_)) width_ = std::max(width_ + base, static_cast<std::size_t>(extremes[0])) - base;
    renumber(static_cast<int>(base));

    DataBatch batch{rows_.matrix.release(width_), std::move(rows_.labels)};
    rows_.clear();
    if (options_.labelled) label_rows(batch.y, options_, request_, file_, report_);
    hand_over(batch, options_, request_, report_);
  }

  /// Makes the indices count from 0, and takes out those past the width.
  void renumber(int base) {
    SparseRows& matrix = rows_.matrix;
    int* const indices = matrix.indices.data();
    const std::size_t stored = matrix.indices.size();
    for (std::size_t p = 0; p < stored && base > 0; ++p) indices[p] -= base;
    if (rows_.end <= width_ + static_cast<std::size_t>(base)) return;
    std::size_t kept = 0;
    for (std::size_t i = 1, p = 0; i <= matrix.rows(); ++i) {
      for (; p < static_cast<std::size_t>(matrix.offsets[i]); ++p) {
        indices[kept] = indices[p];
        matrix.values[kept] = matrix.values[p];
        kept += static_cast<std::size_t>(indices[p]) < width_ ? 1 : 0;
      }
      matrix.offsets[i] = static_cast<int>(kept);
    }
    ignored_ += stored - kept;
    matrix.indices.resize(kept);
    matrix.values.resize(kept);
  }

  const ReadOptions& options_;
  const Request& request_;
  ReadReport& report_;
  std::string file_;
  LibsvmRows rows_;
  std::size_t width_;
  std::size_t ignored_ = 0;
  bool is_first_ = true;
};

}  // namespace xlogistic::detail
