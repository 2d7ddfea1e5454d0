#pragma once

// The terms of w += rate·(y - p)·x for one row. Like an xtensor expression, the line computes nothing by itself: it
// records the multiple of x to add. The matrix then adds it with its own kernel, in the same loop that scores the next
// row, and touches only the stored values of a sparse row.

namespace xlogistic::detail {

/// A multiple of the row x.
struct RowMultiple {
  double factor = 1;
};

inline RowMultiple operator*(double factor, RowMultiple x) { return {factor * x.factor}; }

/// The coefficients w of one output.
struct RowCoefficients {
  RowMultiple change{-0.0};  // Adding to -0 is exact, so the compiler drops the addition.
  void operator+=(RowMultiple x) { change.factor += x.factor; }
};

/// The label y and the probability p. Only their difference is known, because it is computed without cancellation. It
/// includes the row's weight.
struct RowLabel {
  double less_probability;
};
struct RowProbability {};

inline double operator-(RowLabel y, RowProbability /*p*/) { return y.less_probability; }

}  // namespace xlogistic::detail
