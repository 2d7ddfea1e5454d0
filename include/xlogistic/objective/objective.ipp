#pragma once

#include "xlogistic/objective/objective.hpp"

namespace xlogistic {

XLOGISTIC_ENGINE void Objective::take_step(const Vector& from, double step, const Vector& direction, Vector& to) const {
  to.reuse(size());
  detail::add_scaled(execution(), from, step, direction, to.data());
  for (std::size_t p = 0; penalty_.has_bounds() && p < size(); ++p) {
    // A step onto a bound must land on it exactly.
    const std::size_t j = p / outputs();
    if (step * direction[p] <= penalty_.lower[j] - from[p]) to[p] = penalty_.lower[j];
    if (step * direction[p] >= penalty_.upper[j] - from[p]) to[p] = penalty_.upper[j];
  }
}

XLOGISTIC_ENGINE double Objective::apply_penalty(const Vector& parameters, Vector* gradient, double scale) const {
  const std::size_t count = outputs();
  const auto body = [&](detail::Range range, double& total) {
    double* slopes = gradient != nullptr ? gradient->data() : nullptr;
    total = XLOGISTIC_AT_WIDTH(execution().simd, penalty_.apply<W>(range, count, parameters.data(), slopes, scale));
  };
  constexpr std::size_t multiply_adds = 4;
  const double value =
      detail::sum_over_shares(columns() + 1, detail::parts_for(execution(), multiply_adds * size()), body);
  for (std::size_t h = 0; gradient != nullptr && h < held_.size(); ++h)
    std::fill_n(&(*gradient)[held_[h] * count], count, 0.0);
  return value;
}

XLOGISTIC_ENGINE double Objective::sweep(const detail::Matrix& matrix, std::size_t width, const double* coefficients,
                                         Visit visit, Vector* sums, bool squared) {
  const std::size_t parts = matrix.parts(width);
  const std::size_t length = (columns() + 1) * width;
  const Simd simd = execution().simd;
  partial_sums_.resize(parts);
  Vector totals(parts);
  detail::run_parts(parts, [&](std::size_t part) {
    double* own = nullptr;
    if (sums != nullptr) {
      Vector& buffer = part == 0 ? *sums : partial_sums_[part];
      buffer.reuse(length);
      buffer.set_to_zero();
      own = buffer.data();
    }
    double total = 0;
    const auto on_block = [&](const detail::Block& block) {
      visit(block, total);
      for (std::size_t k = 0; own != nullptr && k < width; ++k) {
        own[length - width + k] += detail::sum_of(simd, block.values[k], block.count);
      }
    };
    matrix.run({width, coefficients, on_block, own, squared}, matrix.rows_of(part, parts));
    totals[part] = total;
  });
  for (std::size_t part = 1; part < parts; ++part) {
    totals[0] += totals[part];
    if (sums != nullptr) detail::add_scaled(execution(), *sums, 1, partial_sums_[part], sums->data());
  }
  std::span<double> all_sums = sums != nullptr ? std::span<double>(*sums) : std::span<double>();
  ranks().sum(totals[0], all_sums);
  return totals[0];
}

XLOGISTIC_ENGINE double Objective::evaluate(const Sample& sample, const Vector& parameters, Vector* gradient,
                                            detail::RowTable* scores, detail::WantLoss want) {
  if (parameters.size() != size())
    detail::fail("the objective has ", size(), " parameters, but got ", parameters.size());
  const double* intercepts = &parameters[columns() * outputs()];
  const auto visit = [&](const detail::Block& block, double& loss) {
    const bool finite =
        complete_scores(execution().simd, block, outputs(), intercepts, scores, sample.observations.offsets);
    loss += family_->residuals(block.values, block.count, sample.observations.targets(block.first), want);
    if (!finite) loss = std::numeric_limits<double>::quiet_NaN();
  };
  const double loss = sweep(sample.matrix, outputs(), parameters.data(), visit, gradient, false);
  const double value = loss / sample.weight + apply_penalty(parameters, gradient, 1 / sample.weight);
  if (detail::is_finite(value)) return value;
  if (!std::exchange(found_finite_, true)) together(ranks().team(), [&] { matrix_.require_finite(); });
  return detail::overflowed;
}

XLOGISTIC_ENGINE bool Objective::gradient(const Vector& parameters, std::span<const std::size_t> rows,
                                          Vector& gradient) {
  const auto matrix = together(ranks().team(), [&] {
    require_rows(rows);
    return matrix_.by_rows().select(rows, detail::all_indices(columns()));
  });
  const detail::Observations chosen = observations_.select(rows);
  if (chosen.all_rows == 0) detail::fail("a gradient needs at least one row");
  sampled_rows_ += chosen.all_rows;
  passes_ += sampled_rows_ / this->rows();
  sampled_rows_ %= this->rows();
  // Dividing by the sample's own weight would bias the estimate, and that weight may be 0.
  const double expected_weight =
      total_weight() * static_cast<double>(chosen.all_rows) / static_cast<double>(this->rows());
  return evaluate({*matrix, chosen, expected_weight}, parameters, &gradient, nullptr, detail::WantLoss::no) !=
         detail::overflowed;
}

XLOGISTIC_ENGINE xt::xtensor<double, 1> Objective::for_each_parameter(double (Penalty::*of_column)(std::size_t)
                                                                          const) const {
  Vector values(size());
  for (std::size_t p = 0; p < size(); ++p) values[p] = (penalty_.*of_column)(p / outputs());
  return detail::to_array(values);
}

}  // namespace xlogistic
