#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "xlogistic/matrix/sparse_kernels.hpp"
#include "xlogistic/objective/coordinates.hpp"
#include "xlogistic/objective/curvature.hpp"

namespace xlogistic::detail {

/// The exact Hessian over some coordinates, never formed: it is applied through a copy of their columns, one slot at
/// a time. It tracks H·change as the slots move, for one output at a time, between open() and close().
class ColumnHessian {
 public:
  explicit ColumnHessian(Conditioned& objective) : objective_(objective), simd_(objective.execution().simd) {
    if (objective.rows() > std::numeric_limits<std::uint32_t>::max())
      fail("an L1 fit this wide takes at most 2^32 rows");
  }

  /// Sets the centres of `coordinates` to the means under the curvature, which frees each slot from its intercept.
  void reset(const Curvature& curvature, Coordinates& coordinates) {
    curvature_ = &curvature;
    hold_columns(coordinates);
    const std::size_t rows = objective_.rows();
    weights_.reuse(objective_.outputs(), rows);
    bends_ = RowTable(1, rows);
    shift_ = 0;
    total_bend_ = 0;
    if (objective_.outputs() > 1) {
      changes_ = RowTable(objective_.outputs(), rows);
      mean_changes_ = Vector(rows);
    }
    slots_.assign(coordinates.size(), {});
    for (const Coordinates::Group& group : coordinates.groups()) {
      curvature.weigh({group.output}, {0, rows}, weights_[group.output]);
      const double* h = weights_[group.output];
      const double total = slots_[group.first].curvature = XLOGISTIC_AT_WIDTH(simd_, sum_of<W>(h, rows));
      const std::size_t parts = parts_for(objective_.execution(), columns_.values.size());
      run_parts(parts, [&](std::size_t part) {
        for (std::size_t c = part; c < group.columns.size(); c += parts) {
          slots_[group.first + 1 + c] = measure(group.columns[c], h, total);
          coordinates.centres[group.first + 1 + c] = slots_[group.first + 1 + c].centre;
        }
      });
    }
  }

  void open(std::size_t output) {
    output_ = output;
    if (objective_.outputs() == 1) return;
    const double* p = curvature_->probabilities(output);
    const double scale = 1 / objective_.total_weight();
    shift_ = 0;
    total_bend_ = 0;
    for (std::size_t i = 0; i < objective_.rows(); ++i) {
      bends_[0][i] = scale * objective_.observations().weight(i) * p[i] * (changes_[output][i] - mean_changes_[i]);
      total_bend_ += bends_[0][i];
    }
    opening_bends_ = bends_;
  }

  /// Passes on what this output's moves did to the scores, which the other outputs feel through the softmax.
  void close() {
    if (objective_.outputs() == 1) return;
    const double* p = curvature_->probabilities(output_);
    for (std::size_t i = 0; i < objective_.rows(); ++i) {
      const double weight = weights_[output_][i];
      const double change = shift_ + (weight > 1e-200 ? (bends_[0][i] - opening_bends_[0][i]) / weight : 0);
      changes_[output_][i] += change;
      mean_changes_[i] += p[i] * change;
    }
  }

  [[nodiscard]] double curvature(std::size_t slot) const { return slots_[slot].curvature; }

  /// The entry of H·change for the open output's intercept.
  [[nodiscard]] double intercept_bend() const { return total_bend_; }

  void move_intercept(std::size_t slot, double change) {
    shift_ += change;
    total_bend_ += change * slots_[slot].curvature;
  }

  /// The entry of H·change for a coefficient of the open output.
  [[nodiscard]] double bend(std::size_t slot) const {
    const Slot& entry = slots_[slot];
    const Column x = column(entry.place);
    const double sum = x.count == objective_.rows() ? dot(simd_, x.values, bends_[0], x.count) : x.dot(bends_[0]);
    return sum + shift_ * entry.weighted_sum - entry.centre * total_bend_;
  }

  void move(std::size_t slot, double change) {
    const Slot& entry = slots_[slot];
    const Column x = column(entry.place);
    const double* h = weights_[output_];
    double* bends = bends_[0];
    if (x.count == objective_.rows()) {
      XLOGISTIC_AT_WIDTH(simd_, move_full<W>(x.values, h, change, x.count, bends));
    } else {
      for (std::size_t p = 0; p < x.count; ++p) bends[x.index(p)] += change * x.value(p) * h[x.index(p)];
    }
    shift_ -= change * entry.centre;  // centring stays implicit, so that a sparse column stays sparse
  }

 private:
  using Column = StoredValues<double, std::uint32_t>;

  struct Slot {
    std::size_t place = 0;
    double weighted_sum = 0;
    double centre = 0;
    double curvature = 0;
  };

  [[nodiscard]] Column column(std::size_t place) const {
    const std::size_t start = columns_.offsets[place];
    return {columns_.values.data() + start, columns_.rows.empty() ? nullptr : columns_.rows.data() + start,
            columns_.offsets[place + 1] - start};
  }

  /// Sparse columns are all copied once: picking some out reads as much. Dense ones are copied as they are needed.
  void hold_columns(const Coordinates& coordinates) {
    std::vector<std::size_t> wanted;
    coordinates.for_each_coefficient(
        [&](std::size_t /*slot*/, std::size_t j, std::size_t /*parameter*/) { wanted.push_back(j); });
    if (std::ranges::all_of(wanted, [&](std::size_t j) { return std::binary_search(held_.begin(), held_.end(), j); }))
      return;
    std::sort(wanted.begin(), wanted.end());
    wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
    held_ = objective_.matrix().is_sparse() ? all_indices(objective_.columns()) : std::move(wanted);
    columns_ = {};
    columns_ = objective_.matrix().by_column(held_);
  }

  [[nodiscard]] Slot measure(std::size_t j, const double* h, double total) const {
    Slot slot{static_cast<std::size_t>(std::lower_bound(held_.begin(), held_.end(), j) - held_.begin())};
    const Column x = column(slot.place);
    double squares = 0;
    for (std::size_t p = 0; p < x.count; ++p) {
      const double weighted = x.value(p) * h[x.indices != nullptr ? x.index(p) : p];
      slot.weighted_sum += weighted;
      squares += weighted * x.value(p);
    }
    if (objective_.has_intercept() && total > 1e-200) slot.centre = slot.weighted_sum / total;
    slot.curvature = std::max(squares - slot.centre * slot.weighted_sum, 1e-12 * squares);
    return slot;
  }

  template <std::size_t W>
  XLOGISTIC_KERNEL static void move_full(const double* x, const double* h, double change, std::size_t count,
                                         double* bends) {
    using P = Pack<W>;
    for (std::size_t i = 0; i < count; i += W)
      multiply_add(P::load(x + i) * change, P::load(h + i), P::load(bends + i)).store(bends + i);
  }

  Conditioned& objective_;
  Simd simd_;
  const Curvature* curvature_ = nullptr;
  std::vector<std::size_t> held_;
  Columns columns_;
  std::vector<Slot> slots_;
  RowTable weights_;
  // For the open output, row i's entry of (curvature × change of scores) is bends_[i] + shift_·weights_[i].
  std::size_t output_ = 0;
  RowTable bends_;
  double shift_ = 0;
  double total_bend_ = 0;
  // With several outputs: the change of each score, and its mean over the classes under p.
  RowTable opening_bends_;
  RowTable changes_;
  Vector mean_changes_;
};

}  // namespace xlogistic::detail
