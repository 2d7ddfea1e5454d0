#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// The second derivatives of each row's loss at a point. With K outputs they form the Laplacian of a graph on the
/// classes whose edge (k, l) weighs pₖ·pₗ, so every Hessian is a sum of weighted Gram matrices, one for each edge.
class Curvature {
 public:
  /// An output against another, or against all the rest.
  struct Edge {
    std::size_t output;
    std::optional<std::size_t> other{};
  };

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
    return probabilities_[objective_.outputs() == 1 ? 1 : output];
  }

  /// Writes each row's share of the edge, s·p·p/S, up to a whole line. `rows` begins on a line.
  void weigh(Edge edge, Range rows, double* out) const {
    const double* first = probabilities(edge.output) + rows.begin;
    const double* second = edge.other                  ? probabilities(*edge.other)
                           : objective_.outputs() == 1 ? probabilities_[0]
                                                       : nullptr;
    if (second != nullptr) second += rows.begin;
    const Targets targets = objective_.observations().targets(rows.begin);
    const double scale = 1 / objective_.total_weight();
    XLOGISTIC_AT_WIDTH(objective_.execution().simd, weigh_at<W>(first, second, targets, scale, rows.size(), out));
  }

  /// Σ h·x² for each parameter, or Σ h·x, without the penalty.
  void column_sums(Vector& out, bool squared) const {
    const auto fill = [&](const Block& block, double& /*total*/) {
      for (std::size_t k = 0; k < objective_.outputs(); ++k)
        weigh({k}, {block.first, block.first + block.count}, block.values[k]);
    };
    objective_.sweep(objective_.outputs(), nullptr, fill, &out, squared);
  }

  /// out = Hessian·v, in one pass.
  void times(const Vector& v, Vector& out) const {
    const std::size_t outputs = objective_.outputs();
    const double* intercepts = &v[objective_.columns() * outputs];
    const auto bend = [&](const Block& block, double& /*total*/) {
      for (std::size_t r = 0, i = block.first; r < block.count; ++r, ++i) {
        double mean = 0;
        for (std::size_t k = 0; k < outputs; ++k) mean += probabilities(k)[i] * (block.values[k][r] += intercepts[k]);
        for (std::size_t k = 0; k < outputs; ++k) {
          const double centred = outputs == 1 ? probabilities_[0][i] * block.values[0][r] : block.values[k][r] - mean;
          block.values[k][r] = objective_.observations().weight(i) * probabilities(k)[i] * centred;
        }
      }
      for (std::size_t k = 0; k < outputs; ++k)
        std::fill(block.values[k] + block.count, block.values[k] + round_up(block.count), 0.0);
    };
    objective_.sweep(outputs, v.data(), bend, &out);
    objective_.apply_penalty(v, &out, 1 / objective_.total_weight());
  }

 private:
  template <std::size_t W>
  XLOGISTIC_KERNEL static void weigh_at(const double* first, const double* second, Targets targets, double scale,
                                        std::size_t count, double* out) {
    using P = Pack<W>;
    for (std::size_t i = 0; i < count; i += W) {
      const P p = P::load(first + i);
      const P rest = second != nullptr ? P::load(second + i) : P::all(1) - p;
      (targets.weights_at(i, P::load(targets.classes + i)) * scale * p * rest).store(out + i);
    }
  }

  Conditioned& objective_;
  RowTable probabilities_;
  RowTable offset_scores_;
};

}  // namespace xlogistic::detail
