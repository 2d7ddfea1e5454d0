#pragma once

// The objective and its optimality conditions by plain loops in long double, sharing no code with the library.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "support/data.hpp"

namespace test {

/// Labels must be 0, 1, ….
class Oracle {
 public:
  using Wide = long double;

  Oracle(const Data& data, const Model& model, const xl::FitOptions& fit = {})
      : options_(model.options()),
        w_(model.coefficients()),
        outputs_(w_.shape()[0]),
        columns_(data.columns()),
        means_(columns_),
        deviations_(columns_),
        slopes_(outputs_ * (columns_ + 1)) {
    std::vector<Wide> shares(data.rows());
    Wide total = 0;
    for (std::size_t i = 0; i < data.rows(); ++i) total += shares[i] = fit.weights.empty() ? 1 : fit.weights[i];
    for (Wide& share : shares) share /= total;
    for (std::size_t j = 0; j < columns_; ++j) {
      for (std::size_t i = 0; i < data.rows(); ++i) means_[j] += shares[i] * (data.x(i, j) - Wide{data.x(0, j)});
      means_[j] += data.x(0, j);
      for (std::size_t i = 0; i < data.rows(); ++i) deviations_[j] += shares[i] * std::pow(data.x(i, j) - means_[j], 2);
      deviations_[j] = std::sqrt(deviations_[j]);
    }
    for (std::size_t i = 0; i < data.rows(); ++i) add_row(data, model, fit, i, shares[i]);
  }

  [[nodiscard]] double objective() const {
    Wide value = loss_;
    for (std::size_t k = 0; k < outputs_; ++k) {
      for (std::size_t j = 0; j < columns_; ++j)
        value += ridge(j) / 2 * w_(k, j) * w_(k, j) + lasso(j) * std::abs(w_(k, j));
    }
    return static_cast<double>(value);
  }

  /// The largest breach of the optimality conditions, as a slope for each standard deviation of a column.
  [[nodiscard]] double violation() const {
    Wide largest = 0;
    for (std::size_t k = 0; k < outputs_; ++k) {
      if (options_.intercept) largest = std::max(largest, std::abs(slopes_[k * (columns_ + 1) + columns_]));
      for (std::size_t j = 0; j < columns_; ++j) {
        const double w = w_(k, j);
        const Wide slope = slopes_[k * (columns_ + 1) + j] + ridge(j) * w;
        const Wide gain_up = w < bound(options_.upper_bounds, j, 1e300) ? -slope - (w >= 0 ? 1 : -1) * lasso(j) : 0;
        const Wide gain_down = w > bound(options_.lower_bounds, j, -1e300) ? slope - (w <= 0 ? 1 : -1) * lasso(j) : 0;
        const Wide spread = options_.intercept ? deviations_[j] : std::hypot(deviations_[j], means_[j]);
        const Wide unit = std::hypot(spread, std::sqrt(ridge(j)));
        largest = std::max(largest, std::max(gain_up, gain_down) / (unit > 0 ? unit : 1));
      }
    }
    return static_cast<double>(largest);
  }

 private:
  static double bound(const xl::Values& bounds, std::size_t j, double none) {
    return bounds.empty() ? none : bounds[bounds.size() == 1 ? 0 : j];
  }
  [[nodiscard]] Wide factor(std::size_t j) const {
    return options_.penalty_factors.empty() ? 1 : options_.penalty_factors[j];
  }
  [[nodiscard]] Wide unit(std::size_t j) const { return options_.standardize ? deviations_[j] : 1; }
  [[nodiscard]] Wide ridge(std::size_t j) const { return options_.l2 * factor(j) * unit(j) * unit(j); }
  [[nodiscard]] Wide lasso(std::size_t j) const { return options_.l1 * factor(j) * unit(j); }

  void add_row(const Data& data, const Model& model, const xl::FitOptions& fit, std::size_t i, Wide share) {
    const std::size_t first = outputs_ == 1 ? 1 : 0;  // of two classes, the first has score 0
    std::vector<Wide> scores(first + outputs_);
    for (std::size_t k = 0; k < outputs_; ++k) {
      scores[first + k] = Wide{model.intercepts()(k)} + (fit.offsets.empty() ? 0 : fit.offsets[i * outputs_ + k]);
      for (std::size_t j = 0; j < columns_; ++j) scores[first + k] += Wide{w_(k, j)} * data.x(i, j);
    }
    const Wide highest = *std::max_element(scores.begin(), scores.end());
    Wide sum = 0;
    for (const Wide score : scores) sum += std::exp(score - highest);
    const auto label = static_cast<std::size_t>(data.y(i));
    loss_ += share * (highest - scores[label] + std::log(sum));
    for (std::size_t k = 0; k < outputs_; ++k) {
      const Wide residual = share * (std::exp(scores[first + k] - highest) / sum - (label == first + k ? 1 : 0));
      for (std::size_t j = 0; j < columns_; ++j) {
        slopes_[k * (columns_ + 1) + j] += residual * (data.x(i, j) - (options_.intercept ? means_[j] : 0));
      }
      slopes_[k * (columns_ + 1) + columns_] += residual;
    }
  }

  xl::ModelOptions options_;
  Table w_;
  std::size_t outputs_;
  std::size_t columns_;
  std::vector<Wide> means_;
  std::vector<Wide> deviations_;
  std::vector<Wide> slopes_;
  Wide loss_ = 0;
};

/// The optimal objective, from a tight fit that the oracle has confirmed.
inline double optimum(const Data& data, const xl::ModelOptions& options, const xl::FitOptions& fit = {}) {
  Model model(options);
  if (options.l1 > 0 || !options.lower_bounds.empty() || !options.upper_bounds.empty()) {
    model.fit(data.x, data.y, xl::ProximalNewton{.tolerance = 1e-15}, fit);
  } else {
    model.fit(data.x, data.y, xl::Newton{.tolerance = 1e-14}, fit);
  }
  const Oracle oracle(data, model, fit);
  CHECK(oracle.violation() < 1e-7);
  return oracle.objective();
}

/// How far above the optimum a fitted model is, relatively.
inline double gap(const Data& data, const Model& model, const xl::FitOptions& fit = {}) {
  return Oracle(data, model, fit).objective() / optimum(data, model.options(), fit) - 1;
}

}  // namespace test
