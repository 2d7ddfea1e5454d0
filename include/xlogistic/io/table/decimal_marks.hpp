#pragma once

// "1.234" and "1,234" are numbers by either decimal mark, a thousand times apart. Other cells must tell which is meant.

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "xlogistic/io/table/sample.hpp"

namespace xlogistic::detail {

/// The marks of the cells that are numbers by only one.
struct MarkEvidence {
  bool point = false;
  bool comma = false;

  void add(std::string_view cell) {
    if (point || cell.find_first_of(".,") == std::string_view::npos) return;
    const bool by_point = parse_number(cell, {'.', true}).has_value();
    const bool by_comma = parse_number(cell, {',', true}).has_value();
    point = by_point && !by_comma;
    comma = comma || (by_comma && !by_point);
  }
};

struct DecimalMarks {
  /// The mark on which the whole file agrees, or 0.
  char common = 0;
  std::vector<Notation> of_column;

  DecimalMarks() = default;

  /// `given` is the user's mark and `usual` that of the model's own file, or 0. Only the user or a column's own cells
  /// can say that it groups thousands, since a version number or a list next to it proves nothing.
  DecimalMarks(const Sample& sample, std::size_t first, std::size_t width, char delimiter, char given, char usual)
      : common(given), of_column(width, {given, true}) {
    if (given != 0) return;
    std::vector<MarkEvidence> evidence(width);
    for (std::size_t r = first; r < sample.records().size(); ++r) {
      const std::vector<std::string>& cells = sample.records()[r].cells;
      for (std::size_t j = 0; j < std::min(width, cells.size()); ++j) evidence[j].add(cells[j]);
    }
    const bool has_point = std::ranges::any_of(evidence, &MarkEvidence::point);
    const bool has_comma = std::ranges::any_of(evidence, &MarkEvidence::comma);
    if (has_point != has_comma) common = has_point ? '.' : ',';
    if (!has_point && !has_comma) common = usual;

    // Spreadsheets write semicolons and tabs in the notation of their country.
    Notation otherwise{'.', false, delimiter != ';' && delimiter != '\t'};
    if (common != 0 && delimiter != ',') otherwise = {common};
    if (delimiter == ',' && usual == ',' && !has_point) otherwise.is_sure = false;
    for (std::size_t j = 0; j < width; ++j)
      of_column[j] = evidence[j].point ? Notation{'.', true} : evidence[j].comma ? Notation{',', true} : otherwise;
  }
};

}  // namespace xlogistic::detail
