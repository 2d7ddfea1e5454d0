#pragma once

// From X, y and the values given for each row to the rows of a fit, checking each.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "xlogistic/core/labels.hpp"
#include "xlogistic/core/weights.hpp"
#include "xlogistic/matrix/borrow.hpp"
#include "xlogistic/model/agreement.hpp"
#include "xlogistic/model/options.hpp"
#include "xlogistic/objective/observations.hpp"

namespace xlogistic::detail {

RowTable read_offsets(const Values& given, std::size_t rows, std::size_t outputs);

void apply_class_weights(const std::vector<std::pair<std::int64_t, double>>& by_label, const Labels& labels,
                         Vector& weights, Ranks ranks = {});

/// The weights of `rows` under the class weights that balance `basis`.
inline Vector balanced_weights(const Observations& rows, const Observations& basis) {
  const double each = basis.total / static_cast<double>(basis.class_totals.size());
  Vector weights(rows.rows);
  for (std::size_t i = 0; i < rows.rows; ++i)
    weights[i] = rows.weight(i) * (each / basis.class_totals[rows.class_of(i)]);
  return weights;
}

inline void balance_classes(Observations& observations) {
  observations.weights = balanced_weights(observations, observations);
  observations.add_up();
}

/// The rows of a fit and the labels of its classes.
struct Responses {
  ClassIndex classes;
  Observations observations;
};

/// Balancing is left to the caller, because a cross-validation fold must balance its own rows.
Responses read_responses(std::size_t rows, const Labels& labels, const FitOptions& options);

struct FitInput {
  std::unique_ptr<Matrix> matrix;
  Responses responses;
};

FitInput gather_input(Borrowed<std::unique_ptr<Matrix>, Execution> read_x, Borrowed<Labels> read_y,
                      const FitOptions& options);

template <Features X, Numbers Y>
FitInput read_input(const X& x, const Y& y, const FitOptions& options) {
  return gather_input([&](Execution execution) { return borrow(x, execution); }, [&] { return read_labels(y); },
                      options);
}

}  // namespace xlogistic::detail

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/model/input.ipp"
#endif
