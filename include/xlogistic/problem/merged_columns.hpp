#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// An equal ridge objective with fewer parameters. Most words of a text corpus occur in one row only, and under a
/// ridge the coefficients of one row's own columns stay in proportion to x/λ. So one column can stand for them all.
class MergedColumns {
 public:
  /// Whether the parameters saved repay a copy of X. With under four outputs they are a small part of the work.
  /// Otherwise a quarter of them must go, and one for every eight values that are copied.
  static bool pays(const Conditioned& whole) {
    if (whole.ranks().size() > 1) return false;  // a row's own columns are only known to its rank
    if (!whole.matrix().is_sparse() || whole.outputs() < 4 || !whole.penalty().is_smooth() || whole.can_separate())
      return false;
    std::size_t merged = 0;
    for (const std::size_t j : whole.movable_columns()) merged += is_lone(whole, j) ? 1U : 0U;
    const std::size_t saved =
        whole.columns() - whole.movable_columns().size() + merged - std::min(merged, whole.rows());
    return 4 * saved > whole.columns() && saved * whole.outputs() > whole.stored() / 8;
  }

  explicit MergedColumns(const Conditioned& whole)
      : outputs_(whole.outputs()), places_(whole.columns()), factors_(whole.columns(), 1) {
    Vector ridges(whole.columns(), 1);
    std::uint32_t width = 0;
    for (const std::size_t j : whole.movable_columns()) {
      if (is_lone(whole, j)) continue;
      ridges[width] = whole.penalty().ridge(j);
      places_[j] = ++width;
    }
    const std::size_t kept = width;
    for (std::size_t i = 0; i < whole.rows(); ++i) {
      if (whole.observations().weight(i) > 0 && merge_row(whole, i, width + 1)) ++width;
    }
    matrix_ = whole.matrix().combined(places_, factors_, kept, width);
    Penalty penalty(width, 0, 1);
    std::copy_n(ridges.data(), width, penalty.factors.data());
    objective_.emplace(*matrix_, whole.observations(), std::move(penalty), whole.has_intercept(),
                       column_statistics(*matrix_, whole.observations()));
  }

  Conditioned& objective() { return *objective_; }

  void expand(const Vector& merged, Vector& whole) const {
    for (std::size_t j = 0; j < places_.size(); ++j) {
      for (std::size_t k = 0; places_[j] != 0 && k < outputs_; ++k)
        whole[j * outputs_ + k] = factors_[j] * merged[(places_[j] - 1) * outputs_ + k];
    }
    std::copy(merged.end() - outputs_, merged.end(), whole.end() - outputs_);
  }

 private:
  static bool is_lone(const Conditioned& whole, std::size_t j) {
    return whole.statistics(j).stored == 1 && !whole.statistics(j).is_constant() && whole.penalty().ridge(j) > 0;
  }

  /// Gives the row's lone columns the one place, with factors that make its ridge 1. Returns whether it has any.
  bool merge_row(const Conditioned& whole, std::size_t i, std::uint32_t place) {
    lone_.clear();
    double squares = 0;
    whole.matrix().read_row(i, [&](std::size_t j, double value) {
      if (places_[j] != 0 || !is_lone(whole, j)) return;
      lone_.push_back(j);
      factors_[j] = value / whole.penalty().ridge(j);
      squares += value * factors_[j];
    });
    if (squares == 0) return false;
    for (const std::size_t j : lone_) {
      places_[j] = place;
      factors_[j] /= std::sqrt(squares);
    }
    return true;
  }

  std::size_t outputs_;
  /// Coefficient j is factors_[j] times that of the new column places_[j], counted from 1. Place 0 means none.
  Array<std::uint32_t> places_;
  Vector factors_;
  std::vector<std::size_t> lone_;
  std::unique_ptr<Matrix> matrix_;
  std::optional<Conditioned> objective_;
};

}  // namespace xlogistic::detail
