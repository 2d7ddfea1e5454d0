#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "xlogistic/core/array.hpp"
#include "xlogistic/core/ranks.hpp"
#include "xlogistic/family/family_choice.hpp"
#include "xlogistic/matrix/matrix.hpp"
#include "xlogistic/objective/row_table.hpp"

namespace xlogistic::detail {

/// Everything about the rows except X. In a team these are one rank's rows, and the totals are over all ranks.
struct Observations {
  Observations(std::size_t row_count, FamilyChoice chosen, Ranks holders = {})
      : family(chosen),
        ranks(holders),
        rows(row_count),
        classes(round_up(row_count)),
        class_totals(chosen.classes),
        all_rows(row_count) {
    for (std::size_t i = rows; i < classes.size(); ++i) classes[i] = -1;
  }

  FamilyChoice family;
  Ranks ranks;
  std::size_t rows;
  Array<std::int32_t> classes;
  /// Empty when all are 1.
  Vector weights;
  /// Empty when there are none.
  RowTable offsets;

  // Set by add_up().
  /// The weight of each class, and of all.
  std::vector<double> class_totals;
  double total = 0;
  std::size_t all_rows;
  bool has_offsets = false;

  [[nodiscard]] std::size_t outputs() const { return family.outputs(); }
  [[nodiscard]] std::size_t class_of(std::size_t row) const { return static_cast<std::size_t>(classes[row]); }
  [[nodiscard]] double weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }
  [[nodiscard]] Targets targets(std::size_t first) const {
    return {classes.data() + first, weights.empty() ? nullptr : weights.data() + first};
  }

  void add_up() {
    // Neighbouring rows go to different tallies, so that a run of one class does not wait on its own sum.
    constexpr std::size_t tallies = 4;
    Vector sums(tallies * class_totals.size());
    for (std::size_t i = 0; i < rows; ++i) sums[class_of(i) * tallies + i % tallies] += weight(i);
    for (std::size_t k = 0; k < class_totals.size(); ++k)
      class_totals[k] = sums[k * tallies] + sums[k * tallies + 1] + sums[k * tallies + 2] + sums[k * tallies + 3];
    auto count = static_cast<double>(rows);
    double with_offsets = offsets.empty() ? 0 : 1;
    ranks.sum(class_totals, count, with_offsets);
    all_rows = static_cast<std::size_t>(count);
    has_offsets = with_offsets > 0;
    total = 0;
    for (const double class_total : class_totals) total += class_total;
  }

  /// 0 if there are none.
  [[nodiscard]] double mean_offset(std::size_t output) const {
    if (!has_offsets) return 0;
    double mean = 0;
    for (std::size_t i = 0; i < rows; ++i) mean += weight(i) / total * offsets[output][i];
    ranks.sum(mean);
    return mean;
  }

  [[nodiscard]] Observations select(Indices chosen) const {
    Observations part(chosen.size(), family, ranks);
    if (!weights.empty()) part.weights = Vector(chosen.size());
    if (!offsets.empty()) part.offsets = RowTable(outputs(), chosen.size());
    for (std::size_t r = 0; r < chosen.size(); ++r) {
      part.classes[r] = classes[chosen[r]];
      if (!weights.empty()) part.weights[r] = weights[chosen[r]];
      for (std::size_t k = 0; !offsets.empty() && k < outputs(); ++k) part.offsets[k][r] = offsets[k][chosen[r]];
    }
    part.add_up();
    return part;
  }
};

}  // namespace xlogistic::detail
