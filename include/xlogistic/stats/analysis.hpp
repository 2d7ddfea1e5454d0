#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "xlogistic/problem/column_pool.hpp"
#include "xlogistic/solver/driver/fit.hpp"
#include "xlogistic/solver/driver/starting_point.hpp"
#include "xlogistic/stats/diagnostics.hpp"
#include "xlogistic/stats/sandwich.hpp"
#include "xlogistic/stats/sketching.hpp"
#include "xlogistic/stats/term_table.hpp"

namespace xlogistic::detail {

/// What the errors of a summary rest on, as the options and the data of all ranks settle it.
struct Basis {
  Weighting weighting;
  Covariance covariance;
  bool is_imputed;
};

/// From checked input to a Summary: the fit, then whatever can honestly be said of it.
class Analysis {
 public:
  Analysis(const Matrix& matrix, const Responses& responses, const ModelOptions& model, const SummaryOptions& options,
           const Basis& basis)
      : responses_(responses),
        model_(model),
        options_(options),
        conditioning_(
            Objective(matrix, responses.observations, read_penalty(model, matrix.columns()), model.intercept)),
        objective_(conditioning_.objective()),
        summary_{.covariance_kind = basis.covariance,
                 .level = options.level,
                 .firth = options.firth,
                 .base_class = options.base_class.value_or(responses.classes.labels()[0]),
                 .weighting = basis.weighting,
                 .is_imputed = basis.is_imputed,
                 .class_totals = responses.observations.class_totals,
                 .observations = responses.observations.total},
        terms_(conditioning_, responses.classes, options.names, model.intercept, summary_) {
    if (options.firth && is_penalised()) fail("Firth's fit brings its own penalty, so it takes no l1, l2 or bounds");
    if (const std::size_t size = (objective_.movable_columns().size() + 1) * objective_.outputs();
        size > largest_matrix && !is_penalised()) {
      fail("a summary takes at most ", largest_matrix, " parameters, but this model has ", size);
    }
    if (summary_.covariance_kind == Covariance::clustered) {
      clusters_ = {options.clusters, responses.observations};
      summary_.clusters = clusters_.count();
      summary_.degrees_of_freedom = clusters_.count() - 1;
    } else if (summary_.weighting.is_sampling()) {
      summary_.degrees_of_freedom = summary_.weighting.rows - 1;
    }
  }

  /// `parameters` are the starting values, in the user's units.
  Summary run(Vector parameters, const FitOptions& fit) && {
    conditioning_.to_internal(parameters);
    Monitor monitor(summary_.report, common_progress(fit), fit.record_objective);
    summary_.null_log_likelihood = -summary_.observations * null_loss();
    if (options_.firth) {
      parameters = run_firth(monitor);
    } else {
      fit_conditioned({}, objective_, parameters, monitor);
      after_maximum_likelihood(parameters);
    }
    explain_basis();
    if (summary_.is_maximum_likelihood && summary_.covariance_kind == Covariance::classical)
      summary_.sketch = Sketching(conditioning_.unmixed()).run();
    conditioning_.to_user(parameters);
    summary_.model = {model_, Fitted{responses_.classes, objective_.columns(), std::move(parameters)}};
    summary_.report.passes = objective_.passes();
    summary_.report.constant_columns = conditioning_.constant_columns();
    summary_.report.aliased_columns = objective_.aliased_columns();
    if (summary_.covariance_kind != Covariance::classical) summary_.report.suggests_firth = false;
    write_message(summary_.report, options_.names);
    return std::move(summary_);
  }

 private:
  [[nodiscard]] bool is_penalised() const {
    return !std::ranges::all_of(objective_.movable_columns(),
                                [&](std::size_t j) { return objective_.penalty().is_free(j); });
  }

  void explain_basis() {
    const auto add = [&](const char* sentences) {
      summary_.message.append(summary_.message.empty() ? "" : " ").append(sentences);
    };
    if (summary_.is_imputed) {
      add("Single imputation passes guesses off as data, so there are no errors or p-values. For inference use the "
          "complete rows, or multiple imputation.");
    } else if (!summary_.weighting.has_likelihood()) {
      add("These weights give no likelihood, so there is no AIC, BIC or likelihood-ratio test.");
    }
  }

  [[nodiscard]] double null_loss() const {
    if (!responses_.observations.has_offsets) return base_loss(objective_);
    ColumnPool none(objective_, {});
    none.objective().penalty() = Penalty(0, 0, 0);
    return fit_quietly({Method::newton}, none.objective()).objective;
  }

  [[nodiscard]] Vector in_user_units(Vector parameters) const {
    conditioning_.to_user(parameters);
    return parameters;
  }

  Vector run_firth(Monitor& monitor) {
    const Likelihood likelihood(objective_, true);
    Vector start(objective_.size());
    set_base_rates(objective_, start);
    Likelihood::State best = likelihood.at(std::move(start));
    FitReport& report = summary_.report;
    // A gain this small leaves the estimates about nine digits.
    constexpr double negligible_gain = 1e-18;
    monitor.start(best.point.value);
    report.solver = "Firth's fit";
    report.status = likelihood.minimise(best, likelihood.plan_for(negligible_gain, best), {}, monitor);
    report.objective = best.point.value;
    const Likelihood::State plain = Likelihood(objective_, false).at(best.point.parameters);
    summary_.log_likelihood = -summary_.observations * plain.point.value;
    if (!report.converged()) {
      withhold_all(best.point.parameters, "The fit did not converge, so its errors and p-values would mean nothing.");
    } else {
      describe(objective_, plain, true);
      if (!summary_.is_imputed) terms_.set_profiles(likelihood, best);
    }
    return best.point.parameters;
  }

  void after_maximum_likelihood(Vector& parameters) {
    FitReport& report = summary_.report;
    summary_.log_likelihood =
        -summary_.observations * (report.objective - objective_.apply_penalty(parameters, nullptr, 1));
    explain_separation(conditioning_, report);
    if (is_penalised()) {
      // There is no limit fit under a penalty, so after a separation only the penalised terms are known to be finite.
      for (Term& term : summary_.terms) {
        const bool can_grow = !term.column || objective_.penalty().lets_grow(*term.column);
        if (report.status == Status::separated && term.kind == Estimate::finite && can_grow)
          term.kind = Estimate::undetermined;
      }
      withhold_all(parameters,
                   "A penalty or a bound pulls the estimates on purpose, and l1 also selects them, so ordinary errors "
                   "and p-values would be wrong. For inference fit with no penalty, or use Firth's fit.");
    } else if (report.converged()) {
      const Likelihood likelihood(objective_, false);
      describe_maximum(likelihood, likelihood.at(parameters), true);
    } else if (report.status != Status::separated || !describe_limit(parameters)) {
      withhold_all(parameters, "The fit did not converge, so its errors and p-values would mean nothing.");
    }
  }

  /// The solver's verdict is checked exactly here. Returns false if the limit could not be found.
  bool describe_limit(Vector& parameters) {
    const LimitFit limit(objective_, parameters);
    terms_.mark_infinite(limit);
    if (!limit.has_converged()) return false;
    describe_maximum(limit.likelihood(), limit.best(), !limit.is_separated());
    FitReport& report = summary_.report;
    if (!limit.is_separated()) {
      parameters = limit.best().point.parameters;
      centre_across_outputs(parameters, objective_.outputs());
      report.status = Status::converged;
      report.suggests_firth = false;
      report.objective = limit.best().point.value;
      return true;
    }
    const bool has_estimates = std::ranges::count(summary_.terms, Estimate::finite, &Term::kind) > 0;
    summary_.message = has_estimates
                           ? "The data are separated: some coefficients have no finite estimate, and so no error or "
                             "p-value. The others are estimated from the rows that overlap."
                           : "The data are separated, and too few rows overlap to estimate any coefficient. That says "
                             "nothing against the columns that do not separate: fit again without those that do.";
    return true;
  }

  void withhold_all(const Vector& parameters, std::string reason) {
    terms_.set_estimates(in_user_units(parameters));
    summary_.message = std::move(reason);
  }

  void describe_maximum(const Likelihood& likelihood, const Likelihood::State& best, bool is_finite) {
    summary_.is_maximum_likelihood = summary_.weighting.has_likelihood() && !summary_.is_imputed;
    summary_.log_likelihood = -summary_.observations * best.point.value;
    const std::size_t intercepts = objective_.has_intercept() ? responses_.classes.size() - 1 : 0;
    if (summary_.is_maximum_likelihood && summary_.covariance_kind == Covariance::classical &&
        summary_.parameters > intercepts) {
      summary_.against_null =
          likelihood_ratio(summary_.log_likelihood - summary_.null_log_likelihood, summary_.parameters - intercepts);
    }
    if (is_finite && best.curvature.is_singular()) {
      withhold_all(best.point.parameters,
                   "Some columns are too nearly collinear for their errors to survive rounding. Drop one of them.");
      return;
    }
    describe(likelihood.objective(), best, is_finite);
    if (options_.profile && !summary_.is_imputed) terms_.set_profiles(likelihood, best);
  }

  /// What needs every coefficient is left out unless `is_finite`.
  void describe(Conditioned& objective, const Likelihood::State& best, bool is_finite) {
    const Vector parameters = in_user_units(best.point.parameters);
    terms_.set_estimates(parameters);
    if (summary_.is_imputed) return;
    const Directions classical = best.curvature.inverse(1 / std::sqrt(summary_.observations));
    const Directions chosen =
        summary_.covariance_kind == Covariance::classical ? classical : robust_covariance(objective, best);
    Directions covariance = chosen;
    for (Vector& direction : covariance) conditioning_.to_user(direction);
    terms_.set_errors(covariance);
    if (!is_finite) return;
    if (options_.marginal_effects) terms_.set_marginal_effects({objective, best.point, chosen}, parameters, covariance);
    if (options_.diagnostics) summary_.variance_inflation = variance_inflation(conditioning_, objective, best.point);
    if (options_.diagnostics && objective.outputs() == 1) add_influence(objective, best.point, classical, summary_);
    summary_.covariance_root = std::move(covariance);
  }

  [[nodiscard]] Directions robust_covariance(Conditioned& objective, const Likelihood::State& best) const {
    const Sandwich sandwich(objective, best);
    if (summary_.covariance_kind == Covariance::clustered) {
      const auto count = static_cast<double>(clusters_.count());
      return sandwich.by_clusters(clusters_, count / (count - 1));
    }
    const Weighting& weighting = summary_.weighting;
    if (summary_.covariance_kind == Covariance::hc0) return sandwich.by_rows(weighting.kind(), 1);
    const double units = weighting.is_sampling() ? static_cast<double>(weighting.rows) : summary_.observations;
    const double spent = summary_.covariance_kind == Covariance::hc1 ? static_cast<double>(summary_.parameters) : 1;
    if (units <= spent) fail("HC1 needs more observations than parameters, but there are ", units, " and ", spent);
    return sandwich.by_rows(weighting.kind(), units / (units - spent));
  }

  const Responses& responses_;
  const ModelOptions& model_;
  const SummaryOptions& options_;
  Conditioning conditioning_;
  Conditioned& objective_;
  Summary summary_;
  TermTable terms_;
  Clusters clusters_;
};

}  // namespace xlogistic::detail
