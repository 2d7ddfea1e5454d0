#pragma once

#include <algorithm>
#include <cstddef>

#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// A sample for a Hessian is sized as if there were this many more parameters, so that a small one is not all chance.
inline constexpr double spare_sample = 50;

/// Up to this many parameters the exact Hessian is always affordable, because conjugate gradients can take hundreds of
/// passes on the nearly collinear columns of a table.
inline constexpr double modest_matrix = 1000;

/// Rough prices for choosing between methods, in nanoseconds of one recent core or in passes over X. They depend on the
/// data's shape alone, never on a clock, so the choice is the same on every run and every rank. The solvers ask this
/// class, and never how X is stored.
class Costs {
 public:
  /// The size of a Hessian over some of the parameters, with the intercepts.
  struct Shape {
    double size;
    /// How many values X stores for them.
    double stored;

    static Shape of(const Conditioned& objective, Indices parameters) {
      std::size_t stored = 0;
      for (const std::size_t p : parameters) stored += objective.statistics(p / objective.outputs()).stored;
      return {static_cast<double>(parameters.size() + objective.outputs()), static_cast<double>(stored)};
    }

    static Shape of_all(const Conditioned& objective) {
      return {static_cast<double>((objective.movable_columns().size() + 1) * objective.outputs()),
              static_cast<double>(objective.stored() * objective.outputs())};
    }
  };

  explicit Costs(const Conditioned& objective) : Costs(objective, objective.stored()) {}
  Costs(const Objective& objective, std::size_t stored)
      : rows_(static_cast<double>(objective.rows())),
        columns_(static_cast<double>(objective.columns()) + 1),
        outputs_(static_cast<double>(objective.outputs())),
        stored_(static_cast<double>(stored)),
        sparse_(objective.matrix().is_sparse()) {}

  // The coefficients of the next five formulas were fitted to timings of the kernels.

  /// A gradient, with the vector work of one iteration.
  [[nodiscard]] double pass() const {
    const double per_value = sparse_ ? 0.6 + 0.15 * outputs_ : 0.15 + 0.04 * outputs_;
    return stored_ * per_value + rows_ * outputs_ * 1.5 + columns_ * outputs_ * 8 + 1000;
  }

  /// What one row adds to a single-precision Gram matrix of `columns` columns that store `stored` values in all.
  [[nodiscard]] double gram_row(double columns, double stored) const {
    const double values = sparse_ ? 1 + stored / rows_ : columns;
    return 4 +
           (sparse_ ? 0.3 * values * values + 3 * values + stored_ / rows_ : 0.006 * values * values + 0.3 * values);
  }

  /// One sweep of coordinate descent in which `moving` unknowns move, and all the sweeps of a typical step.
  static double sweep(double moving, double size) { return (moving + 8) * (size / 10 + 10); }
  static double sweeps(double size) { return 5 * size * size; }
  static double factoring(double size) { return size * size * (size / 200 + 2); }

  [[nodiscard]] double gram_row(double columns) const { return gram_row(columns, stored_ * columns / columns_); }

  /// A Gram matrix of `rows` rows, with the cost of choosing them.
  [[nodiscard]] double gram(double rows, double columns) const {
    return rows * gram_row(columns) + rows_ / 2 + columns * columns;
  }

  /// How many Gram matrices make up a Hessian.
  [[nodiscard]] double edges() const { return std::max(1.0, outputs_ * (outputs_ - 1) / 2); }

  /// Forming and factoring a Hessian over all outputs, each with `columns` columns, from `rows` rows in all.
  [[nodiscard]] double coupled_hessian(double rows, double columns) const {
    return edges() * gram(std::min(rows_, rows / edges()), columns) + factoring(outputs_ * columns);
  }

  /// Forming a Hessian in double precision, from `rows` rows for each edge.
  [[nodiscard]] double hessian(Shape shape, double rows) const {
    // An edge joins the columns of two outputs.
    const double joined = std::min({1.0, 2 / outputs_, columns_ / shape.size});
    const double width = shape.size * joined;
    return 2 * edges() * (rows * (gram_row(width, shape.stored * joined) + 0.5) + width * width);
  }

  /// Forming and factoring one from `rows` rows, or from all if that is 0. `overflowed` if it would not fit.
  [[nodiscard]] double factored_hessian_passes(Shape shape, std::size_t rows) const {
    if (shape.size > largest_matrix) return overflowed;
    return (hessian(shape, rows > 0 ? static_cast<double>(rows) : rows_) + factoring(shape.size)) / pass();
  }

  /// Newton's method takes about half the iterations of L-BFGS, and 50 µs less to set up.
  [[nodiscard]] bool favours_newton(std::size_t columns) const {
    constexpr double setting_up = 50'000;
    return coupled_hessian(rows_ * edges(), static_cast<double>(columns + 1)) <= pass() / 2 + setting_up;
  }

  /// Conjugate gradients converge at the pace of L-BFGS, and must get the residual well below where its `iterations`
  /// left it. They seldom take under 40 passes. A matrix that takes 10 ms is preferred to them in any case.
  [[nodiscard]] double conjugate_gradient_passes(std::size_t iterations) const {
    constexpr double fewest_passes = 40;
    constexpr double unnoticed = 1e7;
    return std::max({fewest_passes, 2 * static_cast<double>(iterations), unnoticed / pass()});
  }

  /// How many rows a duality gap's Hessian should have, or 0 for all: `least`, and enough to make it regular, and more
  /// while they cost a small part of a pass and their copy is small beside X. One that serves a path may cost more.
  [[nodiscard]] std::size_t rows_for_bound(Shape shape, std::size_t least, bool follows_path) const {
    constexpr double rows_per_parameter = 4;
    constexpr double rows_per_class = 200;
    const double share_of_pass = follows_path ? 2 : 0.3;
    const double share_of_rows = follows_path ? 1.0 / 5 : 1.0 / 32;
    const double cheap = std::min(share_of_rows, share_of_pass * pass() / hessian(shape, rows_)) * rows_;
    const double rows =
        std::max({static_cast<double>(least), rows_per_parameter * shape.size + rows_per_class * outputs_,
                  shape.size > outputs_ ? cheap : 0});
    // Leaving rows out makes the bound looser, so it must at least halve the price.
    const bool halves_price =
        2 * (hessian(shape, rows) + factoring(shape.size)) < hessian(shape, rows_) + factoring(shape.size);
    return halves_price ? static_cast<std::size_t>(rows) : 0;
  }

  /// Whether there are fewer rows than columns, and so few that a matrix of as many parameters is modest.
  [[nodiscard]] bool is_short() const { return rows_ < columns_ && rows_ * outputs_ <= modest_matrix; }

  /// How many passes proximal Newton's matrix may cost before L-BFGS is the better method.
  [[nodiscard]] double affordable_working_set(const Penalty& penalty, bool follows_path) const {
    // The lasso keeps no more columns than there are rows, and L-BFGS is slow to find out which.
    if (is_short() && penalty.l2 == 0) return overflowed;
    // On a path one matrix serves many strengths.
    constexpr double on_a_path = 150;
    constexpr double in_one_fit = 3;
    return follows_path ? on_a_path : in_one_fit;
  }

  /// Sparse rows can be so cheap to read that one step on a matrix costs more than a whole run of L-BFGS.
  [[nodiscard]] bool outweighs_passes(Shape shape, bool follows_path) const {
    constexpr double passes_in_a_run = 15;
    const double unnoticed = follows_path ? 2e7 : 4.5e6;
    return sparse_ && sweeps(shape.size) + factoring(shape.size) > std::max(passes_in_a_run * pass(), unnoticed);
  }

  /// Whether an epoch of dual coordinate ascent, on one thread, beats the three iterations of L-BFGS that it saves.
  [[nodiscard]] bool favours_dual(std::size_t threads) const {
    const double epoch = 2 * stored_ + 30 * rows_;
    const double iteration = 2 * stored_ / static_cast<double>(threads) + 10 * columns_;
    return sparse_ && stored_ > 0 && epoch < 3 * iteration;
  }

 private:
  double rows_;
  double columns_;
  double outputs_;
  double stored_;
  bool sparse_;
};

}  // namespace xlogistic::detail
