#pragma once

// Finds where a table starts, and whether with a header, from its first records.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "xlogistic/io/read_options.hpp"
#include "xlogistic/io/table/sample.hpp"

namespace xlogistic::detail {

inline std::string automatic_name(std::size_t column) { return "column" + std::to_string(column + 1); }

/// Equal for two ways to write a column's name. A "# " before the first name may be NumPy's, or part of the name.
inline std::string name_key(std::string_view name) {
  name = unpadded(name);
  return lower_case(name.substr(name.starts_with("# ") ? 2 : 0));
}

inline bool had_header(const Encoding& model) {
  const std::vector<std::string>& names = model.columns;
  return names.empty() || names.front() != automatic_name(0) || names.back() != automatic_name(names.size() - 1);
}

/// The record with which the table starts.
struct Top {
  std::size_t record = 0;
  bool is_header = false;
  /// How many records below the header belong to it.
  std::size_t subheadings = 0;

  [[nodiscard]] std::size_t first_row() const { return record + (is_header ? 1 : 0) + subheadings; }
};

class TopFinder {
 public:
  /// `model` is null unless the file is read for one.
  TopFinder(const Sample& sample, const std::string& file, const Encoding* model, const ReadOptions& options)
      : sample_(sample), records_(sample.records()), file_(file), model_(model), options_(options) {}

  [[nodiscard]] Top find() const {
    const Top top = find_first();
    if (!top.is_header) return top;
    std::size_t below = top.record + 1;
    while (below + 2 < records_.size() && continues_header(below)) ++below;
    return {top.record, true, below - top.record - 1};
  }

  /// Whether the cells alone show a header. Empty if they cannot tell.
  [[nodiscard]] std::optional<bool> shows_header() const { return looks_like_header(first_full_record()); }

  /// Whether the model or the options name the cells of some record.
  [[nodiscard]] bool has_names() const { return record_with_names().has_value(); }

 private:
  [[nodiscard]] Top find_first() const {
    const std::optional<std::size_t> named = options_.header == false ? std::nullopt : record_with_names();
    if (named && (*named == 0 || !options_.skip)) return {*named, true};
    std::size_t first = options_.skip ? 0 : first_full_record();
    const std::optional<bool> is_header = options_.header ? options_.header : looks_like_header(first);
    if (!is_header) {
      fail(file_, ", line ", records_[first].line, ": cannot tell whether ", shown(records_[first].cells, 6),
           " is a header or a row; give --header or --no-header");
    }
    // With no header below it, what could be a row with empty cells is one.
    while (!*is_header && first > 0 && sample_.fits(first - 1) && sample_.words(first - 1) == 0) --first;
    return {first, *is_header};
  }

  /// A line of questions or units under the names: it has words for numbers, and nothing that a row has. One odd cell
  /// alone is a fault in a row.
  [[nodiscard]] bool continues_header(std::size_t r) const {
    if (!sample_.fits(r) || sample_.numbers(r) > 0 || !records_[r].is_sound) return false;
    // A model's categories may have words among their numbers.
    if (model_ != nullptr &&
        (std::ranges::all_of(model_->inputs, &Input::is_categorical) || is_header_to_model(r) == false))
      return false;
    std::size_t odd = sample_.words(r);
    for (std::size_t j = 0; j < sample_.width(); ++j) {
      if (sample_.is_numeric(j) || records_[r].cells[j].empty()) continue;
      if (sample_.distinct(j, r + 1).contains(records_[r].cells[j])) return false;
      odd += sample_.is_new_level(r, j) ? 1U : 0U;
    }
    if (sample_.words(r) > 0) return odd >= 2;
    if (odd == sample_.width() && odd >= 3 && model_ == nullptr && !options_.header) {
      fail(file_, ", line ", records_[r].line, ": cannot tell whether ", shown(records_[r].cells, 6),
           " is a second header or a row; give --skip ", records_[r].line - 1,
           " to take it as the header, or --header to take it as a row");
    }
    return false;
  }

  /// Whole numbers that rise in equal steps, such as 1, 2, 3 or years, one of which does not suit its column.
  [[nodiscard]] bool may_be_numbered_names(std::size_t r) const {
    const std::vector<std::string>& cells = records_[r].cells;
    std::vector<double> numbers;
    for (const std::string& cell : cells) {
      if (!is_digits(cell)) return false;
      numbers.push_back(parse_number(cell).value_or(0));
      const std::size_t j = numbers.size() - 1;
      if (j > 0 && (numbers[j] <= numbers[j - 1] || numbers[j] - numbers[j - 1] != numbers[1] - numbers[0]))
        return false;
    }
    constexpr std::size_t fewest_rows = 5;
    for (std::size_t j = 0; j < cells.size() && cells.size() > 1 && records_.size() > r + fewest_rows; ++j) {
      if (sample_.is_new_level(r, j) ||
          (cells.size() > 2 && std::ranges::none_of(sample_.distinct(j, r + 1), is_digits)))
        return true;
    }
    return false;
  }

  /// The first record that has two of the names that the model or the options use, or the only one. Names that are
  /// numbers count only if the record has nothing but names.
  [[nodiscard]] std::optional<std::size_t> record_with_names() const {
    std::unordered_set<std::string> names{name_key(options_.label)};
    for (const std::string& name : model_ ? model_->columns : options_.features) names.insert(name_key(name));
    names.erase("");
    for (std::size_t r = 0; r < std::min<std::size_t>(records_.size(), 64) && !names.empty(); ++r) {
      std::set<std::string> found;
      std::size_t words = 0;
      for (const std::string& cell : records_[r].cells) {
        if (names.contains(name_key(cell)) && found.insert(cell).second && !parse_number(cell)) ++words;
      }
      const bool has_only_names =
          model_ != nullptr && found.size() == records_[r].filled() && found.size() >= model_->inputs.size();
      if ((words >= std::min<std::size_t>(names.size(), 2) || has_only_names) && is_full(r)) return r;
      if (sample_.fits(r) && sample_.numbers(r) > 0 && sample_.words(r) == 0) break;
    }
    return {};
  }

  /// Titles and export details have few cells, even when a spreadsheet pads them. A header may leave an index unnamed.
  [[nodiscard]] bool is_full(std::size_t r) const {
    const std::size_t used = std::max(records_.back().filled(), records_[records_.size() / 2].filled());
    const Record& record = records_[r];
    const auto unnamed =
        std::ranges::find_if(record.cells, [](const auto& cell) { return !cell.empty(); }) - record.cells.begin();
    const bool has_index =
        sample_.fits(r) && unnamed <= 3 && static_cast<std::size_t>(unnamed) + record.filled() == sample_.width();
    // NumPy writes a header as a comment, but so it does any other remark.
    const bool is_remark = record.cells[0] == "#" && record.cells.size() != sample_.width() + 1 && !sample_.fits(r);
    return (2 * record.filled() > used || has_index) && !is_remark;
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

  /// The columns that have the names that pandas makes up: 0, 1, 2, …, perhaps between an index and a label.
  [[nodiscard]] Range counted_columns(std::size_t r) const {
    const std::vector<std::string>& cells = records_[r].cells;
    const std::size_t first = cells[0] == "0" && (cells.size() < 2 || cells[1] != "0") ? 0 : 1;
    Range counted{first, first};
    while (counted.end < cells.size() && cells[counted.end] == std::to_string(counted.size())) ++counted.end;
    return counted.size() >= 2 && counted.end + 1 >= cells.size() && records_.size() > r + 1 ? counted : Range{};
  }

  /// A row of small counts can begin 0, 1 too, but then its columns have those values again.
  [[nodiscard]] std::optional<bool> counts_as_header(std::size_t r, Range counted) const {
    std::size_t recurring = 0;
    bool has_fractions = false;
    for (std::size_t j = counted.begin; j < counted.end && counted.size() < 5; ++j) {
      const auto cells = sample_.distinct(j, r + 1);
      recurring += cells.contains(records_[r].cells[j]) ? 1U : 0U;
      has_fractions = has_fractions || std::ranges::all_of(cells, [](std::string_view cell) {
                        return cell.find_first_of(".,") != std::string_view::npos;
                      });
    }
    if (counted.size() >= 5 || (has_fractions && records_.size() > r + 5) ||
        (records_[r].cells[0].empty() && recurring == 0))
      return true;
    return recurring == counted.size() ? std::optional(false) : std::nullopt;
  }

  /// For a record that lacks the model's names: a level that the model knows shows a row.
  [[nodiscard]] std::optional<bool> is_header_to_model(std::size_t r) const {
    const std::unordered_set<std::string_view> cells(records_[r].cells.begin(), records_[r].cells.end());
    for (const Input& input : model_->inputs) {
      if (std::ranges::any_of(input.levels, [&](const std::string& level) { return cells.contains(level); }))
        return false;
    }
    if (sample_.numbers(r) > 0) return false;
    return had_header(*model_) ? std::optional(true) : std::nullopt;
  }

  /// Empty if it cannot be told.
  [[nodiscard]] std::optional<bool> looks_like_header(std::size_t r) const {
    if (const Range counted = counted_columns(r); counted.size() > 0) return counts_as_header(r, counted);
    const std::size_t words = sample_.words(r);
    const std::size_t numbers = sample_.numbers(r);
    if (words > numbers) return true;
    if (model_ && words == 0) return is_header_to_model(r);
    if (may_be_numbered_names(r)) return {};
    return records_.size() == r + 1 ? numbers == 0 : is_header_by_levels(r);
  }

  /// A name is not among its column's levels.
  [[nodiscard]] std::optional<bool> is_header_by_levels(std::size_t r) const {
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
    if (sample_.numbers(r) == 0) {
      if (recurring == columns && recurs_only_whole(r)) return {};
      if (recurring == 0 || recurring == columns) return recurring == 0 && columns > 0;
    } else if (sample_.words(r) == 0) {
      if (recurring > 0 || with_few_levels == 0) return false;
    } else if (recurring == 0 && has_distinct_cells(r) && is_named_like_years(r)) {
      return true;
    }
    return {};
  }

  /// Whether a record's cells come again only in copies of it, as a header's do where files were joined.
  [[nodiscard]] bool recurs_only_whole(std::size_t r) const {
    const std::vector<std::string>& cells = records_[r].cells;
    std::size_t copies = 0;
    for (std::size_t other = r + 1; other < records_.size(); ++other) {
      const std::vector<std::string>& theirs = records_[other].cells;
      copies += theirs == cells ? 1U : 0U;
      for (std::size_t j = 0; theirs != cells && j < std::min(cells.size(), theirs.size()); ++j) {
        if (theirs[j] == cells[j]) return false;
      }
    }
    constexpr std::size_t rows_for_each_header = 10;
    return copies > 0 && rows_for_each_header * copies < records_.size() - r;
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
  const Encoding* model_;
  const ReadOptions& options_;
};

}  // namespace xlogistic::detail
