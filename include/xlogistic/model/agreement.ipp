#pragma once

#include "xlogistic/core/blas.hpp"
#include "xlogistic/model/agreement.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE Settings& Settings::model(const ModelOptions& options) {
  number("l1", options.l1).number("l2", options.l2);
  flag("intercept", options.intercept).flag("standardize", options.standardize);
  list("penalty_factors", options.penalty_factors);
  return list("lower_bounds", options.lower_bounds).list("upper_bounds", options.upper_bounds);
}

XLOGISTIC_COLD XLOGISTIC_ENGINE void Settings::require_same(const Team& team) const {
  const std::vector<std::string> all = team.gather(lines_);
  for (std::size_t rank = 1; rank < all.size(); ++rank) {
    if (all[rank] == all[0]) continue;
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(all[0], all[rank]).in1 - all[0].begin());
    const std::size_t start = all[0].substr(0, same).rfind('\n') + 1;
    const auto line = [&](std::size_t r) { return all[r].substr(start, all[r].find('\n', start) - start); };
    fail("the ranks disagree: on rank 0 ", line(0), ", but on rank ", rank, " ", line(rank));
  }
}

XLOGISTIC_ENGINE Execution common_execution(const FitOptions& options) {
  if (options.team == nullptr) return options.execution;
  const Execution own = resolved(options.execution);
  double negated[] = {-static_cast<double>(own.threads), -static_cast<double>(own.simd)};
  options.team->maximum(negated);
  return {static_cast<std::size_t>(-negated[0]), static_cast<Simd>(static_cast<int>(-negated[1]))};
}

XLOGISTIC_COLD XLOGISTIC_ENGINE Vector rounding_probe() {
  constexpr std::size_t size = 150;
  Random random(0);
  Vector triangle(size * size);
  Vector probe(size);
  for (double& value : triangle) value = random.uniform();
  for (std::size_t i = 0; i < size; ++i) {
    triangle[i * size + i] += size;
    probe[i] = std::exp(random.normal());
  }
  for (const Transposed transposed : {Transposed::yes, Transposed::no})
    solve_triangle(triangle.data(), size, size, transposed, probe.data());
  return probe;
}

XLOGISTIC_COLD XLOGISTIC_ENGINE void require_from_all_or_none(const char* name, const Values& values, std::size_t rows,
                                                              Ranks ranks) {
  if (!ranks.any(!values.empty())) return;
  together(ranks.team(), [&] {
    if (values.empty() && rows > 0) fail("no ", name, " are given, but another rank has them");
  });
}

XLOGISTIC_COLD XLOGISTIC_ENGINE void require_same_problem(const Matrix& matrix, const FitOptions& options) {
  Settings settings;
  settings.number("the number of columns", matrix.columns()).text("X", matrix.is_sparse() ? "sparse" : "dense");
  settings.flag("record_objective", options.record_objective).flag("class balancing", options.class_weights.balanced);
  settings.number("the number of class weights", options.class_weights.by_label.size());
  for (const auto& [label, weight] : options.class_weights.by_label)
    settings.number("the weight of class " + std::to_string(label), weight);
  settings.list("the rounding of BLAS and the maths library", rounding_probe()).require_same(*options.team);
  require_from_all_or_none("weights", options.weights, matrix.rows(), Ranks(options.team));
  require_from_all_or_none("offsets", options.offsets, matrix.rows(), Ranks(options.team));
}

XLOGISTIC_ENGINE ProgressCallback common_progress(const FitOptions& options) {
  if (options.team == nullptr || !Ranks(options.team).any(options.progress != nullptr)) return options.progress;
  return [&options](const Progress& progress) {
    bool goes_on = true;
    together(options.team, [&] { goes_on = !options.progress || options.progress(progress); });
    return !Ranks(options.team).any(!goes_on);
  };
}

}  // namespace xlogistic::detail
