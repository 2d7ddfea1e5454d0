#pragma once

// A line of a LIBSVM or SVMlight file is `label [qid:n] index:value … [# comment]`.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xlogistic/io/input/chunks.hpp"
#include "xlogistic/io/input/scan_kernels.hpp"
#include "xlogistic/io/input/sparse_rows.hpp"

namespace xlogistic::detail {

/// Rows with their indices as the file counts them, ascending.
struct LibsvmRows {
  SparseRows matrix;
  std::vector<std::int64_t> labels;
  /// One more than the largest index.
  std::size_t end = 0;
  /// The first line with index 0, or 0.
  std::size_t line_of_zero = 0;

  void clear() {
    matrix.clear();
    labels.clear();
    end = line_of_zero = 0;
  }

  void append(const LibsvmRows& other) {
    matrix.append(other.matrix);
    labels.insert(labels.end(), other.labels.begin(), other.labels.end());
    end = std::max(end, other.end);
    if (line_of_zero == 0) line_of_zero = other.line_of_zero;
  }
};

class LibsvmParser {
 public:
  LibsvmParser(const Chunk& chunk, const std::string& file, bool labelled, LibsvmRows& rows)
      : at_(chunk.bytes.data()),
        end_(at_ + chunk.bytes.size()),
        line_(chunk.first_line),
        file_(file),
        labelled_(labelled),
        rows_(rows) {}

  void parse() {
    SparseRows& matrix = rows_.matrix;
    // The shortest entry, " 1:1", has four bytes.
    const auto most = static_cast<std::size_t>(end_ - at_) / 4 + 1;
    matrix.values.resize(most);
    matrix.indices.resize(most);
    for (; at_ != end_; ++line_) {
      if (has_word()) parse_row();
      while (!is_line_end(*at_)) ++at_;
      at_ += at_[0] == '\r' && at_[1] == '\n' ? 2 : 1;
    }
    matrix.values.resize(stored_);
    matrix.indices.resize(stored_);
  }

 private:
  static bool ends_word(char c) { return c == ' ' || c == '\t' || c == '#' || is_line_end(c); }

  bool has_word() {
    while (*at_ == ' ' || *at_ == '\t') ++at_;
    return !ends_word(*at_);
  }

  [[nodiscard]] std::string_view word() const { return {at_, std::find_if(at_, end_, ends_word)}; }

  template <Printable... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail(file_, ", line ", line_, ": ", parts...);
  }

  void parse_row() {
    parse_label();
    const std::size_t first = stored_;
    int* const indices = rows_.matrix.indices.data();
    double* const values = rows_.matrix.values.data();
    bool ascends = true;
    for (int last = -1; has_word();) {
      if (*at_ == 'q' && word().starts_with("qid:")) {
        at_ += word().size();
        continue;
      }
      parse_entry(indices[stored_], values[stored_]);
      ascends = ascends && indices[stored_] > last;
      last = indices[stored_++];
    }
    if (!ascends) sort_row(indices + first, values + first, stored_ - first);
    if (stored_ > first) rows_.end = std::max(rows_.end, static_cast<std::size_t>(indices[stored_ - 1]) + 1);
    if (stored_ > first && indices[first] == 0 && rows_.line_of_zero == 0) rows_.line_of_zero = line_;
    rows_.matrix.end_row(stored_);
  }

  void parse_label() {
    const std::string_view text = word();
    if (text.find(':') != std::string_view::npos) {
      if (labelled_) refuse("the row has no label");
      return;
    }
    at_ += text.size();
    if (!labelled_) return;
    const auto label = whole_number(parse_number(text));
    if (!label) {
      refuse(
          "the label ", shown(text),
          text.find(',') == std::string_view::npos ? " is not a whole number" : " is a list, but a row has one class");
    }
    rows_.labels.push_back(*label);
  }

  void parse_entry(int& index, double& value) {
    const char* at = at_;
    std::uint64_t number = 0;
    for (; is_digit(*at); ++at) number = 10 * number + static_cast<std::uint64_t>(*at - '0');
    if (at == at_ || *at != ':') refuse(shown(word()), " is not index:value");
    if (number > limits::sparse_index || at - at_ > 18)
      refuse(shown(word()), " has an index above the limit of ", limits::sparse_index);
    index = static_cast<int>(number);
    at = scan_number_in_line(at + (at[1] == '+' && at[2] != '-' ? 2 : 1), end_, '.', value);
    if (at == nullptr || !ends_word(*at))
      refuse("the value of ", shown(word()), " is not a finite number",
             word().ends_with(':') ? "; in a LIBSVM file, no space may follow the colon" : "");
    at_ = at;
  }

  void sort_row(int* indices, double* values, std::size_t count) {
    entries_.resize(count);
    for (std::size_t p = 0; p < count; ++p) entries_[p] = {indices[p], values[p]};
    std::ranges::sort(entries_, {}, &Entry::first);
    for (std::size_t p = 0; p < count; ++p) {
      std::tie(indices[p], values[p]) = entries_[p];
      if (p > 0 && indices[p] == indices[p - 1]) refuse("the index ", indices[p], " is repeated");
    }
  }

  using Entry = std::pair<int, double>;

  const char* at_;
  const char* end_;
  std::size_t line_;
  const std::string& file_;
  bool labelled_;
  LibsvmRows& rows_;
  std::size_t stored_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace xlogistic::detail
