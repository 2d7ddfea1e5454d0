#pragma once

#include <algorithm>
#include <cmath>

#include "xlogistic/objective/rounding.hpp"
#include "xlogistic/solver/driver/line.hpp"

namespace xlogistic::detail {

/// Tries the full step, which is usually right and costs one pass. Otherwise it finds the minimum on cached scores.
/// The tests are Armijo's and Wolfe's (Nocedal and Wright, 2006, chapter 3).
struct LineSearch {
  /// The full step stands if the slope there is at most this share of the first slope.
  double acceptable_slope;
  /// The largest multiple of the direction that may be taken.
  double longest;

  /// Takes nearly any full step that helps.
  static LineSearch loose(double longest) { return {0.9, longest}; }
  /// For expensive directions, where a second pass at the line's minimum saves more than it costs.
  static LineSearch careful(double longest) { return {0.3, longest}; }

  /// Evaluates `to` along `direction`, which must descend. Returns the step, or 0 if none helps.
  double operator()(Objective& objective, const Point& from, const Vector& direction, Point& to) const {
    return (*this)(objective, from, direction, dot(objective.execution(), from.gradient, direction), to);
  }

  /// `slope` is from.gradient·direction.
  double operator()(Objective& objective, const Point& from, const Vector& direction, double slope, Point& to) const {
    // A step that overflows is cut by 20 digits at a time, which covers the range of a double in a few passes.
    constexpr double cut = 1e-20;
    constexpr double shortest = 1e-280;
    double scale = 1;
    move(objective, from, direction, scale, to);
    while (to.value == overflowed && scale > shortest) move(objective, from, direction, scale *= cut, to);

    Line::Sample start{0, 0, scale * slope};
    Line::add_lasso(objective, from, to, start);
    start.value = from.value;
    Line::Sample full{1, 0, scale * dot(objective.execution(), to.gradient, direction)};
    Line::add_lasso(objective, from, to, full);
    full.value = to.value;
    const bool is_short = full.slope < acceptable_slope * start.slope && longest > 1;
    const bool is_long = full.slope > -acceptable_slope * start.slope;
    const bool is_flat = -start.slope < slope_rounding * from.value;
    if (improves(start, full) && (is_flat || !(is_short || is_long))) return scale;

    const double step = minimise(Line(objective, from, to), start, full);
    if (step == 0) return 0;
    if (step != 1) move(objective, from, direction, scale * step, to);
    return improves(start, {step, to.value, 0}) ? scale * step : 0;
  }

 private:
  /// The search ends where the slope is this share of the first one, which leaves 0.25 % of the decrease.
  static constexpr double flat_enough = 0.05;

  static void move(Objective& objective, const Point& from, const Vector& direction, double step, Point& to) {
    objective.take_step(from.parameters, step, direction, to.parameters);
    objective.evaluate(to);
  }

  /// Armijo's test, with room for rounding. The objective cannot drop below 0, so a tenth of it is always enough.
  static bool improves(const Line::Sample& start, const Line::Sample& sample) {
    constexpr double armijo_share = 1e-4;
    const double required = std::min(-armijo_share * std::min(sample.step, 1.0) * start.slope, start.value / 10);
    return sample.value <= start.value - required + objective_rounding * start.value;
  }

  [[nodiscard]] double minimise(const Line& line, const Line::Sample& start, const Line::Sample& full) const {
    // Until the minimum is bracketed, the step follows the secant, but grows by at least and at most these factors.
    constexpr double least_growth = 1.5;
    constexpr double most_growth = 10;
    Line::Sample low = start;
    Line::Sample high = full;
    while (high.slope < flat_enough * start.slope && high.step < longest) {
      const double secant = high.step - high.slope * (high.step - low.step) / std::max(high.slope - low.slope, tiny);
      low = high;
      high = line.at(std::min(longest, std::clamp(secant, least_growth * high.step, most_growth * high.step)));
    }

    // Against an exponential wall both estimates creep, so every third trial halves the bracket. After this many trials
    // it is as narrow as a double allows.
    constexpr int most_trials = 150;
    constexpr double narrowest = 1e-12;
    // Convexity caps what is left to gain. That ends the search at the kinks of an L1 term, where no slope is small.
    constexpr double negligible_gain = 1e-3;
    Line::Sample latest = high;
    for (int trial = 0; trial < most_trials && high.slope > 0; ++trial) {
      const bool has_gained_all = -low.slope * (high.step - low.step) < negligible_gain * (start.value - low.value);
      if (has_gained_all && latest.step == low.step) break;
      if (std::abs(latest.slope) <= -flat_enough * start.slope && improves(start, latest)) break;
      latest = line.at(trial % 3 == 2 ? (low.step + high.step) / 2 : between(low, high));
      (latest.slope < 0 ? low : high) = latest;
      if (high.step - low.step < narrowest * high.step) break;
    }
    return improves(start, latest) ? latest.step : low.step;
  }

  /// The secant step where the function looks quadratic, and otherwise the point where the two tangents meet. For a
  /// quadratic they meet in the middle of the bracket. Far from the middle, but inside, they show a kink.
  static double between(const Line::Sample& low, const Line::Sample& high) {
    constexpr double far_from_middle = 0.2;
    constexpr double just_inside = 0.51;
    constexpr double clear_of_ends = 1e-10;
    const double width = high.step - low.step;
    const double rise = high.slope - low.slope;
    const double tangents = (high.slope - (high.value - low.value) / width) / rise;
    const bool is_kink = std::abs(tangents - 0.5) > far_from_middle && std::abs(tangents - 0.5) < just_inside;
    return low.step + width * std::clamp(is_kink ? tangents : -low.slope / rise, clear_of_ends, 1 - clear_of_ends);
  }
};

}  // namespace xlogistic::detail
