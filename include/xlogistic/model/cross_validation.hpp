#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "xlogistic/core/ids.hpp"
#include "xlogistic/model/fold_fit.hpp"
#include "xlogistic/model/weighting.hpp"

namespace xlogistic {

struct CrossValidationOptions {
  /// Stratified by class.
  std::size_t folds = 10;
  std::uint64_t seed = 0;
  Metric metric = Metric::log_loss;
  /// The user's own folds: an id for each row. `folds` and `seed` are then unused.
  Ids fold_of_row{};
  /// An id for each row; rows that share one stay in one fold.
  Ids groups{};
  /// Counts are shared out among the folds, unless `fold_of_row` or `groups` is given. A row with a sampling weight is
  /// one observation, and stays whole.
  WeightKind weight_kind = WeightKind::automatic;
  /// What messages call a class. By default its label.
  std::function<std::string(std::int64_t)> class_name{};
};

template <Real Scalar = double>
struct CrossValidation {
  /// Fitted on all rows.
  Path<Scalar> path;
  /// For each of path.strengths(): the metric's mean over the folds, weighted by their size, and its standard error.
  std::vector<double> scores{};
  std::vector<double> standard_errors{};
  /// Numbers of strengths: the best, and the largest whose score is within one standard error of the best's.
  std::size_t best = 0;
  std::size_t one_standard_error = 0;
  /// path.model(best)
  LogisticRegression<Scalar> model{};
  /// rows × classes: each row's probabilities at the best strength, from the fit that did not see it. A row whose count
  /// is shared out gets the mean over its observations.
  xt::xtensor<Scalar, 2> out_of_fold{};
  /// For a row whose count is shared out, the fold that holds most of it.
  std::vector<std::size_t> fold_of_row{};
  /// Whether every fit of every fold did.
  bool converged = true;
  std::size_t folds = 0;
  Weighting weighting{};

  [[nodiscard]] double best_strength() const { return path.strengths()[best]; }
  [[nodiscard]] double one_standard_error_strength() const { return path.strengths()[one_standard_error]; }
};

namespace detail {

Folds choose_folds(const Responses& responses, const CrossValidationOptions& options, const Weighting& weighting,
                   const Values& weights);

/// Whole folds side by side waste less than threads that share each pass, as long as there are folds to go round.
std::vector<FoldFit> fit_folds(Matrix& matrix, const Responses& responses, const Folds& folds, const PathOptions& path,
                               bool balanced, Metric metric);

template <Real Scalar>
void summarise(const std::vector<FoldFit>& fits, Metric metric, CrossValidation<Scalar>& result) {
  const std::vector<double>& strengths = result.path.strengths();
  Vector weights(fits.size());
  for (std::size_t fold = 0; fold < fits.size(); ++fold) weights[fold] = fits[fold].weight();
  const auto scored = std::ranges::count_if(weights, [](double weight) { return weight > 0; });
  for (std::size_t s = 0; s < strengths.size(); ++s) {
    const double mean = weighted_mean(fits.size(), weights, [&](std::size_t fold) { return fits[fold].score(s); });
    const double variance =
        weighted_mean(fits.size(), weights, [&](std::size_t fold) { return std::pow(fits[fold].score(s) - mean, 2); });
    result.scores.push_back(mean);
    result.standard_errors.push_back(std::sqrt(variance / static_cast<double>(scored - 1)));
    for (const FoldFit& fit : fits) result.converged = result.converged && fit.path().step(s).report.converged();
  }
  const double sign = metric == Metric::auc || metric == Metric::accuracy ? -1 : 1;
  const auto strongest_within = [&](double limit) {
    return std::ranges::max(all_indices(strengths.size()), {},
                            [&](std::size_t s) { return sign * result.scores[s] <= limit ? strengths[s] : 0; });
  };
  const double lowest = sign * std::ranges::min(result.scores, {}, [&](double score) { return sign * score; });
  result.best = strongest_within(lowest + 1e-12 * std::abs(lowest));
  result.one_standard_error = strongest_within(sign * result.scores[result.best] + result.standard_errors[result.best]);
}

template <Real Scalar>
void predict_out_of_fold(const Matrix& matrix, const Folds& folds, const std::vector<FoldFit>& fits,
                         const Values& offsets, CrossValidation<Scalar>& result) {
  const std::size_t classes = result.model.classes().size();
  result.out_of_fold = xt::xtensor<Scalar, 2>({matrix.rows(), classes}, 0);
  for (std::size_t fold = 0; fold < fits.size(); ++fold) {
    const std::vector<std::size_t>& rows = folds[fold].rows;
    fits[fold].path().fitted(result.best).probabilities(matrix, offsets, Logarithm::no, [&](const Block& block) {
      auto r = static_cast<std::size_t>(std::ranges::lower_bound(rows, block.first) - rows.begin());
      for (; r < rows.size() && rows[r] < block.first + block.count; ++r) {
        for (std::size_t k = 0; k < classes; ++k) {
          Scalar& mean = result.out_of_fold.data()[rows[r] * classes + k];
          // The shares of a row sum to 1 only up to rounding.
          mean =
              static_cast<Scalar>(std::min(mean + folds[fold].shares[r] * block.values[k][rows[r] - block.first], 1.0));
        }
      }
    });
  }
}

}  // namespace detail

/// Chooses a strength of the path by cross-validation. Of `options`, the weights, class weights, offsets and execution
/// apply; the progress callback follows the fit to all rows, which comes first, and cancelling it throws.
template <Real Scalar = double, Features X, Numbers Y>
CrossValidation<Scalar> cross_validate(const X& x, const Y& y, const PathOptions& path = {},
                                       const CrossValidationOptions& validation = {}, const FitOptions& options = {}) {
  detail::refuse_team(options, "cross-validation");
  detail::check(path);
  const auto [matrix, responses] = detail::read_input(x, y, options);
  const Weighting weighting = Weighting::of(matrix->rows(), options, validation.weight_kind);
  const detail::Folds folds = detail::choose_folds(responses, validation, weighting, options.weights);

  CrossValidation<Scalar> result{{path, detail::follow_path(*matrix, responses, path, options)}};
  for (std::size_t s = 0; s < result.path.size(); ++s) {
    if (result.path.report(s).status == Status::cancelled) detail::fail("cross-validation was cancelled");
  }
  PathOptions shared = path;
  shared.strengths = result.path.strengths();
  const auto fits =
      detail::fit_folds(*matrix, responses, folds, shared, options.class_weights.balanced, validation.metric);

  result.converged = result.path.converged();
  result.fold_of_row = detail::main_fold_of_each_row(folds, matrix->rows());
  result.folds = folds.size();
  result.weighting = weighting;
  detail::summarise(fits, validation.metric, result);
  result.model = result.path.model(result.best);
  detail::predict_out_of_fold(*matrix, folds, fits, options.offsets, result);
  return result;
}

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/model/cross_validation.ipp"
#endif
