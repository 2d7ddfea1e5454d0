#pragma once

#include <algorithm>
#include <cstddef>

#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// The second derivatives of each row's loss at a point. The family gives them as the weights of a graph's edges, so
/// every Hessian is a sum of weighted Gram matrices, one for each edge.
class Curvature {
 public:
  explicit Curvature(Conditioned& objective) : objective_(objective) {}

  void move_to(const Point& point) {
    const Observations& observations = objective_.observations();
    const std::size_t outputs = objective_.outputs();
    probabilities_.reuse(objective_.family().classes(), objective_.own_rows());
    const RowTable* scores = &point.scores;
    if (!observations.offsets.empty()) {
      offset_scores_.reuse(outputs, objective_.own_rows());
      for (std::size_t k = 0; k < outputs; ++k) {
        add_scaled(objective_.execution().simd, point.scores[k], 1, observations.offsets[k], objective_.own_rows(),
                   offset_scores_[k]);
      }
      scores = &offset_scores_;
    }
    run_shares(objective_.own_rows(), parts_for(objective_.execution(), 16 * objective_.own_rows() * outputs),
               [&](std::size_t /*part*/, Range rows) {
                 objective_.family().probabilities(scores->from(rows.begin), rows.size(), Logarithm::no,
                                                   probabilities_.from(rows.begin));
               });
  }

  [[nodiscard]] Conditioned& objective() const { return objective_; }
  [[nodiscard]] const double* of_class(std::size_t k) const { return probabilities_[k]; }

  /// The probability of the class that an output scores.
  [[nodiscard]] const double* probabilities(std::size_t output) const {
    return probabilities_[objective_.family().classes() - objective_.outputs() + output];
  }

  /// Writes each row's share of the edge, s·h/S, up to a whole line. `rows` begins on a line.
  void weigh(Edge edge, Range rows, double* out) const {
    objective_.family().weigh(edge, fitted(rows.begin, rows.size()), 1 / objective_.total_weight(), out);
  }

  /// The diagonal of the loss's Hessian, Σ s·h·x²/S, in one pass.
  void diagonal(Vector& out) const {
    const auto fill = [&](const Block& block, double& /*total*/) {
      for (std::size_t k = 0; k < objective_.outputs(); ++k)
        weigh({k}, {block.first, block.first + block.count}, block.values[k]);
    };
    objective_.sweep(objective_.outputs(), nullptr, fill, &out, true);
  }

  /// Within a pass with some step as its coefficients: turns a block's products into that step's changes of residuals.
  void times_scores(const Block& block, const double* intercepts) const {
    complete_scores(objective_.execution().simd, block, objective_.outputs(), intercepts, nullptr, {});
    objective_.family().times_curvature(fitted(block.first, block.count), block.values);
    for (std::size_t k = 0; k < objective_.outputs(); ++k)
      std::fill(block.values[k] + block.count, block.values[k] + round_up(block.count), 0.0);
  }

  /// Family::divergence, for a block of changes of residuals.
  [[nodiscard]] double divergence(const Block& block) const {
    return objective_.family().divergence(fitted(block.first, block.count), block.values);
  }

  /// out = Hessian·v, in one pass.
  void times(const Vector& v, Vector& out) const {
    const auto visit = [&](const Block& block, double& /*total*/) {
      times_scores(block, v.end() - objective_.outputs());
    };
    objective_.sweep(objective_.outputs(), v.data(), visit, &out);
    objective_.apply_penalty(v, &out, 1 / objective_.total_weight());
  }

 private:
  [[nodiscard]] FittedRows fitted(std::size_t first, std::size_t count) const {
    return {count, objective_.observations().targets(first), probabilities_.from(first)};
  }

  Conditioned& objective_;
  RowTable probabilities_;
  RowTable offset_scores_;
};

}  // namespace xlogistic::detail
