#pragma once

#include <cstddef>
#include <utility>

#include "xlogistic/stats/analysis.hpp"

namespace xlogistic {

/// The most coefficients and intercepts that a summary with no penalty takes.
inline constexpr std::size_t most_summary_parameters = detail::largest_matrix;

namespace detail {

inline void require_same(const SummaryOptions& options, const ModelOptions& model, const Team& team) {
  constexpr const char* covariances[] = {"classical", "hc0", "hc1", "clustered"};
  Settings settings;
  settings.text("the covariance", covariances[static_cast<std::size_t>(options.covariance)]);
  settings.text("the base class", options.base_class ? std::to_string(*options.base_class) : "the smallest");
  settings.number("level", options.level).flag("firth", options.firth).flag("profile", options.profile);
  settings.flag("marginal_effects", options.marginal_effects).flag("diagnostics", options.diagnostics);
  settings.model(model).require_same(team);
}

inline void check(const SummaryOptions& options, const Matrix& matrix, const ClassIndex& classes,
                  const FitOptions& fit) {
  together(fit.team, [&] {
    if (!options.names.empty() && options.names.size() != matrix.columns())
      fail("X has ", matrix.columns(), " columns but there are ", options.names.size(), " names");
  });
  if (is_nan(options.level) || options.level <= 0 || options.level >= 1)
    fail("level must be between 0 and 1, such as 0.95, but is ", options.level);
  if (options.base_class && classes.find(*options.base_class) < 0)
    fail("the base class ", *options.base_class, " is not a label in y");
  if (options.firth && classes.size() != 2) fail("Firth's fit takes two classes, but y has ", classes.size());
  const bool is_clustered = Ranks(fit.team).any(!options.clusters.empty());
  if (options.covariance == Covariance::clustered && !is_clustered)
    fail("a clustered covariance needs `clusters`, an id for each row");
  if (is_clustered && (options.covariance == Covariance::hc0 || options.covariance == Covariance::hc1))
    fail("give `clusters` or an HC covariance, not both");
  if ((is_clustered || options.covariance != Covariance::classical) && (options.profile || options.firth)) {
    fail("profile intervals and Firth's fit rest on the likelihood, so they need the classical covariance");
  }
  if ((fit.class_weights.balanced || !fit.class_weights.by_label.empty()) && !is_clustered) {
    fail(
        "class weights are not counts of rows, so only clustered errors hold for them; give each row its own id in "
        "`clusters`");
  }
}

template <Features X, Numbers Y, Real Scalar>
Summary summarize(const LogisticRegression<Scalar>& model, const X& x, const Y& y, const SummaryOptions& options,
                  FitOptions fit) {
  if (fit.team != nullptr) require_same(options, model.options(), *fit.team);
  auto [matrix, responses] = read_input(x, y, fit);
  check(options, *matrix, responses.classes, fit);
  if (fit.class_weights.balanced) balance_classes(responses.observations);
  fit.warm_start = true;
  Vector start = model.starting_values(*matrix, responses.classes, fit);
  return Analysis(*matrix, responses, model.options(), options).run(std::move(start), fit);
}

}  // namespace detail

/// Fits with an intercept and no penalty, and describes the fit. Weights count rows.
template <Features X, Numbers Y>
Summary summarize(const X& x, const Y& y, const SummaryOptions& options = {}, const FitOptions& fit = {}) {
  return detail::summarize(LogisticRegression<double>(), x, y, options, fit);
}

/// The same with a model's options. If the model is fitted, that fit is finished on these data, so the figures are
/// those of the optimum whichever solver ran before. The model itself is left as it is.
template <Real Scalar, Features X, Numbers Y>
Summary summarize(const LogisticRegression<Scalar>& model, const X& x, const Y& y, const SummaryOptions& options = {},
                  const FitOptions& fit = {}) {
  return detail::summarize(model, x, y, options, fit);
}

}  // namespace xlogistic
