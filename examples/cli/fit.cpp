#include <algorithm>
#include <concepts>

#include "cli/commands.hpp"
#include "cli/outcome.hpp"
#include "cli/page.hpp"
#include "cli/training.hpp"

namespace cli {
namespace {

xl::ModelOptions model_options(const xl::Dataset& data, const Arguments& arguments) {
  xl::ModelOptions options{arguments.l1, arguments.l2, arguments.read.intercept, arguments.standardize.value_or(false)};
  if (arguments.c) {
    const double strength = 1 / (*arguments.c * sum_over_ranks(total_weight(data), arguments));
    options.l1 = strength * arguments.l1_ratio.value_or(0);
    options.l2 = strength - options.l1;
  }
  return options;
}

/// The solver with those of its settings that were given.
template <xl::Solver Solver>
Solver configured(Solver solver, const Arguments& arguments) {
  solver.tolerance = arguments.tolerance.value_or(solver.tolerance);
  if constexpr (requires { solver.iterations; }) solver.iterations = arguments.iterations.value_or(solver.iterations);
  if constexpr (requires { solver.epochs; }) solver.epochs = arguments.iterations.value_or(solver.epochs);
  if constexpr (requires { solver.learning_rate; })
    solver.learning_rate = arguments.learning_rate.value_or(solver.learning_rate);
  if constexpr (requires { solver.seed; }) solver.seed = arguments.seed;
  return solver;
}

xl::FitReport solve(xl::LogisticRegression<double>& model, const xl::Dataset& data, const Arguments& arguments,
                    const xl::FitOptions& options) {
  const auto with = [&](auto solver) { return model.fit(data.X, data.y, configured(solver, arguments), options); };
  const std::string& name = arguments.solver;
  if (name == "newton") return with(xl::Newton{});
  if (name == "lbfgs") return with(xl::Lbfgs{});
  if (name == "proximal-newton") return with(xl::ProximalNewton{});
  if (name == "sgd") return with(xl::SgdAscent{});
  if (name == "adagrad") return with(xl::AdaGrad{});
  if (name == "gd") return with(xl::BatchGradientDescent{});
  return with(xl::Automatic{});
}

xl::SummaryOptions summary_options(const xl::Dataset& data, const Arguments& arguments) {
  xl::SummaryOptions options{.names = data.encoding.feature_names(data.X.columns()),
                             .clusters = data.clusters,
                             .level = arguments.level,
                             .firth = arguments.firth,
                             .profile = arguments.profile,
                             .marginal_effects = arguments.marginal_effects,
                             .weight_kind = arguments.weight_kind};
  if (arguments.errors != "classical")
    options.covariance = arguments.errors == "hc0" ? xl::Covariance::hc0 : xl::Covariance::hc1;
  if (!arguments.base) return options;
  const auto base = std::ranges::find(data.classes, *arguments.base,
                                      [&](std::int64_t label) { return data.encoding.class_name(label); });
  if (base == data.classes.end())
    throw xl::Error("--base is " + xl::printable(*arguments.base) + ", which is not one of the classes");
  options.base_class = *base;
  return options;
}

/// Why there can be no errors, as far as that is known before the fit. Empty if there can.
std::string reason_to_withhold(const Outcome& outcome, const xl::Dataset& data, const Arguments& arguments) {
  const xl::ModelOptions& options = outcome.model.options();
  if (options.l1 > 0 || options.l2 > 0) return withheld_for_penalty;
  if (arguments.no_statistics) return "With --no-statistics, there are no errors or p-values.";
  if (outcome.weighting.needs_clusters() && arguments.read.cluster.empty())
    return "Balancing weights are not counts of rows, so the estimates have no errors or p-values without --cluster "
           "or --weight-kind sampling.";
  const std::size_t outputs = data.classes.size() == 2 ? 1 : data.classes.size();
  if ((data.X.columns() + 1) * outputs > xl::most_summary_parameters)
    return "Errors and p-values are given for at most " + std::to_string(xl::most_summary_parameters) + " parameters.";
  return {};
}

Outcome fit_model(const xl::Dataset& data, const Arguments& arguments) {
  Outcome outcome{data, xl::LogisticRegression<double>(model_options(data, arguments))};
  xl::FitOptions options = fit_options(data, arguments);
  outcome.weighting = xl::Weighting::of(data.y.size(), options, arguments.weight_kind);
  outcome.withheld = reason_to_withhold(outcome, data, arguments);
  if (!outcome.withheld.empty() && (arguments.firth || arguments.profile || arguments.marginal_effects ||
                                    arguments.base || arguments.errors != "classical"))
    throw xl::Error("the statistics that were asked for cannot be given. " + outcome.withheld);
  ProgressLine progress(arguments);
  show_progress(options, progress, "Iteration");

  // A summary makes the default fit by itself, and finishes any other that has reached the optimum.
  const bool is_left_to_summary = outcome.withheld.empty() && arguments.solver == "auto" && !arguments.tolerance;
  if (!is_left_to_summary) {
    outcome.report = solve(outcome.model, data, arguments, options);
    outcome.report.suggests_firth = outcome.report.suggests_firth && outcome.weighting.has_likelihood();
    if (outcome.withheld.empty() && !outcome.report.converged() && outcome.report.status != xl::Status::separated)
      outcome.withheld = "The fit did not converge, so its errors and p-values would mean nothing.";
  }
  if (!outcome.withheld.empty()) {
    outcome.log_likelihood = log_likelihood(outcome.model, data, arguments);
    return outcome;
  }
  xl::Summary& summary =
      outcome.summary.emplace(xl::summarize(outcome.model, data.X, data.y, summary_options(data, arguments), options));
  if (!is_left_to_summary)
    std::tie(summary.report.solver, summary.report.iterations) =
        std::tie(outcome.report.solver, outcome.report.iterations);
  outcome.model = summary.model;
  outcome.report = summary.report;
  outcome.log_likelihood = summary.log_likelihood;
  outcome.withheld = summary.message;
  return outcome;
}

}  // namespace

ExitCode fit(const Arguments& arguments) {
  Outputs outputs(arguments);
  const xl::Dataset data = read_training_data(arguments);
  require_fittable(data, arguments);
  const Outcome outcome = fit_model(data, arguments);
  if (!arguments.report.empty()) write_page(outputs.report(), outcome, &data, arguments);
  return deliver(outcome, arguments, outputs);
}

}  // namespace cli
