#pragma once

// Finds where a table starts, and whether with a header, from its first records.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "xlogistic/io/table/dialect.hpp"
#include "xlogistic/io/table/missing.hpp"

namespace xlogistic::detail {

/// The records of a sample, with what each cell holds.
class Sample {
 public:
  Sample(std::vector<Record> records, char decimal, const MissingCells& missing) : records_(std::move(records)) {
    std::erase_if(records_, [](const Record& record) { return record.filled() == 0; });
    width_ = usual_width(records_);
    balance_.resize(width_);
    for (const Record& record : records_) {
      auto& kinds = kinds_.emplace_back(width_, Kind::missing);
      for (std::size_t j = 0; j < std::min(width_, record.cells.size()); ++j) {
        const std::string& cell = record.cells[j];
        if (parse_number(cell, decimal) || is_number_by_either_mark(cell)) {
          kinds[j] = Kind::number;
        } else if (!missing.contains(cell, decimal)) {
          kinds[j] = Kind::text;
        }
      }
    }
    // The later half decides, since titles and headers come first.
    for (std::size_t r = records_.size() / 2; r < records_.size(); ++r) {
      for (std::size_t j = 0; fits(r) && j < width_; ++j) balance_[j] += static_cast<int>(kinds_[r][j]);
    }
  }

  [[nodiscard]] const std::vector<Record>& records() const { return records_; }
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] bool fits(std::size_t r) const { return records_[r].cells.size() == width_; }
  [[nodiscard]] bool is_numeric(std::size_t column) const { return balance_[column] > 0; }

  /// How many of the numeric columns hold a number in this record, and how many hold text.
  [[nodiscard]] std::size_t numbers(std::size_t r) const { return count(r, Kind::number); }
  [[nodiscard]] std::size_t words(std::size_t r) const { return count(r, Kind::text); }

  /// Whether a column has at least as much text as numbers, from record `first` on.
  [[nodiscard]] bool is_text(std::size_t column, std::size_t first) const {
    int balance = 0;
    bool has_text = false;
    for (std::size_t r = first; r < records_.size() && column < width_; ++r) {
      balance += static_cast<int>(kinds_[r][column]);
      has_text = has_text || kinds_[r][column] == Kind::text;
    }
    return has_text && balance <= 0;
  }

  /// The distinct cells of a column from record `first` on.
  [[nodiscard]] std::unordered_set<std::string_view> distinct(std::size_t column, std::size_t first) const {
    std::unordered_set<std::string_view> cells;
    for (std::size_t r = first; r < records_.size(); ++r) {
      if (column < records_[r].cells.size()) cells.insert(records_[r].cells[column]);
    }
    return cells;
  }

  [[nodiscard]] bool is_empty(std::size_t column, std::size_t first) const {
    return std::all_of(
        records_.begin() + static_cast<std::ptrdiff_t>(first), records_.end(),
        [&](const Record& record) { return column >= record.cells.size() || record.cells[column].empty(); });
  }

 private:
  enum class Kind : signed char { text = -1, missing = 0, number = 1 };

  [[nodiscard]] std::size_t count(std::size_t r, Kind kind) const {
    std::size_t found = 0;
    for (std::size_t j = 0; j < width_; ++j) found += is_numeric(j) && kinds_[r][j] == kind ? 1U : 0U;
    return found;
  }

  std::vector<Record> records_;
  std::size_t width_ = 0;
  std::vector<std::vector<Kind>> kinds_;
  std::vector<int> balance_;
};

/// The record with which the table starts.
struct Top {
  std::size_t record = 0;
  bool is_header = false;
};

class TopFinder {
 public:
  TopFinder(const Sample& sample, const std::string& file) : sample_(sample), records_(sample.records()), file_(file) {}

  /// `names` are those that the caller expects in a header.
  [[nodiscard]] Top find(const std::vector<std::string>& names, const ReadOptions& options) const {
    const std::optional<std::size_t> named = options.header == false ? std::nullopt : record_with(names);
    if (named && (*named == 0 || !options.skip)) return {*named, true};
    const std::size_t first = options.skip ? 0 : first_full_record();
    return {first, options.header ? *options.header : is_header(first)};
  }

 private:
  /// The first record that is nearly as wide as the table and has most of the names, or two of them.
  [[nodiscard]] std::optional<std::size_t> record_with(const std::vector<std::string>& names) const {
    std::unordered_set<std::string> wanted;
    for (const std::string& name : names) {
      if (!name.empty() && !parse_number(name)) wanted.insert(lower_case(name));
    }
    for (std::size_t r = 0; r < std::min<std::size_t>(records_.size(), 64) && !wanted.empty(); ++r) {
      std::set<std::string> found;
      for (const std::string& cell : records_[r].cells) {
        if (found.size() < 2 && wanted.contains(lower_case(cell))) found.insert(cell);
      }
      if (found.size() >= std::min<std::size_t>(wanted.size(), 2) && is_full(r)) return r;
      if (sample_.fits(r) && sample_.numbers(r) > 0 && sample_.words(r) == 0) break;
    }
    return {};
  }

  /// Titles and export details have few cells, even when a spreadsheet pads them. A header may leave one unnamed.
  [[nodiscard]] bool is_full(std::size_t r) const {
    const std::size_t used = std::max(records_.back().filled(), records_[records_.size() / 2].filled());
    const Record& record = records_[r];
    const bool has_index = record.cells.size() == sample_.width() && record.cells[0].empty() && used <= 2;
    return 2 * record.filled() > used || has_index;
  }

  /// What lies above it is a title. A record of numbers never is, so that a broken first row is reported.
  [[nodiscard]] std::size_t first_full_record() const {
    const std::size_t none = records_.size();
    std::size_t first = none;
    for (std::size_t r = 0; r < records_.size(); ++r) {
      const bool is_data = sample_.numbers(r) > 0 && sample_.words(r) == 0 && (sample_.fits(r) || r == 0);
      if (is_data && (is_full(r) || !is_followed_by_header(r))) return std::min(first, r);
      // Sentences can have as many commas or spaces as a row. The width, or an empty line below, gives them away.
      if (first != none && is_followed_by_header(r - 1) &&
          (!sample_.fits(first) || records_[r].line > records_[r - 1].line + 1))
        first = none;
      if (first == none && is_full(r)) first = r;
    }
    return first == none ? 0 : first;
  }

  [[nodiscard]] bool is_followed_by_header(std::size_t above) const {
    for (std::size_t r = above + 1; r < records_.size(); ++r) {
      if (is_full(r)) return sample_.words(r) > 0 && sample_.numbers(r) == 0 && has_distinct_cells(r);
    }
    return false;
  }

  [[nodiscard]] bool has_distinct_cells(std::size_t r) const {
    std::set<std::string_view> cells(records_[r].cells.begin(), records_[r].cells.end());
    cells.erase("");
    return cells.size() == records_[r].filled();
  }

  /// The names that pandas gives to columns that have none: 0, 1, 2, …, perhaps after an index or a label.
  [[nodiscard]] bool counts_columns(std::size_t r) const {
    const std::vector<std::string>& cells = records_[r].cells;
    const std::size_t first = cells[0] == "0" ? 0 : 1;
    std::size_t count = 0;
    while (first + count < cells.size() && cells[first + count] == std::to_string(count)) ++count;
    return count >= (cells[0].empty() ? 2 : 4) && first + count + 1 >= cells.size();
  }

  [[nodiscard]] bool is_header(std::size_t r) const {
    if (counts_columns(r)) return true;
    const std::size_t words = sample_.words(r);
    const std::size_t numbers = sample_.numbers(r);
    if (words > numbers || (records_.size() == r + 1 && numbers == 0)) return true;

    // A name is not among its column's levels.
    std::size_t columns = 0;
    std::size_t recurring = 0;
    std::size_t with_few_levels = 0;
    for (std::size_t j = 0; j < std::min(sample_.width(), records_[r].cells.size()); ++j) {
      if (!sample_.is_text(j, r + 1)) continue;
      const auto levels = sample_.distinct(j, r + 1);
      ++columns;
      recurring += levels.contains(records_[r].cells[j]) ? 1U : 0U;
      with_few_levels += 10 * levels.size() < records_.size() - r ? 1U : 0U;
    }
    if (numbers == 0 && recurring == 0) return columns > 0;
    if (words == 0 && (recurring > 0 ? numbers > 0 || 2 * recurring >= columns : with_few_levels == 0)) return false;
    if (words > 0 && recurring == 0 && (with_few_levels > 0 || has_distinct_cells(r)) && is_named_like_years(r))
      return true;
    fail(file_, ", line ", records_[r].line, ": cannot tell whether ", shown(records_[r].cells, 6),
         " is a header or a row; give --header or --no-header");
  }

  /// Whole numbers that rise from cell to cell.
  [[nodiscard]] bool is_named_like_years(std::size_t r) const {
    std::vector<std::int64_t> numbers;
    for (const std::string& cell : records_[r].cells) {
      if (!parse_number(cell)) continue;
      if (!std::ranges::all_of(cell, is_digit) || cell.size() != 4) return false;
      numbers.push_back(*whole_number(parse_number(cell)));
    }
    return std::ranges::is_sorted(numbers);
  }

  const Sample& sample_;
  const std::vector<Record>& records_;
  const std::string& file_;
};

}  // namespace xlogistic::detail
