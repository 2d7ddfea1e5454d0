#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "xlogistic/io/input/scan_kernels.hpp"
#include "xlogistic/io/table/cells.hpp"
#include "xlogistic/io/table/remarks.hpp"

namespace xlogistic::detail {

/// Turns chunks of a table into Cells. Threads share one.
class RowParser {
 public:
  /// A row of bare delimiters is no row to a fit, but a prediction owes it a line. In a table of one column, that row
  /// is a blank line. A model of version 1 may have levels that end in invisible characters.
  RowParser(const TableLayout& layout, const Slots& slots, const MissingCells& missing, bool keeps_empty_rows,
            bool keeps_invisible)
      : layout_(layout),
        slots_(slots),
        missing_(missing),
        keeps_empty_rows_(keeps_empty_rows),
        keeps_invisible_(keeps_invisible),
        numbers_can_be_missing_(missing.has_numbers()),
        slot_of_(layout.names.size(), unread),
        run_(layout.names.size() + 1),
        next_code_(layout.names.size() + 1, unread) {
    for (std::size_t slot = 0; slot < slots.all.size(); ++slot) slot_of_[slots.all[slot].column] = slot;
    for (std::size_t column = slot_of_.size(); column-- > 0 && !numbers_can_be_missing_;) {
      const std::size_t slot = slot_of_[column];
      next_code_[column] = slot != unread && slots.all[slot].may_be_code ? column : next_code_[column + 1];
      if (slot >= slots.inputs || slots.all[slot].is_text || column + 1 == slot_of_.size()) continue;
      run_[column] =
          1 +
          (slot_of_[column + 1] == slot + 1 && plain_point(column + 1) == plain_point(column) ? run_[column + 1] : 0);
    }
  }

  /// `text` is the start of a chunk, up to the end of a line.
  void parse(std::string_view text, std::size_t first_line, Cells& cells) const {
    cells.clear(slots_);
    const std::size_t others = slots_.all.size() - slots_.inputs;
    for (Cursor cursor(text, layout_.delimiter, first_line);
         cursor.start_record(keeps_empty_rows_ && slot_of_.size() == 1);) {
      if (*cursor.at() == '#' && skip_comment(cursor, slot_of_.size())) continue;
      // The other slots are read into the room after the row, and moved from there.
      cells.inputs.resize((cells.rows + 1) * cells.width, others + 4);
      double* const row = cells.inputs.data() + cells.rows * cells.width;
      if (!parse_row(cursor, row, cells) && !keeps_empty_rows_) continue;
      cells.others.append({row + cells.width, others});
      ++cells.rows;
    }
    cells.inputs.resize(cells.rows * cells.width);
  }

 private:
  static constexpr std::size_t unread = SIZE_MAX;

  /// The mark that the hot loop may take. Where it is the delimiter too, a number with decimals is in quotes.
  [[nodiscard]] char plain_point(std::size_t column) const {
    const Notation& notation = layout_.marks.of_column[column];
    return notation.is_sure && notation.point != layout_.delimiter ? notation.point : no_character;
  }

  [[nodiscard]] std::string_view visible(std::string_view cell) const {
    return has_ascii_ends(cell) || keeps_invisible_ ? cell : unpadded(cell);
  }

  /// False if every cell is empty.
  bool parse_row(Cursor& cursor, double* row, Cells& cells) const {
    const std::size_t first_line = cursor.line();
    const std::size_t width = slot_of_.size();
    bool is_filled = false;
    std::size_t column = 0;
    for (; cursor.has_cell(); ++column) {
      if (column < width && run_[column] > 0) {
        const std::size_t count = read_run(cursor, row, column);
        column += count;
        is_filled = is_filled || count > 0;
      }
      const std::size_t line = cursor.line();
      const std::string_view cell = visible(cursor.cell());
      if (cursor.fault()) fail(layout_.place(line, column), ": ", shown(cell), ": ", cursor.fault());
      is_filled = is_filled || !cell.empty();
      if (column < width && slot_of_[column] != unread) {
        row[slot_of_[column]] = value_of(cell, line, slot_of_[column], cells);
      } else if (!cell.empty() && (column >= width || layout_.kinds[column] == ColumnKind::blank)) {
        fail(layout_.place(line, column), ": ", shown(cell), " is outside the table's ", counted(width, "column"),
             column < width ? " or in one with no name" : "; a cell that holds the delimiter needs quotes");
      }
    }
    if (column < width && is_filled)
      fail(layout_.file, ", line ", first_line, ": the row has ", counted(column, "cell"), ", but the table has ",
           width, " columns");
    for (; column < width; ++column) {
      if (slot_of_[column] != unread) row[slot_of_[column]] = value_of({}, first_line, slot_of_[column], cells);
    }
    return is_filled;
  }

  std::size_t read_run(Cursor& cursor, double* row, std::size_t column) const {
    double* const out = row + slot_of_[column];
    return next_code_[column] < column + run_[column]
               ? read_numbers<true>(cursor, out, run_[column], plain_point(column))
               : read_numbers<false>(cursor, out, run_[column], plain_point(column));
  }

  /// has_leading_zero in one comparison, since a branch on the first digit alone would be mispredicted.
  static bool starts_with_leading_zero(const char* at) {
    const unsigned pair =
        static_cast<unsigned>(static_cast<unsigned char>(at[0])) << 8U | static_cast<unsigned char>(at[1]);
    return pair - ('0' << 8U | '0') < 10U;
  }

  /// The hot loop: up to `most` plain numbers, each followed by the delimiter. Returns how many there were.
  template <bool StopsAtCodes>
  XLOGISTIC_OUT_OF_LINE std::size_t read_numbers(Cursor& cursor, double* out, std::size_t most, char point) const {
    const char delimiter = layout_.delimiter;
    const char zeros[] = {'0', delimiter, '0', delimiter, '0', delimiter, '0', delimiter};
    const char* at = cursor.at();
    const char* const limit = cursor.end();
    std::size_t count = 0;
    while (count < most) {
      if (count + 4 <= most && std::memcmp(at, zeros, sizeof zeros) == 0 && at[sizeof zeros] > ' ') {
        std::fill_n(out + count, 4, 0.0);
        count += 4;
        at += sizeof zeros;
        continue;
      }
      // Finding the cell's end apart from its digits lets the processor work on several cells at once.
      const char* const next = find_within_32(at + 1, delimiter);
      if (next == nullptr || (StopsAtCodes && starts_with_leading_zero(at))) break;
      const bool is_number = scan_short_number(at, static_cast<std::size_t>(next - at), out[count]) ||
                             scan_number_in_line(at + (*at == ' ' ? 1 : 0), limit, point, out[count]) == next;
      if (!is_number || (delimiter == ' ' && next[1] <= ' ')) break;
      ++count;
      at = next + 1;
    }
    cursor.move_to(at);
    return count;
  }

  double value_of(std::string_view cell, std::size_t line, std::size_t slot, Cells& cells) const {
    const Slot& use = slots_.all[slot];
    const Notation& notation = layout_.marks.of_column[use.column];
    if (!notation.is_sure && !use.is_text && cell.find_first_of(".,") != std::string_view::npos &&
        parse_number(cell, {'.', true}) && parse_number(cell, {',', true})) {
      fail(layout_.place(line, use.column), ": ", shown(cell),
           " may have decimals or thousands; give the decimal mark with --decimal . or --decimal ,");
    }
    const bool is_code = use.may_be_code && has_leading_zero(cell) && is_digits(cell);
    if (!use.is_text && !is_code && !(numbers_can_be_missing_ && missing_.contains(cell, notation))) {
      if (const std::optional<double> number = parse_number(cell, notation)) {
        if (use.role == ColumnUse::weights && *number < 0)
          fail(layout_.place(line, use.column), ": the weight ", shown(cell), " is negative");
        return *number;
      }
    }
    Dictionary& dictionary = cells.texts[slot];
    const std::size_t known = dictionary.size();
    const std::uint32_t number = dictionary.add(cell, line);
    if (number == known) {
      if (!is_utf8(cell)) fail(layout_.place(line, use.column), ": ", shown(cell), " is not UTF-8; give --encoding");
      dictionary[number].is_missing = missing_.contains(cell, notation);
    }
    return Cell::of_text(number);
  }

  const TableLayout& layout_;
  const Slots& slots_;
  const MissingCells& missing_;
  bool keeps_empty_rows_;
  bool keeps_invisible_;
  bool numbers_can_be_missing_;
  std::vector<std::size_t> slot_of_;
  /// For each column: how many numeric inputs start there that are neighbours in the row too.
  std::vector<std::size_t> run_;
  /// For each column: the first from there on that may hold codes.
  std::vector<std::size_t> next_code_;
};

}  // namespace xlogistic::detail
