#pragma once

// Finds a table's delimiter and decimal mark from its first records.

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "xlogistic/io/input/numbers.hpp"
#include "xlogistic/io/table/cursor.hpp"

namespace xlogistic::detail {

/// A record of the sample.
struct Record {
  std::vector<std::string> cells;
  std::size_t line = 0;
  /// Where it starts in the sample.
  std::size_t start = 0;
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
    Record& record =
        records.emplace_back(Record{{}, cursor.line(), static_cast<std::size_t>(cursor.at() - sample.data())});
    while (cursor.has_cell() && record.cells.size() <= limits::table_columns) {
      record.cells.emplace_back(cursor.cell());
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

inline bool is_number_by_either_mark(const std::string& cell) {
  return parse_number(cell, '.') || parse_number(cell, ',');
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
    for (const Record& record : all) {
      if (width == 1 || record.cells.size() != width || !record.is_sound) continue;
      ++records;
      const auto end = record.cells.begin() + static_cast<std::ptrdiff_t>(std::min<std::size_t>(width, 64));
      numbers += static_cast<std::size_t>(std::count_if(record.cells.begin(), end, is_number_by_either_mark));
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
  if (most.records > 0 && best != ',' && best != '\t') return best;
  // Spaces are common inside cells, so they must bring out more numbers than the best other delimiter.
  const Regularity spaces(sample, ' ');
  return spaces.records > 0 && (most.records == 0 || (spaces.records >= most.records && spaces.numbers > most.numbers))
             ? ' '
             : best;
}

/// A cell that is a number by only one mark shows which it is. 0 if none does.
inline char find_decimal_mark(const std::vector<Record>& records, char delimiter, const std::string& file) {
  bool has_comma = false;
  std::string doubt;
  for (const Record& record : records) {
    for (const std::string& cell : record.cells) {
      if (cell.find_first_of(".,") == std::string::npos) continue;
      const bool by_point = parse_number(cell, '.').has_value();
      const bool by_comma = parse_number(cell, ',').has_value();
      if (by_point && !by_comma) return '.';
      has_comma = has_comma || (by_comma && !by_point);
      if (by_point && by_comma && doubt.empty()) doubt = join(file, ", line ", record.line, ": ", shown(cell));
    }
  }
  if (has_comma) return ',';
  // Semicolons are the sign of a country where a point groups thousands.
  if (delimiter == ';' && !doubt.empty())
    fail(doubt, " may have decimals or thousands; give the decimal mark with --decimal . or --decimal ,");
  return 0;
}

}  // namespace xlogistic::detail
