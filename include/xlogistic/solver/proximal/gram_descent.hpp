#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "xlogistic/hessian/costs.hpp"
#include "xlogistic/hessian/damping.hpp"
#include "xlogistic/hessian/hessian.hpp"
#include "xlogistic/hessian/quadratic_model.hpp"
#include "xlogistic/hessian/weak_direction.hpp"
#include "xlogistic/matrix/cholesky.hpp"

namespace xlogistic::detail {

/// Coordinate descent on an explicit Hessian of the working set, as in glmnet's covariance updates (Friedman, Hastie
/// and Tibshirani, 2010). A sweep does not touch X, so it costs the same however many rows there are.
class GramDescent {
 public:
  GramDescent(const Curvature& curvature, Coordinates& coordinates, const HessianOptions& options)
      : hessian_(HessianBuilder(curvature, coordinates, options).build()),
        simd_(curvature.objective().execution().simd) {
    hessian_.mirror();
    if (!curvature.objective().has_intercept()) return;
    decouple_intercepts(coordinates);
    intercepts_ = coordinates.intercepts();
  }

  /// Whether some index, other than on a bound, has no curvature at all.
  [[nodiscard]] bool has_flat_index(const QuadraticModel& model) const {
    for (std::size_t index = 0; index < hessian_.size(); ++index) {
      if (!(hessian_[index][index] > 0) && !model.unknowns[index].is_on_bound()) return true;
    }
    return false;
  }

  void damp(const Vector& curvatures) { add_to_diagonal(hessian_, curvatures); }

  /// The BFGS update (Nocedal and Wright, 2006, section 6.1), by which a sampled or stale matrix learns from a step and
  /// the change of slopes that it caused. Returns false if the step met far less curvature than the matrix has: its
  /// estimates of the gap are then too low.
  bool learn(const Vector& step, const Vector& change) {
    const std::size_t size = hessian_.size();
    Vector expected(size);
    add_times(step, expected);
    const double modelled = dot(simd_, step.data(), expected.data(), size);
    const double seen = dot(simd_, step.data(), change.data(), size);
    // The first is the rounding of the objective. A step through a sampled matrix usually meets over the second share
    // of the curvature that it expected.
    constexpr double too_short_to_tell = 1e-16;
    constexpr double far_less = 0.6;
    if (modelled <= too_short_to_tell) return true;
    if (seen < far_less * modelled) return false;
    for (std::size_t index = 0; index < size; ++index) {
      add_scaled(simd_, hessian_[index], -expected[index] / modelled, expected.data(), size, hessian_[index]);
      add_scaled(simd_, hessian_[index], change[index] / seen, change.data(), size, hessian_[index]);
    }
    return true;
  }

  /// Minimises the model until at most `share` of its decrease is left. `value` is the objective.
  SweepProgress minimise(QuadraticModel& model, double share, double value) {
    weak_direction_ = {};
    Vector slopes = model.slopes;
    SweepProgress progress;
    double spent = 0;
    double settled = 0;
    // The model's decrease, as a share of the objective, says how far the optimum is. Far from it the model is soon
    // replaced, so it is worth few exact solves. Close to it, a verdict may rest on the model, so it gets at least one.
    constexpr double far = 1e-2;
    constexpr double close = 1e-5;
    constexpr std::size_t solves_when_far = 5;
    constexpr std::size_t solves_when_near = 30;
    for (std::size_t solves = 0; !is_absurd(progress.total(), value);) {
      if (solves >= (progress.total() > far * value ? solves_when_far : solves_when_near)) {
        progress.cut_short();
        break;
      }
      progress.add(XLOGISTIC_AT_WIDTH(simd_, sweep<W>(model.unknowns, slopes.data())));
      const auto interior = static_cast<double>(std::ranges::count_if(model.unknowns, &Unknown::is_interior));
      const double price = Costs::factoring(interior);
      spent += Costs::sweep(interior, static_cast<double>(hessian_.size()));
      // Correlated columns make sweeps crawl, and can make them seem finished. An exact solve settles either.
      const bool seems_done = progress.is_within(share, value);
      const bool is_expensive = price > 3 * spent;
      if (seems_done && is_expensive && progress.total() > close * value) break;
      if (!seems_done && spent < price) continue;
      progress.add_exact(solve_interior(model.unknowns, slopes, value));
      if (progress.total() - std::exchange(settled, progress.total()) <=
          share * progress.total() + decrease_rounding * value)
        break;
      if (is_optimal(model.unknowns, slopes)) break;
      spent = 0;
      ++solves;
    }
    return progress;
  }

  /// In the coordinates: weak_direction() of the last minimum's interior unknowns.
  [[nodiscard]] const Vector& weak_direction() const { return weak_direction_; }

 private:
  /// Moves each column's centre to its mean under this matrix, so that no coefficient has to wait for an intercept.
  void decouple_intercepts(Coordinates& coordinates) {
    const std::size_t size = hessian_.size();
    Vector means(size);
    for (const Coordinates::Group& group : coordinates.groups()) {
      const std::size_t first = group.first + 1;
      if (!(hessian_[group.first][group.first] > tiny)) continue;
      for (std::size_t index = first; index < first + group.columns.size(); ++index) {
        coordinates.centres[index] += means[index] = hessian_[group.first][index] / hessian_[group.first][group.first];
        add_scaled(simd_, hessian_[index], -means[index], hessian_[group.first], size, hessian_[index]);
      }
      for (std::size_t index = 0; index < size; ++index) {
        double* row = hessian_[index];
        add_scaled(simd_, row + first, -row[group.first], means.data() + first, group.columns.size(), row + first);
      }
    }
  }

  /// out += H·v
  void add_times(const Vector& v, Vector& out) const {
    for (std::size_t index = 0; index < v.size(); ++index) {
      if (v[index] != 0) add_scaled(simd_, out.data(), v[index], hessian_[index], v.size(), out.data());
    }
  }

  template <std::size_t W>
  XLOGISTIC_KERNEL double sweep(std::vector<Unknown>& unknowns, double* slopes) const {
    double decrease = 0;
    for (std::size_t index = 0; index < unknowns.size(); ++index) {
      const double change = unknowns[index].minimise(slopes[index], hessian_[index][index], decrease);
      if (change != 0) add_scaled<W>(slopes, change, hessian_[index], round_up(unknowns.size(), W), slopes);
    }
    return decrease;
  }

  /// Newton's step for the unknowns that are neither at 0 nor on a bound, keeping their signs.
  [[nodiscard]] Vector interior_step(const std::vector<Unknown>& unknowns, const Vector& slopes) {
    std::vector<std::size_t> interior;
    std::vector<std::size_t> intercepts;
    for (std::size_t index = 0; index < unknowns.size(); ++index) {
      if (std::ranges::binary_search(intercepts_, index)) intercepts.push_back(interior.size());
      if (unknowns[index].is_interior()) interior.push_back(index);
    }
    Symmetric matrix(interior.size());
    Vector diagonal(interior.size());
    Vector solution(interior.size());
    for (std::size_t a = 0; a < interior.size(); ++a) {
      const Unknown& unknown = unknowns[interior[a]];
      for (std::size_t b = a; b < interior.size(); ++b) matrix[a][b] = hessian_[interior[a]][interior[b]];
      // Where columns are dependent, a trace of curvature sends the step far along their flat direction, until one of
      // them reaches 0. It is just enough for the factorisation to keep.
      constexpr double trace = 20 * Cholesky::rounding;
      diagonal[a] = matrix[a][a] += unknown.ridge + (unknown.lasso > 0 ? trace * matrix[a][a] : 0);
      solution[a] = slopes[interior[a]] + unknown.ridge * unknown.value + std::copysign(unknown.lasso, unknown.value);
    }
    const auto in_coordinates = [&](const Vector& values, double sign) {
      Vector step(values.empty() ? 0 : unknowns.size());
      for (std::size_t a = 0; a < values.size(); ++a) step[interior[a]] = sign * values[a];
      return step;
    };
    pin_flat_direction(matrix, intercepts);
    const Cholesky factor(std::move(matrix), simd_);
    weak_direction_ = in_coordinates(detail::weak_direction(factor, diagonal, solution), 1);
    factor.solve(solution.data());
    return in_coordinates(solution, -1);
  }

  /// Where an unknown must stop if it moves in the direction of `step`.
  static double barrier(const Unknown& unknown, double step) {
    const bool nears_zero = unknown.lasso > 0 && (unknown.value > 0) != (step > 0);
    if (step > 0) return nears_zero ? std::min(unknown.upper, 0.0) : unknown.upper;
    return nears_zero ? std::max(unknown.lower, 0.0) : unknown.lower;
  }

  /// Minimises over the interior unknowns, letting go of those that meet a barrier. Returns the decrease.
  double solve_interior(std::vector<Unknown>& unknowns, Vector& slopes, double value) {
    double decrease = 0;
    for (bool is_blocked = true; is_blocked && !is_absurd(decrease, value);)
      is_blocked = take_interior_step(unknowns, slopes, decrease);
    return decrease;
  }

  /// Whether no unknown that rests at 0 or on a bound would leave it.
  [[nodiscard]] bool is_optimal(const std::vector<Unknown>& unknowns, const Vector& slopes) const {
    double decrease = 0;
    for (std::size_t index = 0; index < unknowns.size(); ++index) {
      Unknown trial = unknowns[index];
      if (!trial.is_interior() && trial.minimise(slopes[index], hessian_[index][index], decrease) != 0) return false;
    }
    return true;
  }

  /// Takes the longest part of the interior step that helps, stopping each unknown at its barrier, and adds the
  /// decrease to `total`. Returns whether any unknown met its barrier.
  bool take_interior_step(std::vector<Unknown>& unknowns, Vector& slopes, double& total) {
    const Vector step = interior_step(unknowns, slopes);
    const std::size_t size = step.size();
    double first_barrier = 1;
    for (std::size_t index = 0; index < size; ++index) {
      const double room = std::abs(barrier(unknowns[index], step[index]) - unknowns[index].value);
      if (room < first_barrier * std::abs(step[index])) first_barrier = room / std::abs(step[index]);
    }
    Vector targets(size);
    Vector change(size);
    Vector product(size);
    // The last trial stands for the way up to the first barrier, which always helps.
    constexpr std::array trial_lengths{1.0, 0.5, 0.25, 0.1, 0.03, 0.0};
    for (const double wanted : trial_lengths) {
      const double length = std::min(std::max(wanted, first_barrier * (1 + 10 * objective_rounding)), 1.0);
      double decrease = 0;
      for (std::size_t index = 0; index < size; ++index) {
        const Unknown& unknown = unknowns[index];
        const double stop = barrier(unknown, step[index]);
        targets[index] = std::clamp(unknown.value + length * step[index], std::min(stop, unknown.value),
                                    std::max(stop, unknown.value));
        change[index] = targets[index] - unknown.value;
        decrease -= change[index] * slopes[index] + (unknown.penalty(targets[index]) - unknown.penalty(unknown.value));
      }
      product.set_to_zero();
      add_times(change, product);
      decrease -= dot(simd_, change.data(), product.data(), size) / 2;
      // Up to the first barrier the model can only decrease, whatever rounding says.
      constexpr double rounding = 1e-15;
      if (decrease > 0 || (wanted <= first_barrier && decrease > -rounding)) {
        for (std::size_t index = 0; index < size; ++index) unknowns[index].value = targets[index];
        add_scaled(simd_, slopes.data(), 1, product.data(), size, slopes.data());
        total += std::max(decrease, 0.0);
        return first_barrier < 1;
      }
      if (wanted <= first_barrier) break;
    }
    return false;
  }

  Symmetric hessian_;
  Simd simd_;
  /// Empty if the model has none.
  std::vector<std::size_t> intercepts_;
  Vector weak_direction_;
};

}  // namespace xlogistic::detail
