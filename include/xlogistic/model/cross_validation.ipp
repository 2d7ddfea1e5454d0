#pragma once

#include "xlogistic/model/cross_validation.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE Folds choose_folds(const Responses& responses, const CrossValidationOptions& options) {
  if (!options.fold_of_row.empty() && !options.groups.empty()) fail("give fold_of_row or groups, not both");
  if (options.fold_of_row.empty() && options.folds < 2) fail("folds must be at least 2, but is ", options.folds);
  Folds folds = !options.fold_of_row.empty() ? given_folds(options.fold_of_row, responses.observations.rows)
                : !options.groups.empty()
                    ? grouped_folds(responses.observations, options.groups, options.folds, options.seed)
                    : stratified_folds(responses, options.folds, options.seed);
  require_all_classes(folds, responses, options.metric == Metric::auc);
  return folds;
}

XLOGISTIC_ENGINE std::vector<FoldFit> fit_folds(Matrix& matrix, const Responses& responses, const Folds& folds,
                                                const PathOptions& path, bool balanced, Metric metric) {
  const std::size_t threads = matrix.execution().threads;
  const std::size_t parts = threads <= 2 * folds.count ? std::min(threads, folds.count) : 1;
  if (parts > 1) matrix.set_threads(1);
  std::vector<FoldFit> fits(folds.count);
  run_parts(parts, [&](std::size_t part) {
    for (std::size_t fold = part; fold < folds.count; fold += parts)
      fits[fold] = FoldFit(matrix, responses, folds, fold, path, balanced, metric);
  });
  matrix.set_threads(threads);
  return fits;
}

}  // namespace xlogistic::detail
