#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include "xlogistic/io/array/array_source.hpp"
#include "xlogistic/io/input/classes.hpp"
#include "xlogistic/io/input/sharing.hpp"

namespace xlogistic::detail {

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
      if (options_.labelled) label_rows(batch.y, options_, data_->name(), report_);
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

  const ReadOptions& options_;
  const Request& request_;
  ReadReport& report_;
  std::optional<ArraySource> data_;
  std::optional<Source> label_source_;
  std::optional<ArraySource> labels_;
  std::optional<std::size_t> label_column_;
};

}  // namespace xlogistic::detail
