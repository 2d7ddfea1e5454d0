#pragma once

// Tries to beat a fit: damped Newton steps from its coefficients, sharing no code with the library. They are in long
// double, except for the heavy parts of a large problem. Small slopes prove little where columns are nearly collinear,
// and this measures what they still hide.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include "support/data.hpp"

// BLAS's symmetric product, by its Fortran name.
extern "C" void dsyrk_(const char* triangle, const char* transposed, const int* size, const int* depth,
                       const double* factor, const double* a, const int* a_stride, const double* kept, double* c,
                       const int* c_stride);

namespace test {

/// Labels must be 0, 1, ….
class Challenger {
 public:
  /// The coefficients of the columns in `held` stay as they are.
  Challenger(const Data& data, const Model& model, const xl::FitOptions& fit, const std::vector<std::size_t>& held)
      : labels_(data.y),
        offsets_(fit.offsets),
        outputs_(model.intercepts().size()),
        width_(data.columns() + 1),
        shares_(data.rows()),
        z_(data.rows() * width_, 1),
        terms_(width_),
        u_(outputs_ * width_) {
    Wide total = 0;
    for (std::size_t i = 0; i < data.rows(); ++i) total += shares_[i] = fit.weights.empty() ? 1 : fit.weights[i];
    for (Wide& share : shares_) share /= total;
    for (std::size_t k = 0; k < outputs_; ++k) u_[k * width_ + data.columns()] = model.intercepts()(k);
    standardise(data, model);
    if (is_large()) narrow_z_.assign(z_.begin(), z_.end());
    for (const std::size_t j : held) terms_[j].is_held = true;
    terms_.back().is_held = !model.options().intercept;
  }

  [[nodiscard]] double objective() const { return static_cast<double>(evaluate(u_, nullptr)); }

  /// The share of the objective that the steps could remove.
  [[nodiscard]] double gain() const {
    List u = u_;
    const Wide first = evaluate(u, nullptr);
    Wide value = first;
    for (int iteration = 0; iteration < 20; ++iteration) {
      const Wide before = std::exchange(value, step(u));
      if (before - value < (is_large() ? 1e-5L / shares_.size() : 1e-9L * value)) break;
    }
    return static_cast<double>(1 - value / first);
  }

 private:
  using Wide = long double;
  using List = std::vector<Wide>;

  /// A column's penalty and bounds, in the units of its standardised values.
  struct Term {
    Wide ridge = 0;
    Wide lasso = 0;
    Wide lower = -1e300L;
    Wide upper = 1e300L;
    bool is_held = false;
  };

  /// Of the loss and the L2 term. Only the Hessian's lower triangle is filled.
  struct Derivatives {
    List slopes;
    std::vector<List> hessian;
    /// For a large problem: the weight of each row in each block of the Hessian, which BLAS then sums in double.
    std::vector<double> weights{};
  };

  void standardise(const Data& data, const Model& model) {
    const std::size_t columns = data.columns();
    const double* x = data.x.data();
    const auto for_each_value = [&](const auto& visit) {
      for (std::size_t i = 0; i < data.rows(); ++i) {
        for (std::size_t j = 0; j < columns; ++j) visit(i, j, Wide{x[i * columns + j]});
      }
    };
    List means(columns);
    List variances(columns);
    for_each_value([&](std::size_t i, std::size_t j, Wide value) { means[j] += shares_[i] * (value - x[j]); });
    for (std::size_t j = 0; j < columns; ++j) means[j] += x[j];
    for_each_value([&](std::size_t i, std::size_t j, Wide value) {
      variances[j] += shares_[i] * (value - means[j]) * (value - means[j]);
    });
    List centres(columns);
    List scales(columns);
    for (std::size_t j = 0; j < columns; ++j) change_units(model, j, means[j], variances[j], centres, scales);
    for_each_value(
        [&](std::size_t i, std::size_t j, Wide value) { z_[i * width_ + j] = (value - centres[j]) / scales[j]; });
  }

  void change_units(const Model& model, std::size_t j, Wide mean, Wide variance, List& centres, List& scales) {
    const xl::ModelOptions& options = model.options();
    const Wide centre = centres[j] = options.intercept ? mean : 0;
    const Wide spread = std::hypot(std::sqrt(variance), mean - centre);
    const Wide scale = scales[j] = spread > 0 ? std::exp2(std::logb(spread)) : 1;  // exact, so that bounds stay met
    for (std::size_t k = 0; k < outputs_; ++k) {
      u_[k * width_ + j] = model.coefficients()(k, j) * scale;
      u_[k * width_ + width_ - 1] += model.coefficients()(k, j) * centre;
    }
    const Wide unit = (options.standardize ? std::sqrt(variance) : 1) / scale;
    const Wide factor = options.penalty_factors.empty() ? 1 : options.penalty_factors[j];
    terms_[j] = {options.l2 * factor * unit * unit, options.l1 * factor * unit};
    if (!options.lower_bounds.empty()) terms_[j].lower = options.lower_bounds[0] * scale;
    if (!options.upper_bounds.empty()) terms_[j].upper = options.upper_bounds[0] * scale;
  }

  Wide evaluate(const List& u, Derivatives* derivatives) const {
    Wide value = 0;
    for (std::size_t p = 0; p < u.size(); ++p) {
      const Term& term = terms_[p % width_];
      value += term.ridge / 2 * u[p] * u[p] + term.lasso * std::abs(u[p]);
      if (derivatives == nullptr) continue;
      derivatives->slopes[p] = term.ridge * u[p];
      derivatives->hessian[p][p] = term.ridge;
    }
    return value + (is_large() ? loss(narrow_z_, u, derivatives) : loss(z_, u, derivatives));
  }

  /// Each row is worked out in `Real`, and the losses are summed in long double.
  template <std::floating_point Real>
  Wide loss(const std::vector<Real>& z, const List& wide_u, Derivatives* derivatives) const {
    const std::vector<Real> u(wide_u.begin(), wide_u.end());
    std::vector<Real> slopes(u.size());
    std::vector<Real> p(std::max<std::size_t>(outputs_, 2));
    Wide value = 0;
    for (std::size_t i = 0; i < shares_.size(); ++i)
      value += shares_[i] * row_loss(&z[i * width_], u, i, p, slopes, derivatives);
    for (std::size_t n = 0; derivatives != nullptr && n < slopes.size(); ++n) derivatives->slopes[n] += slopes[n];
    return value;
  }

  template <std::floating_point Real>
  Real row_loss(const Real* z, const std::vector<Real>& u, std::size_t i, std::vector<Real>& p,
                std::vector<Real>& slopes, Derivatives* derivatives) const {
    const std::size_t first = p.size() - outputs_;  // of two classes, the first has score 0
    const auto label = static_cast<std::size_t>(labels_(i));
    p[0] = 0;
    for (std::size_t k = 0; k < outputs_; ++k) {
      const Real offset = offsets_.empty() ? 0 : offsets_[i * outputs_ + k];
      p[first + k] = std::transform_reduce(z, z + width_, &u[k * width_], offset);
    }
    const auto best = static_cast<std::size_t>(std::ranges::max_element(p) - p.begin());
    const Real highest = p[best];
    const Real behind = highest - p[label];
    Real others = 0;
    for (std::size_t k = 0; k < p.size(); ++k) {
      p[k] = std::exp(p[k] - highest);
      others += k == best ? 0 : p[k];
    }
    for (Real& value : p) value /= 1 + others;
    const auto share = static_cast<Real>(shares_[i]);
    for (std::size_t k = 0; derivatives != nullptr && k < outputs_; ++k) {
      const Real rest = first + k == best ? others / (1 + others) : 1 - p[first + k];
      const Real residual = share * (first + k == label ? -rest : p[first + k]);
      for (std::size_t j = 0; j < width_; ++j) slopes[k * width_ + j] += residual * z[j];
      for (std::size_t l = 0; l <= k; ++l) {
        const Real weight = share * p[first + k] * (l == k ? rest : -p[first + l]);
        is_large() ? derivatives->weights.push_back(static_cast<double>(weight))
                   : add_outer(weight, &z_[i * width_], k, l, derivatives->hessian);
      }
    }
    return behind + std::log1p(others);
  }

  void add_outer(Wide weight, const Wide* z, std::size_t k, std::size_t l, std::vector<List>& hessian) const {
    for (std::size_t a = 0; a < width_; ++a) {
      if (z[a] == 0) continue;
      const Wide factor = weight * z[a];
      Wide* row = &hessian[k * width_ + a][l * width_];
      for (std::size_t b = 0; b < (l == k ? a + 1 : width_); ++b) row[b] += factor * z[b];
    }
  }

  /// Whether a Hessian in long double would take too long.
  [[nodiscard]] bool is_large() const { return shares_.size() >= 10'000 || width_ > 300; }

  void add_block(std::size_t k, std::size_t l, Derivatives& at) const {
    constexpr std::size_t batch = 256;
    const std::size_t blocks = outputs_ * (outputs_ + 1) / 2;
    std::vector<double> rows(batch * width_);
    std::vector<double> sum(width_ * width_);
    for (std::size_t first = 0; first < shares_.size(); first += batch) {
      const std::size_t count = std::min(batch, shares_.size() - first);
      for (std::size_t r = 0; r < count; ++r) {
        const double root = std::sqrt(std::abs(at.weights[(first + r) * blocks + k * (k + 1) / 2 + l]));
        for (std::size_t j = 0; j < width_; ++j) rows[r * width_ + j] = root * narrow_z_[(first + r) * width_ + j];
      }
      const int size = static_cast<int>(width_);
      const int depth = static_cast<int>(count);
      const double one = 1;
      dsyrk_("U", "N", &size, &depth, &one, rows.data(), &size, &one, sum.data(), &size);
    }
    for (std::size_t a = 0; a < width_; ++a) {
      for (std::size_t b = 0; b < width_; ++b)
        at.hessian[k * width_ + a][l * width_ + b] += (l == k ? 1 : -1) * sum[std::max(a, b) * width_ + std::min(a, b)];
    }
  }

  /// Moves to a better point if it finds one, keeping each coefficient's sign and bounds. Returns the objective.
  Wide step(List& u) const {
    Derivatives at{List(u.size()), std::vector<List>(u.size(), List(u.size()))};
    const Wide value = evaluate(u, &at);
    for (std::size_t k = 0; is_large() && k < outputs_; ++k) {
      for (std::size_t l = 0; l <= k; ++l) add_block(k, l, at);
    }
    std::vector<std::size_t> free;
    std::vector<std::pair<Wide, Wide>> ranges;
    for (std::size_t p = 0; p < u.size(); ++p) {
      const Term& term = terms_[p % width_];
      if (term.is_held || (u[p] == 0 && std::abs(at.slopes[p]) <= term.lasso)) continue;
      const Wide sign = std::copysign(1.0L, u[p] != 0 ? u[p] : -at.slopes[p]);
      at.slopes[p] += sign * term.lasso;
      const Wide lower = term.lasso > 0 && sign > 0 ? 0 : term.lower;
      const Wide upper = term.lasso > 0 && sign < 0 ? 0 : term.upper;
      if (u[p] == (at.slopes[p] > 0 ? lower : upper)) continue;
      free.push_back(p);
      ranges.emplace_back(lower, upper);
    }
    return search(u, value, at, free, ranges);
  }

  /// Tries damped Newton steps of several lengths in the free parameters.
  Wide search(List& u, Wide value, const Derivatives& at, const std::vector<std::size_t>& free,
              const std::vector<std::pair<Wide, Wide>>& ranges) const {
    for (const Wide damping : {is_large() ? 1e-13L : 1e-16L, 1e-9L, 1e-3L, 10.0L}) {
      const List direction = is_large() ? solve<double>(at, free, damping) : solve<Wide>(at, free, damping);
      for (const Wide length : {1.0L, 0.2L, 0.01L}) {
        List next = u;
        for (std::size_t f = 0; f < free.size(); ++f)
          next[free[f]] = std::clamp(u[free[f]] - length * direction[f], ranges[f].first, ranges[f].second);
        const Wide lower = evaluate(next, nullptr);
        if (std::abs(lower - value) < 1e-12L * value) return value;
        if (!(lower < value)) continue;
        u = next;
        return lower;
      }
    }
    return value;
  }

  /// (H + damping·diag H)⁻¹·slopes over the free parameters, by Cholesky.
  template <std::floating_point Real>
  static List solve(const Derivatives& at, const std::vector<std::size_t>& free, Wide damping) {
    const std::size_t size = free.size();
    std::vector<std::vector<Real>> root(size, std::vector<Real>(size));
    List x(size);
    for (std::size_t a = 0; a < size; ++a) {
      const auto least = static_cast<Real>(damping * at.hessian[free[a]][free[a]] + 1e-300L);
      x[a] = at.slopes[free[a]];
      for (std::size_t b = 0; b <= a; ++b) {
        const Real sum = static_cast<Real>(at.hessian[free[a]][free[b]]) -
                         std::transform_reduce(root[a].data(), &root[a][b], root[b].data(), Real{0});
        root[a][b] = b < a ? sum / root[b][b] : std::sqrt(std::max(sum, Real{0}) + least);
        x[a] = b < a ? x[a] - root[a][b] * x[b] : x[a] / root[a][a];
      }
    }
    for (std::size_t a = size; a-- > 0;) {
      for (std::size_t b = a + 1; b < size; ++b) x[a] -= root[b][a] * x[b];
      x[a] /= root[a][a];
    }
    return x;
  }

  const Labels& labels_;
  xl::Values offsets_;
  std::size_t outputs_;
  /// The columns, then the intercept.
  std::size_t width_;
  List shares_;
  List z_;
  std::vector<double> narrow_z_;
  std::vector<Term> terms_;
  List u_;
};

}  // namespace test
