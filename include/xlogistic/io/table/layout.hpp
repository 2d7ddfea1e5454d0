#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "xlogistic/io/table/decimal_marks.hpp"
#include "xlogistic/io/table/header.hpp"
#include "xlogistic/io/table/remarks.hpp"

namespace xlogistic::detail {

/// All that a table's first records tell. Constructing it leaves the source at the first row of data.
struct TableLayout {
  std::string file;
  char delimiter = ',';
  DecimalMarks marks;
  bool has_header = false;
  /// Distinct. None if the file is empty.
  std::vector<std::string> names;
  /// How many of the first hold row numbers or row names, which are no features.
  std::size_t index_columns = 0;
  /// For each column.
  std::vector<ColumnKind> kinds;
  std::size_t first_line = 1;
  std::vector<std::string> notes;

  TableLayout() = default;

  /// `model` is null unless the file is read for one.
  TableLayout(Source& source, const ReadOptions& options, const MissingCells& missing, const Encoding* model)
      : file(source.name()), delimiter(options.delimiter) {
    if (delimiter == '"' || is_line_end(delimiter) || is_digit(delimiter) || delimiter == '.' || delimiter == '-')
      fail("--delimiter cannot be ", shown({&delimiter, 1}));
    if (options.decimal != 0 && options.decimal != '.' && options.decimal != ',') fail("--decimal must be . or ,");
    const char usual_mark = model ? model->decimal : '\0';
    std::string text = sample_below_title(source, options.skip.value_or(0));
    const std::size_t start_line = first_line;
    // What a comment holds says nothing about the delimiter.
    const std::size_t hashes = leading_hash_lines(text);
    const std::string_view body = std::string_view(text).substr(hashes < text.size() ? hashes : 0);
    if (delimiter == 0 && model && is_one_column(text, *model, options.decimal == 0 ? usual_mark : options.decimal))
      delimiter = no_character;
    if (delimiter == 0) delimiter = find_delimiter(body);
    if (hashes < text.size() && text.find('#') < hashes && are_comments(text, hashes, options, missing, model)) {
      first_line += count_lines(std::string_view(text).substr(0, hashes));
      source.skip(hashes);
      text = read_sample(source);
    }
    const Sample sample = sample_of(text, missing);
    if (sample.records().empty()) return;

    const Top top = TopFinder(sample, file, model, options).find();
    has_header = top.is_header;
    name_columns(sample, top);
    marks = {sample, top.first_row(), names.size(), delimiter, options.decimal, model};
    const std::size_t top_line = sample.records()[top.record].line;
    if (top.record > 0 || first_line > start_line)
      notes.push_back(join("The table starts at line ", top_line, "; what is above is skipped."));
    if (top.subheadings > 0)
      notes.push_back(join("The header goes on for ", counted(top.subheadings, "more line"),
                           " below the names in line ", top_line, '.'));
    if (top.record > 0 || has_header)
      move_to_data(source, text, sample.records()[top.first_row() - (has_header ? 1 : 0)]);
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

  [[nodiscard]] Sample sample_of(std::string_view text, const MissingCells& missing) const {
    constexpr std::size_t most_records = 1000;
    std::vector<Record> records = read_records(text, delimiter, first_line, most_records);
    if (!records.empty() && records.back().cells.size() > limits::table_columns)
      fail(file, ", line ", records.back().line, ": a table may have ", limits::table_columns, " columns");
    // A footer would pass for the table's usual width, or for a cell of its first column.
    const std::size_t footer =
        FooterFinder(delimiter, records.empty() ? 0 : records[(records.size() - 1) / 2].cells.size(), false).find(text);
    while (records.size() > 2 && records.back().start >= footer) records.pop_back();
    return {std::move(records), missing};
  }

  /// Whether the lines that start with "#" can all go. If no header follows them, they may hold NumPy's, or be rows.
  [[nodiscard]] bool are_comments(std::string_view text, std::size_t length, const ReadOptions& options,
                                  const MissingCells& missing, const Encoding* model) const {
    const bool is_marked = starts_comment(text.substr(text.find('#')));
    if (options.header == false) return is_marked;
    const Sample body = sample_of(text.substr(length), missing);
    if (body.records().empty()) return false;
    const TopFinder below(body, file, model, options);
    if (below.has_names()) return true;
    const Sample whole = sample_of(text, missing);
    return below.shows_header().value_or(is_marked) && !TopFinder(whole, file, model, options).has_names();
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

  void name_columns(const Sample& sample, const Top& top) {
    const std::size_t first = top.first_row();
    if (has_header) names = header_names(sample, top);
    if (!has_header) names.resize(sample.width());
    while (names.size() > 1 && names.back().empty() && sample.is_empty(names.size() - 1, first)) names.pop_back();
    const auto is_index = [](const std::string& name) {
      return name.empty() || name.starts_with("Unnamed: ") || name == "...1" || name == "row.names" ||
             name == "rownames";
    };
    while (has_header && index_columns + 1 < names.size() && is_index(names[index_columns])) ++index_columns;
    std::unordered_map<std::string, std::size_t> uses;
    for (std::size_t j = 0; j < names.size(); ++j) {
      const bool is_blank = has_header && names[j].empty() && sample.is_empty(j, first);
      kinds.push_back(is_blank ? ColumnKind::blank : sample.kind(j, first));
      if (names[j].empty() && (j > 0 || index_columns == 0)) names[j] = automatic_name(j);
      const std::string given = names[j];
      while (uses[names[j]]++ > 0) names[j] = join(given, '.', uses[given]++ - 1);
      if (names[j] != given)
        notes.push_back(join("Column ", j + 1, " repeats a name, and is called ", shown(names[j]), '.'));
    }
  }

  [[nodiscard]] std::vector<std::string> header_names(const Sample& sample, const Top& top) const {
    std::vector<std::string> header = sample.records()[top.record].cells;
    // NumPy writes a header as a comment.
    if (header[0] == "#" && header.size() > sample.width()) header.erase(header.begin());
    if (header[0].starts_with("# ") && !is_hash_part_of_name(header, sample.records()[top.record]))
      header[0].erase(0, 2);
    for (std::string& name : header) {
      if (name.size() > 2 && name.front() == '\'' && name.back() == '\'') name = name.substr(1, name.size() - 2);
    }
    if (header.size() + 1 == sample.width() && !sample.is_empty(header.size(), top.first_row()) &&
        has_row_names(sample, top.first_row()))
      header.insert(header.begin(), "");
    return header;
  }

  /// As in "# of visits". Either way, the column is found by its name with the mark or without.
  [[nodiscard]] static bool is_hash_part_of_name(const std::vector<std::string>& header, const Record& record) {
    const auto is_alike = [&](const std::string& name) {
      return name.starts_with("# ") || name == header[0].substr(2);
    };
    return record.starts_with_quote || name_key(header[0]).starts_with("of ") ||
           std::ranges::count_if(header, is_alike) > 1;
  }

  /// R gives its row names no name at all. They are distinct, and are quoted, text, or whole numbers. Anything else is
  /// a row with a cell too many.
  [[nodiscard]] bool has_row_names(const Sample& sample, std::size_t first) const {
    const std::span records = std::span(sample.records()).subspan(first);
    if (sample.distinct(0, first).size() != records.size()) return false;
    if (sample.is_text(0, first)) return records.size() > 1 || records[0].starts_with_quote;
    const auto number = [](const Record& record) { return whole_number(parse_number(record.cells[0])); };
    if (std::ranges::all_of(records, &Record::starts_with_quote)) return true;
    if (records.size() <= 2 ||
        !std::ranges::all_of(records, [&](const Record& record) { return number(record).has_value(); }))
      return false;
    // Between commas, they could be the whole parts of numbers whose decimal commas lack quotes.
    return delimiter != ',' || std::ranges::is_sorted(records, {}, number) ||
           !std::ranges::all_of(sample.distinct(1, first), is_digits);
  }
};

}  // namespace xlogistic::detail
