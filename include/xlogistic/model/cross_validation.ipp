#pragma once

#include "xlogistic/core/printable.hpp"
#include "xlogistic/matrix/footprint.hpp"
#include "xlogistic/model/cross_validation.hpp"
#include "xlogistic/model/folds.hpp"

namespace xlogistic::detail {

/// A row that is shared out counts by its share.
inline std::vector<double> rows_held_by_class(const Fold& fold, const Observations& observations) {
  std::vector<double> held(observations.class_totals.size());
  for (std::size_t r = 0; r < fold.rows.size(); ++r) {
    if (observations.weight(fold.rows[r]) > 0) held[observations.class_of(fold.rows[r])] += fold.shares[r];
  }
  return held;
}

/// Every training part must have every class. The AUC also needs folds that have them all.
inline void require_usable_folds(const Folds& folds, const Responses& responses,
                                 const CrossValidationOptions& options) {
  const Observations& observations = responses.observations;
  const std::size_t classes = responses.classes.size();
  std::vector<std::size_t> in_all(classes);
  for (std::size_t i = 0; i < observations.rows; ++i)
    in_all[observations.class_of(i)] += observations.weight(i) > 0 ? 1U : 0U;
  std::size_t complete_folds = 0;
  for (std::size_t fold = 0; fold < folds.size(); ++fold) {
    const std::vector<double> held = rows_held_by_class(folds[fold], observations);
    for (std::size_t k = 0; k < classes; ++k) {
      if (held[k] < static_cast<double>(in_all[k])) continue;
      const std::int64_t label = responses.classes.labels()[k];
      const std::string name = options.class_name ? printable(options.class_name(label)) : std::to_string(label);
      if (in_all[k] == 1 && options.fold_of_row.empty()) {
        fail("class ", name, " has 1 row, too few for ", folds.size(),
             " folds or any other number, since one training part would have none; merge rare classes");
      }
      fail("all rows of class ", name, " are in fold ", fold, ", so its training part would have none");
    }
    const auto absent = static_cast<std::size_t>(std::ranges::count(held, 0.0));
    if (absent == classes) fail("fold ", fold, " has no row with positive weight");
    complete_folds += absent == 0 ? 1 : 0;
  }
  if (options.metric == Metric::auc && complete_folds < 2) {
    fail("only a fold with rows of every class has an AUC, and ", complete_folds, " of the ", folds.size(),
         " folds have them; use fewer folds or another metric");
  }
}

inline Folds draw_folds(const Observations& observations, const CrossValidationOptions& options,
                        const Weighting& weighting, const Values& weights) {
  if (!options.fold_of_row.empty() && !options.groups.empty()) fail("give fold_of_row or groups, not both");
  if (!options.fold_of_row.empty()) return given_folds(options.fold_of_row, observations.rows);
  if (options.folds < 2) fail("folds must be at least 2, but is ", options.folds);
  if (!options.groups.empty()) return grouped_folds(observations, options.groups, options.folds, options.seed);
  if (!weighting.is_sampling() && std::ranges::any_of(weights, [](double count) { return count > 1; }))
    return folds_of_counts(observations, weights, options.folds, options.seed);
  return stratified_folds(observations, options.folds, options.seed);
}

XLOGISTIC_ENGINE Folds choose_folds(const Responses& responses, const CrossValidationOptions& options,
                                    const Weighting& weighting, const Values& weights) {
  Folds folds = draw_folds(responses.observations, options, weighting, weights);
  require_usable_folds(folds, responses, options);
  return folds;
}

XLOGISTIC_ENGINE std::vector<FoldFit> fit_folds(Matrix& matrix, const Responses& responses, const Folds& folds,
                                                const PathOptions& path, bool balanced, Metric metric) {
  const std::size_t threads = matrix.execution().threads;
  const std::size_t abreast = Footprint(matrix, responses.observations.outputs()).fit_parts(folds.size());
  const std::size_t parts = threads <= 2 * abreast ? std::min(threads, abreast) : 1;
  if (parts > 1) matrix.set_threads(1);
  std::vector<FoldFit> fits(folds.size());
  run_parts(parts, [&](std::size_t part) {
    for (std::size_t fold = part; fold < folds.size(); fold += parts)
      fits[fold] = FoldFit(matrix, responses, folds[fold], path, balanced, metric);
  });
  matrix.set_threads(threads);
  return fits;
}

}  // namespace xlogistic::detail
