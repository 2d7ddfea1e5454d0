#include <map>

#include "cli/commands.hpp"
#include "cli/outcome.hpp"
#include "cli/page.hpp"
#include "cli/training.hpp"

namespace cli {
namespace {

/// As in glmnet, but sparse features and pixels already share a unit, and standardising would inflate the rare ones.
xl::PathOptions path_options(const xl::Dataset& data, const Arguments& arguments) {
  xl::PathOptions path{
      .l1_ratio = arguments.l1_ratio.value_or(1),
      .count = arguments.strengths,
      .smallest_ratio = arguments.smallest_ratio.value_or(data.X.rows() < data.X.columns() ? 0.01 : 1e-4),
      .intercept = arguments.read.intercept,
      .standardize = arguments.standardize.value_or(data.encoding.format == xl::Format::table)};
  path.tolerance = arguments.tolerance.value_or(path.tolerance);
  return path;
}

}  // namespace

ExitCode cross_validate(const Arguments& arguments) {
  Outputs outputs(arguments);
  const xl::Dataset data = read_training_data(arguments);
  require_fittable(data, arguments);
  const std::map<std::string, xl::Metric> metrics{{"log-loss", xl::Metric::log_loss},
                                                  {"auc", xl::Metric::auc},
                                                  {"accuracy", xl::Metric::accuracy},
                                                  {"brier", xl::Metric::brier}};
  ProgressLine progress(arguments);
  xl::FitOptions options = fit_options(data, arguments);
  show_progress(options, progress, "Before the folds: strength");

  Outcome outcome{.data = data, .withheld = withheld_for_penalty};
  const xl::CrossValidationOptions validation{
      .folds = arguments.folds,
      .seed = arguments.seed,
      .metric = metrics.at(arguments.metric),
      .groups = data.clusters,
      .weight_kind = arguments.weight_kind,
      .class_name = [&](std::int64_t label) { return data.encoding.class_name(label); }};
  auto& [result, chosen] = outcome.validation.emplace(
      Validation{xl::cross_validate(data.X, data.y, path_options(data, arguments), validation, options)});
  outcome.weighting = result.weighting;
  progress.clear();
  chosen = arguments.one_standard_error ? result.one_standard_error : result.best;
  outcome.model = result.path.model(chosen);
  outcome.report = result.path.report(chosen);
  outcome.log_likelihood = log_likelihood(outcome.model, data, arguments);
  if (!arguments.report.empty()) write_page(outputs.report(), outcome, &data, arguments);
  return deliver(outcome, arguments, outputs);
}

}  // namespace cli
