#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "xlogistic/io/cells/missing.hpp"
#include "xlogistic/io/table/dialect.hpp"

namespace xlogistic::detail {

/// What a column holds, by its first records. It decides how every cell of the column is read.
enum class ColumnKind {
  numbers,
  digits,  ///< whole numbers with no sign, which a later leading zero would show to be codes
  codes,   ///< digits with leading zeros
  text,
  blank,  ///< it has no name and no cells
};

/// The records of a sample, with what each cell holds.
class Sample {
 public:
  Sample(std::vector<Record> records, const MissingCells& missing) : records_(std::move(records)) {
    std::erase_if(records_, [](const Record& record) { return record.filled() == 0; });
    width_ = usual_width(records_);
    balance_.resize(width_);
    for (const Record& record : records_) {
      auto& kinds = kinds_.emplace_back(width_, Kind::missing);
      for (std::size_t j = 0; j < std::min(width_, record.cells.size()); ++j) {
        const std::string& cell = record.cells[j];
        if (is_number_by_either_mark(cell)) {
          kinds[j] = Kind::number;
        } else if (!missing.contains(cell)) {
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

  [[nodiscard]] ColumnKind kind(std::size_t column, std::size_t first) const {
    if (is_text(column, first)) return ColumnKind::text;
    bool has_zeros = false;
    bool has_only_digits = true;
    std::size_t shortest = SIZE_MAX;
    std::size_t longest = 0;
    for (std::size_t r = first; r < records_.size() && column < width_; ++r) {
      if (kinds_[r][column] != Kind::number) continue;
      const std::string& cell = records_[r].cells[column];
      if (!is_digit(cell[0])) return ColumnKind::numbers;
      has_zeros = has_zeros || has_leading_zero(cell);
      has_only_digits = has_only_digits && is_digits(cell);
      shortest = std::min(shortest, cell.size());
      longest = std::max(longest, cell.size());
    }
    if (has_only_digits) return has_zeros ? ColumnKind::codes : ColumnKind::digits;
    // Decimals that were padded to one width are quantities. Others, such as 038.9 and 250.10, are codes.
    return has_zeros && shortest < longest ? ColumnKind::codes : ColumnKind::numbers;
  }

  /// Whether the cell is none of the few values that its column has in the records below.
  [[nodiscard]] bool is_new_level(std::size_t r, std::size_t column) const {
    constexpr std::size_t rows_for_each_level = 3;
    const auto levels = distinct(column, r + 1);
    return rows_for_each_level * levels.size() < records_.size() - r && !levels.contains(records_[r].cells[column]);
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

}  // namespace xlogistic::detail
