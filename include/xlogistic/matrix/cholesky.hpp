#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/core/blas.hpp"
#include "xlogistic/matrix/symmetric.hpp"

namespace xlogistic::detail {

/// A = UᵀU for a positive semi-definite A. An index that depends on earlier ones is dropped and the rest is solved,
/// which LAPACK does not offer: potrf gives up, and pstrf reorders. The factorisation is the blocked left-looking one
/// (Golub and Van Loan, Matrix Computations, section 4.2).
class Cholesky {
 public:
  /// The rounding error of a Gram matrix summed in double, relative to its diagonal.
  static constexpr double rounding = 1e-14;

  /// What becomes of a dependent index: it is left out, or given the smallest pivot that rounding leaves meaningful.
  enum class Remedy : bool { drop, stiffen };

  Cholesky() = default;

  /// An index is dependent when its best combination v with earlier ones has vᵀAv ≤ noise·vᵀdiag(A)v.
  Cholesky(Symmetric matrix, Simd simd, double noise = rounding, Remedy remedy = Remedy::drop)
      : upper_(std::move(matrix)), simd_(simd) {
    const std::size_t size = upper_.size();
    Vector diagonal(size);
    for (std::size_t i = 0; i < size; ++i) diagonal[i] = upper_[i][i];
    Vector scratch(std::min(panel, size) * std::min(depth, size) + size);
    const auto subtract = [&](Range targets, Range done) {
      subtract_rows(upper_, targets, done, {targets.begin / line_width * line_width, size}, scratch);
    };
    for_each_row(subtract, [&](std::size_t i) { finish_row(i, least_pivot(i, diagonal, noise, scratch), remedy); });
  }

  /// Replaces x by A⁻¹x, with 0 at the dropped indices.
  void solve(double* x) const {
    solve_lower(x);
    for (const std::size_t i : dropped_) x[i] = 0;
    solve_upper(x);
  }

  /// Replaces x by U⁻ᵀx.
  XLOGISTIC_OUT_OF_LINE void solve_lower(double* x) const {
    const std::size_t size = upper_.size();
    const std::size_t triangle = largest_quick_triangle();
    for (std::size_t first = 0; first < size; first += triangle) {
      const std::size_t last = std::min(size, first + triangle);
      solve_triangle(upper_[first] + first, upper_.rows().stride, last - first, Transposed::yes, x + first);
      for (std::size_t i = first; i < last && last < size; ++i)
        add_scaled(simd_, x + last, -x[i], upper_[i] + last, size - last, x + last);
    }
  }

  /// Replaces x by U⁻¹x.
  void solve_upper(double* x) const { solve_upper(x, upper_.size()); }

  /// U⁻ᵀ, whose row i is column i of U⁻¹. By forward substitution: row i is (eᵢ - Σ U(k, i)·row k)/U(i, i).
  [[nodiscard]] Symmetric inverse_of_transpose() const {
    const std::size_t size = upper_.size();
    Symmetric lower(size);
    Vector scratch(std::min(panel, size) * std::min(depth, size));
    const auto subtract = [&](Range targets, Range done) {
      subtract_rows(lower, targets, done, {0, done.end}, scratch);
    };
    for_each_row(subtract, [&](std::size_t i) {
      lower[i][i] = 1;
      const double scale = 1 / upper_[i][i];
      for (std::size_t j = 0; j <= i; ++j) lower[i][j] *= scale;
    });
    return lower;
  }

  /// Writes the v with Av ≈ 0, v[index] = 1 and zeros after it, for an index that is dependent.
  void dependency(std::size_t index, double* v) const {
    for (std::size_t i = 0; i < upper_.size(); ++i) v[i] = i < index ? -upper_[i][index] : 0;
    solve_upper(v, index);
    v[index] = 1;
  }

  [[nodiscard]] const Symmetric& upper() const { return upper_; }

  [[nodiscard]] double log_determinant() const {
    double sum = 0;
    for (std::size_t i = 0; i < upper_.size(); ++i) sum += 2 * std::log(upper_[i][i]);
    return sum;
  }

  [[nodiscard]] bool is_singular() const { return is_singular_; }
  [[nodiscard]] const std::vector<std::size_t>& dropped() const { return dropped_; }

 private:
  // Rows finished together, and earlier rows applied to them at a time: sized for the first-level cache.
  static constexpr std::size_t panel = 16;
  static constexpr std::size_t depth = 96;
  /// A pivot this close to underflow has lost its digits.
  static constexpr double tiny_pivot = 1e-290;

  /// With the leading size × size part of U.
  XLOGISTIC_OUT_OF_LINE void solve_upper(double* x, std::size_t size) const {
    const std::size_t triangle = largest_quick_triangle();
    for (std::size_t last = size; last > 0;) {
      const std::size_t first = (last - 1) / triangle * triangle;
      for (std::size_t i = first; i < last && last < size; ++i)
        x[i] -= dot(simd_, upper_[i] + last, x + last, size - last);
      solve_triangle(upper_[first] + first, upper_.rows().stride, last - first, Transposed::no, x + first);
      last = first;
    }
  }

  /// Calls finish(i) for each row in turn, once subtract(targets, done) has applied all earlier rows to it.
  template <std::invocable<Range, Range> Subtract, std::invocable<std::size_t> Finish>
  void for_each_row(const Subtract& subtract, const Finish& finish) const {
    for (std::size_t first = 0; first < upper_.size(); first += panel) {
      const std::size_t last = std::min(upper_.size(), first + panel);
      for (std::size_t k = 0; k < first; k += depth) subtract({first, last}, {k, std::min(first, k + depth)});
      for (std::size_t i = first; i < last; ++i) {
        if (i > first) subtract({i, i + 1}, {first, i});
        finish(i);
      }
    }
  }

  /// Within `columns`, row i of `matrix` loses U(k, i) times its row k, for i in `targets` and k in `done`.
  XLOGISTIC_OUT_OF_LINE void subtract_rows(Symmetric& matrix, Range targets, Range done, Range columns,
                                           Vector& negated) const {
    for (std::size_t k = 0; k < done.size(); ++k) {
      for (std::size_t i = 0; i < targets.size(); ++i) {
        negated[k * targets.size() + i] = -upper_[done.begin + k][targets.begin + i];
      }
    }
    Product<double>{{negated.data(), 1, targets.size()},
                    targets.size(),
                    matrix.rows().from(done.begin, columns.begin),
                    done.size(),
                    columns.size(),
                    matrix.rows().from(targets.begin, columns.begin)}
        .run(simd_);
  }

  /// The pivot at or below which an index is dependent.
  double least_pivot(std::size_t i, const Vector& diagonal, double noise, Vector& v) const {
    if (upper_[i][i] > std::sqrt(noise) * diagonal[i]) return noise * diagonal[i];
    // A long combination collects the rounding of all its terms.
    dependency(i, v.data());
    double length = 0;
    for (std::size_t j = 0; j <= i; ++j) length += v[j] * v[j] * diagonal[j];
    return noise * length;
  }

  void finish_row(std::size_t i, double least, Remedy remedy) {
    const bool is_dependent = !(upper_[i][i] > least && least > tiny_pivot);
    if (is_dependent) {
      is_singular_ = true;
      std::fill(upper_[i], upper_[i] + upper_.size(), 0.0);
      const bool keep = remedy == Remedy::stiffen && least > tiny_pivot;
      if (!keep) dropped_.push_back(i);
      upper_[i][i] = keep ? least : 1;
    }
    const double scale = 1 / std::sqrt(upper_[i][i]);
    for (std::size_t j = i; j < upper_.size(); ++j) upper_[i][j] *= scale;
  }

  Symmetric upper_;
  Simd simd_ = Simd::portable;
  std::vector<std::size_t> dropped_;
  bool is_singular_ = false;
};

}  // namespace xlogistic::detail
