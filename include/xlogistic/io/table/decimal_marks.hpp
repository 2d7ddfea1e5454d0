#pragma once

// "1.234" and "1,234" are numbers by either decimal mark, a thousand times apart. Other cells must tell which is meant.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "xlogistic/io/table/sample.hpp"

namespace xlogistic::detail {

/// The marks of the cells that are numbers by only one.
struct MarkEvidence {
  bool point = false;
  bool comma = false;
  /// Some such cell is negative or has two decimals, as a version such as 2.1 or a list such as 1,2 is not.
  bool is_firm = false;
  /// Cells such as 750, and such as 2.500. Programs that keep zeros after a decimal point would have written 750.000.
  bool has_bare_hundreds = false;
  bool has_final_zero = false;

  void add(std::string_view cell) {
    const std::size_t mark = cell.find_last_of(".,");
    has_bare_hundreds =
        has_bare_hundreds || (mark == std::string_view::npos && cell.size() <= 3 && is_digits(cell) && cell != "0");
    if ((point && is_firm) || mark == std::string_view::npos) return;
    const bool by_point = parse_number(cell, {'.', true}).has_value();
    const bool by_comma = parse_number(cell, {',', true}).has_value();
    has_final_zero = has_final_zero || (by_point && by_comma && cell.ends_with('0'));
    if (by_point == by_comma || (point && by_comma)) return;
    (by_point ? point : comma) = true;
    is_firm = is_firm || cell.starts_with('-') || cell.size() - mark > 2;
  }

  [[nodiscard]] bool suggests_thousands() const { return has_bare_hundreds && has_final_zero; }

  [[nodiscard]] std::optional<Notation> notation() const {
    return point || comma ? std::optional(Notation{point ? '.' : ',', true}) : std::nullopt;
  }
};

struct DecimalMarks {
  /// The mark on which the whole file agrees, or 0.
  char common = 0;
  std::vector<Notation> of_column;

  DecimalMarks() = default;

  /// `given` is the user's mark or 0, and `model` is null unless the file is read for one. A column with no evidence of
  /// its own groups thousands only if the rest of the file leaves no doubt about the mark.
  DecimalMarks(const Sample& sample, std::size_t first, std::size_t width, char delimiter, char given,
               const Encoding* model)
      : common(given), of_column(width, {given, true}) {
    if (given != 0) return;
    const char usual = model != nullptr ? model->decimal : '\0';
    std::vector<MarkEvidence> evidence(width);
    for (std::size_t r = first; r < sample.records().size(); ++r) {
      const std::vector<std::string>& cells = sample.records()[r].cells;
      for (std::size_t j = 0; j < std::min(width, cells.size()); ++j) evidence[j].add(cells[j]);
    }
    const bool has_point = std::ranges::any_of(evidence, &MarkEvidence::point);
    const bool has_comma = std::ranges::any_of(evidence, &MarkEvidence::comma);
    if (has_point != has_comma) common = has_point ? '.' : ',';
    if (!has_point && !has_comma) common = usual;

    const bool is_firm = std::ranges::any_of(evidence, &MarkEvidence::is_firm);
    Notation otherwise = without_evidence(delimiter, is_firm);
    // To a model of version 1, such a cell as 2.500 may be a level, which must keep its spelling.
    if (model != nullptr && model->levels_by_value) otherwise.groups = false;
    if (delimiter == ',' && usual == ',' && !has_point) otherwise.is_sure = false;
    for (std::size_t j = 0; j < width; ++j) {
      of_column[j] = evidence[j].notation().value_or(otherwise);
      // A point that nothing in the file bears out is taken on trust, unless something speaks against it.
      const bool is_on_trust = model == nullptr && !has_point && of_column[j].point == '.';
      if (is_on_trust && (is_firm || evidence[j].suggests_thousands())) of_column[j].is_sure = false;
    }
  }

 private:
  [[nodiscard]] Notation without_evidence(char delimiter, bool is_firm) const {
    // Spreadsheets write semicolons and tabs in the notation of their country.
    if (common == 0 || (delimiter == ',' && common == ',')) return {'.', false, delimiter != ';' && delimiter != '\t'};
    // Semicolons part the cells where the comma is the decimal mark, so they back a comma and cast doubt on a point.
    return {common, delimiter == ';' ? common == ',' : is_firm};
  }
};

}  // namespace xlogistic::detail
