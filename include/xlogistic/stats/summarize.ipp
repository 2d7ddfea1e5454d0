#pragma once

#include "xlogistic/stats/analysis.hpp"
#include "xlogistic/stats/summarize.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE void require_same(const SummaryOptions& options, const ModelOptions& model, const Team& team) {
  Settings settings;
  settings.text("the covariance", to_string(options.covariance))
      .text("the weight kind", to_string(options.weight_kind));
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
}

inline Basis settle_basis(const SummaryOptions& options, std::size_t rows, const FitOptions& fit, bool is_imputed) {
  const Ranks ranks(fit.team);
  const bool wants_design = options.covariance == Covariance::design_based;
  if (wants_design && options.weight_kind == WeightKind::counts)
    fail("design-based errors are for sampling weights, but the weight kind is counts");
  Basis basis{Weighting::of(rows, fit, wants_design ? WeightKind::sampling : options.weight_kind), options.covariance,
              ranks.any(is_imputed)};
  if (ranks.any(!options.clusters.empty())) {
    if (options.covariance == Covariance::hc0 || options.covariance == Covariance::hc1)
      fail("give `clusters` or an HC covariance, not both");
    basis.covariance = Covariance::clustered;
  } else if (options.covariance == Covariance::clustered) {
    fail("a clustered covariance needs `clusters`, an id for each row");
  } else if (basis.weighting.needs_clusters()) {
    fail(
        "class weights are not counts of rows, so only design-based or clustered errors hold for them; set the weight "
        "kind to sampling if each row is one observation, or give `clusters`");
  } else if (basis.weighting.is_sampling() && options.covariance == Covariance::classical) {
    basis.covariance = Covariance::design_based;
  }
  if (!options.profile && !options.firth) return basis;
  if (basis.weighting.is_sampling()) {
    fail("profile intervals and Firth's fit rest on the likelihood, and sampling weights give none. ",
         describe(basis.weighting), " If they do count observations, set the weight kind to counts.");
  }
  if (basis.covariance != Covariance::classical)
    fail("profile intervals and Firth's fit rest on the likelihood, so they need the classical covariance");
  return basis;
}

XLOGISTIC_ENGINE Summary analyse(const Matrix& matrix, Responses& responses, const ModelOptions& model,
                                 const SummaryOptions& options, const FitOptions& fit, bool is_imputed,
                                 Borrowed<Vector> start) {
  check(options, matrix, responses.classes, fit);
  const Basis basis = settle_basis(options, matrix.rows(), fit, is_imputed);
  if (fit.class_weights.balanced) balance_classes(responses.observations);
  Vector parameters = start();
  return Analysis(matrix, responses, model, options, basis).run(std::move(parameters), fit);
}

}  // namespace xlogistic::detail
