#pragma once

#include "xlogistic/model/fold_fit.hpp"

namespace xlogistic::detail {

inline double held_out_score(Metric metric, const Family& family, Indices rows, const Observations& held_out,
                             const RowTable& all_scores) {
  const std::size_t count = rows.size();
  RowTable scores(family.outputs(), count);
  for (std::size_t k = 0; k < family.outputs(); ++k) {
    for (std::size_t r = 0; r < count; ++r)
      scores[k][r] = all_scores[k][rows[r]] + (held_out.offsets.empty() ? 0 : held_out.offsets[k][r]);
  }
  if (metric == Metric::log_loss)
    return family.residuals(scores.from(0), count, held_out.targets(0), WantLoss::yes) / held_out.total;
  const std::size_t width = family.classes();
  RowTable probabilities(width, count);
  // Logarithms keep the order of rows whose probabilities round to 1.
  family.probabilities(scores.from(0), count, metric == Metric::auc ? Logarithm::yes : Logarithm::no,
                       probabilities.from(0));
  Predictions p{width, Vector(count * width), Array<std::size_t>(count), held_out.weights};
  write_rows({0, count, probabilities.from(0)}, width, p.values.data());
  for (std::size_t r = 0; r < count; ++r) p.classes[r] = held_out.class_of(r);
  if (metric == Metric::auc) return roc_auc(p);
  if (metric == Metric::brier) return brier_score(p);
  return weighted_mean(count, p.weights, [&](std::size_t r) {
    return best_class(scores.from(0), family.outputs(), r, 0) == p.classes[r] ? 1.0 : 0.0;
  });
}

XLOGISTIC_ENGINE FoldFit::FoldFit(const Matrix& matrix, const Responses& all, const Fold& fold,
                                  const PathOptions& options, bool balanced, Metric metric)
    : scores_(options.strengths.size()) {
  Responses training = all;
  if (training.observations.weights.empty()) training.observations.weights = Vector(matrix.rows(), 1);
  Observations held_out = all.observations.select(fold.rows);
  for (std::size_t r = 0; r < fold.rows.size(); ++r) {
    training.observations.weights[fold.rows[r]] *= 1 - fold.shares[r];
    if (!held_out.weights.empty()) held_out.weights[r] *= fold.shares[r];
  }
  training.observations.add_up();
  if (balanced) {
    held_out.weights = balanced_weights(held_out, training.observations);
    balance_classes(training.observations);
  }
  held_out.add_up();
  const bool has_score = metric != Metric::auc || std::ranges::count(held_out.class_totals, 0.0) == 0;
  weight_ = has_score ? held_out.total : 0;
  const auto family = all.observations.family.make(matrix.execution().simd);
  path_ = follow_path(matrix, training, options,
                      [&](std::size_t number, const FitReport& /*report*/, const RowTable& scores) {
                        if (has_score) scores_[number] = held_out_score(metric, *family, fold.rows, held_out, scores);
                        return true;
                      });
}

}  // namespace xlogistic::detail
