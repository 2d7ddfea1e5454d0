#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "xlogistic/core/rows.hpp"
#include "xlogistic/core/simd.hpp"

namespace xlogistic::detail {

/// The class of each row, from 0, and its weight. Past the last row, up to a whole line, the class is -1.
struct Targets {
  const std::int32_t* classes;
  /// Null when all are 1.
  const double* weights;

  [[nodiscard]] double weight(std::size_t i) const { return weights != nullptr ? weights[i] : 1; }

  template <std::size_t W>
  [[nodiscard]] XLOGISTIC_KERNEL Pack<W> weights_at(std::size_t i, const Pack<W>& label) const {
    return weights != nullptr ? Pack<W>::load(weights + i) : if_less(label, Pack<W>{}, Pack<W>{}, Pack<W>::all(1));
  }
};

/// The scores of the classes in `label`, for the rows from i.
template <std::size_t W>
XLOGISTIC_KERNEL Pack<W> own_scores(Rows<const double> scores, std::size_t classes, std::size_t i,
                                    const Pack<W>& label) {
  Pack<W> own{};
  Pack<W> index{};
  for (std::size_t k = 0; k < classes; ++k, index = index + 1)
    own = if_equal(label, index, Pack<W>::load(scores[k] + i), own);
  return own;
}

enum class WantLoss : bool { no, yes };
enum class Logarithm : bool { no, yes };

/// The second derivatives of a row's loss form the Laplacian of a weighted graph on the outputs. An edge joins an
/// output to another or, with no other, to all the rest.
struct Edge {
  std::size_t output;
  std::optional<std::size_t> other{};
};

/// Some rows at a point: their targets, and their probabilities[class][row].
struct FittedRows {
  std::size_t count;
  Targets targets;
  Rows<const double> probabilities;
};

/// From scores to loss, residual, probability and curvature. Scores are scores[output][row], padded to whole lines.
class Family {
 public:
  Family(std::size_t classes, std::size_t outputs, Simd simd) : classes_(classes), outputs_(outputs), simd_(simd) {}
  Family(const Family&) = delete;
  Family& operator=(const Family&) = delete;
  virtual ~Family() = default;

  [[nodiscard]] std::size_t classes() const { return classes_; }
  [[nodiscard]] std::size_t outputs() const { return outputs_; }

  /// Replaces the scores by the residuals weight·(p - y). Returns Σ weight·log-loss, if wanted.
  virtual double residuals(Rows<double> scores, std::size_t count, Targets targets, WantLoss want) const = 0;

  /// Writes out[class][row], which may not overlap the scores.
  virtual void probabilities(Rows<const double> scores, std::size_t count, Logarithm logarithm,
                             Rows<double> out) const = 0;

  /// Writes the scores at which each class gets its share of `class_totals`.
  virtual void base_scores(std::span<const double> class_totals, double* out) const = 0;

  /// The edges whose weighted Gram matrices sum to the Hessian.
  [[nodiscard]] virtual std::vector<Edge> edges() const = 0;

  /// Writes scale·weight·curvature along an edge for each row, up to a whole line.
  virtual void weigh(Edge edge, const FittedRows& rows, double scale, double* out) const = 0;

  /// Replaces changes of the scores by the changes that they make to the residuals, to first order.
  virtual void times_curvature(const FittedRows& rows, Rows<double> changes) const = 0;

  /// At least Σ weight·KL(q‖p), where q are the probabilities whose residuals are lower by `changes`.
  [[nodiscard]] virtual double divergence(const FittedRows& rows, Rows<const double> changes) const = 0;

 protected:
  [[nodiscard]] Simd simd() const { return simd_; }

  /// out = scale·weight·first·second, where a null `second` stands for 1 - first.
  void weigh_product(const double* first, const double* second, const FittedRows& rows, double scale,
                     double* out) const {
    dispatch(simd_, [=, count = rows.count, targets = rows.targets]<std::size_t W>() XLOGISTIC_INLINED {
      using P = Pack<W>;
      for (std::size_t i = 0; i < count; i += W) {
        const P p = P::load(first + i);
        const P rest = second != nullptr ? P::load(second + i) : P::all(1) - p;
        (targets.weights_at(i, P::load(targets.classes + i)) * scale * p * rest).store(out + i);
      }
    });
  }

  /// One class's part of the divergence, when its weighted probability `mass` loses the share t = loss/mass. That part
  /// is mass·((1 - t)·ln(1 - t) + t) ≤ mass·t²·(1 + max(t, 0))/2. If t > 1, then q is no probability and bounds
  /// nothing.
  static double divergence_of(double mass, double loss) {
    constexpr double endless = 1e100;
    if (loss == 0) return 0;
    if (loss > mass || -loss > endless * mass) return endless * (1 + mass);
    return loss * (loss / mass) * (1 + std::max(loss / mass, 0.0)) / 2;
  }

 private:
  std::size_t classes_;
  std::size_t outputs_;
  Simd simd_;
};

}  // namespace xlogistic::detail
