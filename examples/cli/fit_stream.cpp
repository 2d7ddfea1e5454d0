#include <xlogistic/io/add_levels.hpp>
#include <xlogistic/io/read_data.hpp>

#include "cli/commands.hpp"
#include "cli/label_drift.hpp"
#include "cli/outcome.hpp"
#include "cli/page.hpp"
#include "cli/training.hpp"

namespace cli {
namespace {

/// Unless told otherwise, a resumed stream goes on as it began.
bool steps_plainly(const xl::SavedModel& saved, const Arguments& arguments) {
  if (arguments.solver != "auto") return arguments.solver == "sgd";
  const xl::StreamState state = saved.model.stream_state();
  return state.rows > 0 && state.accumulators.empty();
}

}  // namespace

ExitCode fit_stream(const Arguments& arguments) {
  Outputs outputs(arguments);
  const bool resumes = !arguments.model_in.empty();
  xl::SavedModel saved =
      resumes ? read_model(arguments.model_in)
              : xl::SavedModel{xl::LogisticRegression<double>({arguments.l1, arguments.l2, arguments.read.intercept})};
  const bool is_plain = steps_plainly(saved, arguments);
  Outcome outcome{.weighting = {arguments.weight_kind},
                  .withheld = "One pass stops short of the optimum, so the estimates have no errors or p-values."};
  LabelDrift drift;
  ProgressLine progress(arguments);
  const auto learn = [&](const xl::DataBatch& batch, const xl::ReadReport& so_far) {
    require_fittable(so_far, arguments);
    outcome.weighting.add(batch.y.size(), batch.weights);
    drift.add(batch.y, so_far.classes);
    xl::add_levels(saved, so_far.encoding);
    const auto with = [&](auto solver) {
      solver.learning_rate = arguments.learning_rate.value_or(solver.learning_rate);
      return saved.model.partial_fit(batch.X, batch.y, so_far.classes, solver, fit_options(batch, arguments));
    };
    // A batch that overflowed is left out, so a later one must not hide it.
    if (outcome.report.status != xl::Status::diverged)
      outcome.report = is_plain ? with(xl::SgdAscent{}) : with(xl::AdaGrad{});
    progress.show(std::to_string(so_far.rows_used) + " rows, log-loss " + figure(outcome.report.objective));
  };
  xl::ReadOptions options = arguments.read;
  options.unseen = xl::Unseen::add;
  outcome.data = resumes ? xl::read_batches(arguments.data[0], saved, options, learn)
                         : xl::read_batches(arguments.data[0], options, learn);
  progress.clear();
  outcome.has_drifted = drift.is_marked() && outcome.report.status != xl::Status::diverged;
  outcome.model = std::move(saved.model);
  if (!arguments.report.empty()) write_page(outputs.report(), outcome, nullptr, arguments);
  return deliver(outcome, arguments, outputs);
}

}  // namespace cli
