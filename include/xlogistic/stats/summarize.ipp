#pragma once

#include "xlogistic/stats/analysis.hpp"
#include "xlogistic/stats/summarize.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE void require_same(const SummaryOptions& options, const ModelOptions& model, const Team& team) {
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

XLOGISTIC_ENGINE Summary analyse(const Matrix& matrix, Responses& responses, const ModelOptions& model,
                                 const SummaryOptions& options, const FitOptions& fit, Borrowed<Vector> start) {
  check(options, matrix, responses.classes, fit);
  if (fit.class_weights.balanced) balance_classes(responses.observations);
  Vector parameters = start();
  return Analysis(matrix, responses, model, options).run(std::move(parameters), fit);
}

}  // namespace xlogistic::detail
