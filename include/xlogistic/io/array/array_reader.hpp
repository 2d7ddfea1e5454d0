#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "xlogistic/io/array/array_source.hpp"
#include "xlogistic/io/input/classes.hpp"
#include "xlogistic/io/input/sharing.hpp"

namespace xlogistic::detail {

inline std::vector<std::size_t> rows_not_finite(const DataMatrix& x) {
  std::vector<std::size_t> rows;
  x.visit([&]<class Stored>(const Stored& stored) {
    if constexpr (Expression<Stored> && std::floating_point<std::remove_cv_t<typename Stored::value_type>>) {
      const auto [row_stride, column_stride] = stored.strides();
      for (std::size_t i = 0; i < x.rows(); ++i) {
        const auto* cell = stored.data() + static_cast<std::ptrdiff_t>(i) * row_stride;
        std::uint64_t largest = 0;
        for (std::size_t j = stored.shape(1); j > 0; --j)
          largest = std::max(largest, magnitude_bits(cell[static_cast<std::ptrdiff_t>(j - 1) * column_stride]));
        if (largest >= infinity_bits) rows.push_back(i);
      }
    }
  });
  return rows;
}

/// Reads an npy or IDX file whose labels are its first or last column, or are in a second file.
class ArrayReader {
 public:
  ArrayReader(const ReadOptions& options, const Request& request, ReadReport& report)
      : options_(options), request_(request), report_(report) {}

  void read(Source& source) {
    together(options_.team, [&] {
      data_.emplace(source);
      if (options_.labelled && !options_.labels.empty()) open_labels();
      find_label_column();
    });
    const ArrayHeader& header = data_->header();
    std::size_t row = 0;
    do {
      std::size_t count = 1;
      while (count < header.rows() - row && !request_.is_batch(count * header.columns(), row == 0)) count *= 2;
      count = std::min(count, header.rows() - row);
      DataBatch batch = together(options_.team, [&] { return next_batch(row, count); });
      if (request_.in_batches) drop_rows_with_nan(batch, row);
      if (options_.labelled) label_rows(batch.y, options_, request_, data_->name(), report_);
      hand_over(batch, options_, request_, report_);
      row += count;
    } while (row < header.rows());
  }

 private:
  void open_labels() {
    const ArrayHeader& header = labels_.emplace(label_source_.emplace(options_.labels)).header();
    if (header.columns() != 1 || header.rows() != data_->header().rows())
      fail(labels_->name(), ": there are ", header.shape_text(), " labels, but ", data_->name(), " has ",
           counted(data_->header().rows(), "row"));
  }

  void find_label_column() {
    const std::size_t columns = data_->header().columns();
    const std::string& file = data_->name();
    if (columns == 0 || columns > limits::sparse_index)
      fail(file, ": the rows have ", columns, " values, but may have 1 to ", limits::sparse_index);
    const std::string& label = options_.label.empty() ? report_.encoding.label : options_.label;
    const bool has_label = request_.encoding ? columns == request_.features + 1 && !label.empty() : !labels_;
    if (request_.encoding && !has_label && columns != request_.features)
      fail(file, ": the rows have ", columns, " values, but the model has ", counted(request_.features, "feature"));
    if (options_.labelled && !labels_ && (!has_label || data_->header().shape.size() > 2))
      fail(file, ": give the file that holds the labels with --labels");
    if (!has_label) return;
    if (!label.empty() && label != "1" && label != std::to_string(columns))
      fail(file, ": --label must be 1 or ", columns,
           ", for the first or the last column; or give a file of labels with --labels");
    label_column_ = label == "1" ? 0 : columns - 1;
    report_.encoding.label = std::to_string(*label_column_ + 1);
  }

  DataBatch next_batch(std::size_t first, std::size_t count) {
    const std::size_t columns = data_->header().columns();
    const Range mine =
        shares_file(options_) ? share(count, options_.team->rank(), options_.team->size()) : Range{0, count};
    const ArrayRows rows = data_->next(count).part(mine.begin, mine.size(), 0, columns);
    DataBatch batch{rows.part(0, mine.size(), label_column_ == 0 ? 1 : 0, columns - (label_column_ ? 1 : 0)).matrix()};
    if (!options_.labelled) return batch;
    const ArrayRows labels = labels_ ? labels_->next(count).part(mine.begin, mine.size(), 0, 1)
                                     : rows.part(0, mine.size(), *label_column_, 1);
    batch.y.resize(mine.size());
    run_shares(mine.size(), parts_for(resolved(options_.execution), 16 * mine.size()),
               [&](std::size_t /*part*/, Range part) {
                 for (std::size_t i = part.begin; i < part.end; ++i) {
                   const auto label = whole_number(labels(i, 0));
                   if (!label) {
                     fail((labels_ ? labels_ : data_)->name(), ": the label of row ", first + mine.begin + i,
                          ", counted from 0, is ", labels(i, 0), ", not a whole number",
                          labels_ ? "" : "; if the labels are in a file of their own, give it with --labels");
                   }
                   batch.y[i] = *label;
                 }
               });
    return batch;
  }

  /// A NaN is a missing cell. A whole file is not read just to look for one, but a batch is about to be read anyway.
  void drop_rows_with_nan(DataBatch& batch, std::size_t first) const {
    const DataMatrix& x = batch.X;
    for (const std::size_t i : rows_not_finite(x)) {
      for (std::size_t j = 0; j < x.columns(); ++j) {
        if (!is_finite(x(i, j)) && !is_nan(x(i, j)))
          fail(data_->name(), ": row ", first + i, ", counted from 0, has an infinity");
      }
      batch.dropped_rows.push_back(i);
    }
    if (batch.dropped_rows.empty()) return;
    const auto kept = std::make_shared<std::vector<double>>();
    std::size_t rows = 0;
    for (std::size_t i = 0; i < x.rows(); ++i) {
      if (std::ranges::binary_search(batch.dropped_rows, i)) continue;
      for (std::size_t j = 0; j < x.columns(); ++j) kept->push_back(x(i, j));
      if (options_.labelled) batch.y[rows] = batch.y[i];
      ++rows;
    }
    batch.y.resize(options_.labelled ? rows : 0);
    batch.X = {Grid<double>{kept->data(), rows, x.columns()}, kept};
  }

  const ReadOptions& options_;
  const Request& request_;
  ReadReport& report_;
  std::optional<ArraySource> data_;
  std::optional<Source> label_source_;
  std::optional<ArraySource> labels_;
  std::optional<std::size_t> label_column_;
};

}  // namespace xlogistic::detail
