#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "xlogistic/io/table/header.hpp"

namespace xlogistic::detail {

inline std::string automatic_name(std::size_t column) { return "column" + std::to_string(column + 1); }

/// All that a table's first records tell. Constructing it leaves the source at the first row of data.
struct TableLayout {
  std::string file;
  char delimiter = ',';
  /// 0 if not known.
  char decimal = 0;
  bool has_header = false;
  /// Distinct. None if the file is empty.
  std::vector<std::string> names;
  /// Row numbers or row names, which are no feature.
  bool has_index = false;
  /// For each column.
  std::vector<bool> is_text;
  std::vector<bool> is_blank;
  std::size_t first_line = 1;
  std::vector<std::string> notes;

  TableLayout() = default;

  /// `expected` are names that a header would have.
  TableLayout(Source& source, const ReadOptions& options, const MissingCells& missing,
              const std::vector<std::string>& expected)
      : file(source.name()), delimiter(options.delimiter), decimal(options.decimal) {
    if (delimiter == '"' || is_line_end(delimiter) || is_digit(delimiter) || delimiter == '.' || delimiter == '-')
      fail("--delimiter cannot be ", shown({&delimiter, 1}));
    if (decimal != 0 && decimal != '.' && decimal != ',') fail("--decimal must be . or ,");
    const std::string text = sample_below_title(source, options.skip.value_or(0));
    if (delimiter == 0) delimiter = find_delimiter(text);
    std::vector<Record> records = read_records(text, delimiter, first_line, 1000);
    if (!records.empty() && records.back().cells.size() > limits::table_columns)
      fail(file, ", line ", records.back().line, ": a table may have ", limits::table_columns, " columns");
    if (decimal == 0) decimal = find_decimal_mark(records, delimiter, file);
    const Sample sample(std::move(records), decimal, missing);
    if (sample.records().empty()) return;

    const Top top = TopFinder(sample, file).find(expected, options);
    has_header = top.is_header;
    name_columns(sample, top.record);
    if (top.record > 0)
      notes.push_back(
          join("The table starts at line ", sample.records()[top.record].line, "; what is above is skipped."));
    if (top.record > 0 || has_header) move_to_data(source, text, sample.records()[top.record]);
  }

  /// "data.csv, line 7, column 3 ('age')"
  [[nodiscard]] std::string place(std::size_t line, std::size_t column) const {
    return join(file, ", line ", line, ", column ", column + 1,
                has_header && column < names.size() ? " (" + shown(names[column]) + ")" : "");
  }

 private:
  std::string sample_below_title(Source& source, std::size_t lines) {
    std::string text = read_sample(source);
    if (text.starts_with("sep=") && text.size() > 5 && is_line_end(text[5])) {
      if (delimiter == 0) delimiter = text[4];
      lines = std::max<std::size_t>(lines, 1);
    }
    if (lines == 0) return text;
    for (std::string_view next; first_line <= lines && !(next = source.peek(2)).empty();) {
      source.skip(next == "\r\n" ? 2 : 1);
      first_line += is_line_end(next[0]) ? 1U : 0U;
    }
    return read_sample(source);
  }

  void move_to_data(Source& source, std::string_view text, const Record& top) {
    Cursor cursor(text.substr(top.start), delimiter, top.line);
    for (std::size_t column = 0; has_header && (column == 0 || cursor.has_cell()); ++column) {
      const std::string_view cell = cursor.cell();
      if (cursor.fault()) fail(file, ", line ", top.line, ", column ", column + 1, ": ", cursor.fault());
      if (!is_utf8(cell)) fail(file, ", line ", top.line, ": ", shown(cell), " is not UTF-8; give --encoding");
    }
    first_line = cursor.line();
    source.skip(source.peek(static_cast<std::size_t>(cursor.at() - text.data())).size());
  }

  void name_columns(const Sample& sample, std::size_t top) {
    const std::size_t first = top + (has_header ? 1 : 0);
    if (has_header) names = header_names(sample, top);
    if (!has_header) names.resize(sample.width());
    while (names.size() > 1 && names.back().empty() && sample.is_empty(names.size() - 1, first)) names.pop_back();
    has_index = has_header && names.size() > 1 &&
                (names[0].empty() || names[0] == "Unnamed: 0" || names[0] == "...1" || names[0] == "row.names" ||
                 names[0] == "rownames");
    std::unordered_map<std::string, std::size_t> uses;
    for (std::size_t j = 0; j < names.size(); ++j) {
      is_text.push_back(sample.is_text(j, first));
      is_blank.push_back(has_header && names[j].empty() && sample.is_empty(j, first));
      if (names[j].empty() && !(has_index && j == 0)) names[j] = automatic_name(j);
      const std::string given = names[j];
      while (uses[names[j]]++ > 0) names[j] = join(given, '.', uses[given]++ - 1);
      if (names[j] != given)
        notes.push_back(join("Column ", j + 1, " repeats a name, and is called ", shown(names[j]), '.'));
    }
  }

  [[nodiscard]] static std::vector<std::string> header_names(const Sample& sample, std::size_t top) {
    std::vector<std::string> header = sample.records()[top].cells;
    // NumPy writes a header as a comment.
    if (header[0] == "#" && header.size() > sample.width()) header.erase(header.begin());
    if (header[0].starts_with("# ")) header[0].erase(0, 2);
    for (std::string& name : header) {
      if (name.size() > 2 && name.front() == '\'' && name.back() == '\'') name = name.substr(1, name.size() - 2);
    }
    // R leaves the name of its row names out altogether.
    const std::size_t rows = sample.records().size() - top - 1;
    const auto row_names = sample.distinct(0, top + 1);
    const auto has_fraction = [](std::string_view cell) {
      return parse_number(cell) && !whole_number(parse_number(cell));
    };
    if (header.size() + 1 == sample.width() && !sample.is_empty(header.size(), top + 1) && row_names.size() == rows &&
        std::ranges::none_of(row_names, has_fraction)) {
      header.insert(header.begin(), "");
    }
    return header;
  }
};

}  // namespace xlogistic::detail
