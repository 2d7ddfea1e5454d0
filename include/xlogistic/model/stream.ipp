#pragma once

#include "xlogistic/model/saved_records.hpp"
#include "xlogistic/model/stream.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE bool Batch::try_to_learn(Callback<const RowTask&, bool&> sweep, Vector& parameters,
                                          StreamState& state) const {
  const std::size_t outputs = observations_.outputs();
  const bool had_accumulators = !state.accumulators.empty();
  const double weight = state.weight;
  SavedRecords coefficients(parameters.data(), outputs, changed());
  SavedRecords accumulators(state.accumulators.data(), had_accumulators ? ColumnRecord::width(outputs) : 0, touched_);
  const std::span<const double> pairs = centring_pairs(state, columns_, outputs);
  const std::vector<double> saved_pairs(pairs.begin(), pairs.end());
  const auto undo = [&] {
    coefficients.restore(parameters.data());
    accumulators.restore(state.accumulators.data());
    state.weight = weight;
    if (had_accumulators) {
      state.accumulators.resize(end_of_records(columns_, outputs));
      state.accumulators.insert(state.accumulators.end(), saved_pairs.begin(), saved_pairs.end());
    } else {
      state = {state.rows, weight, state.loss};
    }
  };
  const auto is_all_finite = [](const std::vector<double>& values) { return std::ranges::all_of(values, is_finite); };

  try {
    const std::vector<std::size_t> order = all_indices(matrix_.rows());
    RowTable scores(outputs, matrix_.rows());
    bool finite = false;
    sweep({matrix_, observations_, columns_, penalty_, intercept_, order, changed(), 0, &scores}, finite);
    const double loss =
        state.loss + observations_.family.make(matrix_.execution().simd)
                         ->residuals(scores.from(0), matrix_.rows(), observations_.targets(0), WantLoss::yes);
    if (finite && is_finite(loss) && coefficients.are_finite(parameters.data()) &&
        (had_accumulators ? accumulators.are_finite(state.accumulators.data()) : is_all_finite(state.accumulators))) {
      state.rows += matrix_.rows();
      state.loss = loss;
      if (state.rows == 0) state = {};
      return true;
    }
  } catch (...) {
    undo();
    throw;
  }
  undo();
  return false;
}

XLOGISTIC_ENGINE FitReport Batch::report(std::string_view solver, bool was_learnt, const StreamState& state) const {
  FitReport report{.solver = std::string(solver), .iterations = 1, .passes = 1};
  report.objective = state.weight > 0 ? state.loss / state.weight : 0;
  // A poor start or a change in the data can cost more than guessing for a while, but not several times as much.
  const bool is_lost = state.rows >= 100 && report.objective > 5 * std::log(static_cast<double>(classes_.size()));
  if (was_learnt && !is_lost) {
    report.message = report.solver + " has stepped through " + std::to_string(state.rows) + " rows.";
    return report;
  }
  report.status = Status::diverged;
  report.message = was_learnt ? join(solver, " diverged: its log-loss over ", state.rows, " rows is ", report.objective,
                                     ", far worse than guessing.")
                              : join(solver, " diverged: this batch overflowed, and was left out.");
  report.message += " Lower the learning rate or scale the columns.";
  return report;
}

}  // namespace xlogistic::detail
