#pragma once

// Finds a table's delimiter from its first records.

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "xlogistic/io/cells/numbers.hpp"
#include "xlogistic/io/table/cursor.hpp"

namespace xlogistic::detail {

/// A record of the sample.
struct Record {
  std::vector<std::string> cells;
  std::size_t line = 0;
  /// Where it starts in the sample.
  std::size_t start = 0;
  bool starts_with_quote = false;
  bool is_sound = true;

  [[nodiscard]] std::size_t filled() const {
    return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, ""));
  }
};

inline std::vector<Record> read_records(std::string_view sample, char delimiter, std::size_t first_line,
                                        std::size_t most) {
  std::vector<Record> records;
  Cursor cursor(sample, delimiter, first_line);
  while (records.size() < most && cursor.start_record()) {
    Record& record = records.emplace_back(
        Record{{}, cursor.line(), static_cast<std::size_t>(cursor.at() - sample.data()), *cursor.at() == '"'});
    while (cursor.has_cell() && record.cells.size() <= limits::table_columns) {
      record.cells.emplace_back(unpadded(cursor.cell()));
      record.is_sound = record.is_sound && cursor.fault() == nullptr;
    }
    if (cursor.has_cell()) break;
  }
  return records;
}

/// The commonest number of cells. A single cell, as a title has, only counts if two in three records have it.
inline std::size_t usual_width(const std::vector<Record>& records) {
  std::map<std::size_t, std::size_t> counts;
  for (const Record& record : records) counts[record.cells.size()] += record.is_sound ? 1 : 0;
  if (3 * counts[1] > 2 * records.size() && records.back().cells.size() == 1) return 1;
  // Of a header and one row, the row decides.
  std::size_t usual = records.empty() ? 1 : records.back().cells.size();
  for (const auto& [width, count] : counts) usual = width > 1 && (usual == 1 || count > counts[usual]) ? width : usual;
  return usual;
}

/// How well a delimiter cuts the sample: the records that have the usual width, and the numbers in them.
struct Regularity {
  std::size_t records = 0;
  std::size_t numbers = 0;

  Regularity() = default;
  Regularity(std::string_view sample, char delimiter) {
    if (sample.find(delimiter) == std::string_view::npos) return;
    const std::vector<Record> all = read_records(sample, delimiter, 1, 64);
    const std::size_t width = usual_width(all);
    // Cutting "1, 2" at its space leaves "1,", which is no number with a decimal comma.
    const auto is_number = [](const std::string& cell) {
      return !cell.ends_with(',') && is_number_by_either_mark(cell);
    };
    for (const Record& record : all) {
      if (width == 1 || record.cells.size() != width || !record.is_sound) continue;
      ++records;
      const auto end = record.cells.begin() + static_cast<std::ptrdiff_t>(std::min<std::size_t>(width, 64));
      numbers += static_cast<std::size_t>(std::count_if(record.cells.begin(), end, is_number));
    }
  }
};

inline char find_delimiter(std::string_view sample) {
  char best = ',';
  Regularity most;
  for (const char delimiter : {'\t', ';', '|', ','}) {
    const Regularity found(sample, delimiter);
    if (std::tie(found.records, found.numbers) <= std::tie(most.records, most.numbers)) continue;
    best = delimiter;
    most = found;
  }
  const Regularity spaces(sample, ' ');
  // A delimiter that suits only some of the rows is inside their cells.
  constexpr std::size_t enough_rows = 8;
  if (spaces.records >= (most.records == 0 ? 1 : enough_rows) && 4 * spaces.records > 5 * most.records) return ' ';
  // Spaces are common inside cells, so they must do better than a comma or a tab, and in no way worse.
  const bool is_no_worse = spaces.records >= most.records && spaces.numbers >= std::max<std::size_t>(most.numbers, 1);
  const bool is_better = is_no_worse && (spaces.records > most.records || spaces.numbers > most.numbers);
  return (best == ',' || best == '\t') && is_better ? ' ' : best;
}

/// A column of numbers with decimal commas, or of names with spaces, can pass for two. Only a model has a use for a
/// single column, and its one name or its mark gives that away.
inline bool is_one_column(std::string_view sample, const Encoding& model, char decimal) {
  const std::vector<Record> records = read_records(sample, ';', 1, 64);
  if (model.inputs.size() != 1 || records.empty() ||
      std::ranges::any_of(records, [](const Record& record) { return record.cells.size() > 1 || !record.is_sound; })) {
    return false;
  }
  const auto is_number = [](const Record& record) { return parse_number(record.cells[0], {',', true}).has_value(); };
  return lower_case(records[0].cells[0]) == lower_case(model.inputs[0].name) ||
         (decimal == ',' && std::ranges::all_of(records, is_number));
}

}  // namespace xlogistic::detail
