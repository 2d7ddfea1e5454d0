#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "xlogistic/solver/driver/line.hpp"

namespace xlogistic::detail {

/// Tries the full step, which is usually right and costs one pass. Otherwise finds the minimum on cached scores.
struct LineSearch {
  /// The full step stands if the slope there is at most this share of the first slope.
  double acceptable_slope;
  /// The largest multiple of the direction that may be taken.
  double longest;

  /// Takes nearly any full step that helps (Wolfe's usual constant).
  static LineSearch loose(double longest) { return {0.9, longest}; }
  /// For expensive directions, where a second pass at the line's minimum saves more than it costs.
  static LineSearch careful(double longest) { return {0.3, longest}; }

  /// Evaluates `to` along `direction`, which must descend. Returns the step, or 0 if none helps.
  double operator()(Objective& objective, const Point& from, const Vector& direction, Point& to) const {
    return (*this)(objective, from, direction, dot(objective.execution(), from.gradient, direction), to);
  }

  /// `slope` is from.gradient·direction.
  double operator()(Objective& objective, const Point& from, const Vector& direction, double slope, Point& to) const {
    double scale = 1;
    move(objective, from, direction, scale, to);
    while (to.value == overflowed && scale > 1e-280) move(objective, from, direction, scale *= 1e-20, to);
    Line::Sample start{0, 0, scale * slope};
    Line::add_lasso(objective, from, to, start);
    start.value = from.value;
    Line::Sample full{1, 0, scale * dot(objective.execution(), to.gradient, direction)};
    Line::add_lasso(objective, from, to, full);
    full.value = to.value;
    const bool is_short = full.slope < acceptable_slope * start.slope && longest > 1;
    const bool is_long = full.slope > -acceptable_slope * start.slope;
    // Slopes of the size of the objective's rounding say nothing.
    const bool is_flat = -start.slope < 1e-20 * from.value;
    if (improves(start, full) && (is_flat || !(is_short || is_long))) return scale;
    const double step = minimise(Line(objective, from, to), start, full);
    if (step == 0) return 0;
    if (step != 1) move(objective, from, direction, scale * step, to);
    return improves(start, {step, to.value, 0}) ? scale * step : 0;
  }

 private:
  static void move(Objective& objective, const Point& from, const Vector& direction, double step, Point& to) {
    objective.take_step(from.parameters, step, direction, to.parameters);
    objective.evaluate(to);
  }

  /// Armijo's test, with room for rounding in the objective, which also cannot decrease below 0 however steep it
  /// starts.
  static bool improves(const Line::Sample& start, const Line::Sample& sample) {
    return sample.value <= start.value + std::max(1e-4 * std::min(sample.step, 1.0) * start.slope, -0.1 * start.value) +
                               1e-13 * start.value;
  }

  [[nodiscard]] double minimise(const Line& line, const Line::Sample& start, const Line::Sample& full) const {
    constexpr double flat_enough = 0.05;
    Line::Sample low = start;
    Line::Sample high = full;
    while (high.slope < flat_enough * start.slope && high.step < longest) {
      const double secant = high.step - high.slope * (high.step - low.step) / std::max(high.slope - low.slope, 1e-300);
      low = high;
      high = line.at(std::min(longest, std::clamp(secant, 1.5 * high.step, 10 * high.step)));
    }
    Line::Sample latest = high;
    for (int trial = 0; trial < 150 && high.slope > 0; ++trial) {
      // Convexity caps what is left to gain, which ends the search at the kinks of an L1 term.
      const bool is_pinned = -low.slope * (high.step - low.step) < 1e-3 * (start.value - low.value);
      if (is_pinned && latest.step == low.step) break;
      if (std::abs(latest.slope) <= -flat_enough * start.slope && improves(start, latest)) break;
      // Against an exponential wall both estimates creep, so every third trial halves the bracket.
      latest = line.at(trial % 3 == 2 ? (low.step + high.step) / 2 : between(low, high));
      (latest.slope < 0 ? low : high) = latest;
      if (high.step - low.step < 1e-12 * high.step) break;
    }
    return improves(start, latest) ? latest.step : low.step;
  }

  /// The secant step where the function looks quadratic; where it looks like a kink, the meeting of the tangents.
  static double between(const Line::Sample& low, const Line::Sample& high) {
    const double width = high.step - low.step;
    const double rise = high.slope - low.slope;
    const double tangents = (high.slope - (high.value - low.value) / width) / rise;
    const double secant = -low.slope / rise;
    const bool is_kink = tangents > -0.01 && tangents < 1.01 && std::abs(tangents - 0.5) > 0.2;
    return low.step + width * std::clamp(is_kink ? tangents : secant, 1e-10, 1 - 1e-10);
  }
};

}  // namespace xlogistic::detail
