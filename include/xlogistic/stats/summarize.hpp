#pragma once

#include <cstddef>
#include <utility>

#include "xlogistic/stats/likelihood_ratio.hpp"
#include "xlogistic/stats/summary.hpp"

namespace xlogistic {

/// The most coefficients and intercepts that a summary with no penalty takes.
inline constexpr std::size_t most_summary_parameters = detail::largest_matrix;

namespace detail {

void require_same(const SummaryOptions& options, const ModelOptions& model, const Team& team);

/// Only a matrix that was read from a file can tell.
template <Features X>
bool has_imputed_cells(const X& x) {
  if constexpr (requires { x.imputed_cells(); }) {
    return x.imputed_cells() > 0;
  } else {
    return false;
  }
}

/// `start` gives the starting values, once the input has been checked.
Summary analyse(const Matrix& matrix, Responses& responses, const ModelOptions& model, const SummaryOptions& options,
                const FitOptions& fit, bool is_imputed, Borrowed<Vector> start);

template <Features X, Numbers Y, Real Scalar>
Summary summarize(const LogisticRegression<Scalar>& model, const X& x, const Y& y, const SummaryOptions& options,
                  FitOptions fit) {
  if (fit.team != nullptr) require_same(options, model.options(), *fit.team);
  FitInput input = read_input(x, y, fit);
  fit.warm_start = true;
  return analyse(*input.matrix, input.responses, model.options(), options, fit, options.imputed || has_imputed_cells(x),
                 [&] { return model.starting_values(*input.matrix, input.responses.classes, fit); });
}

}  // namespace detail

/// Fits with an intercept and no penalty, and describes the fit.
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

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/stats/summarize.ipp"
#endif
