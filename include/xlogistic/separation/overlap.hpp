#pragma once

#include <cstddef>
#include <vector>

#include "xlogistic/separation/margins.hpp"

namespace xlogistic::detail {

/// An own row's lead over a class that is not its own.
struct Margin {
  std::size_t row;
  std::size_t other;
  auto operator<=>(const Margin&) const = default;
};

/// The same columns and penalty with other observations.
inline Conditioned with_observations(const Conditioned& objective, const Observations& observations) {
  Conditioned result(objective.matrix(), observations, objective.penalty(), objective.has_intercept(),
                     objective.statistics());
  result.set_aliased(objective.aliased_columns());
  return result;
}

/// An objective in which some margins are set aside: they count as infinite, and so have no loss and no curvature.
class Overlap {
 public:
  explicit Overlap(const Conditioned& whole)
      : given_(whole.observations()), observations_(given_), objective_(with_observations(whole, observations_)) {
    if (given_.offsets.empty()) observations_.offsets = RowTable(whole.outputs(), whole.own_rows());
  }
  Overlap(const Overlap&) = delete;
  Overlap& operator=(const Overlap&) = delete;

  [[nodiscard]] Conditioned& objective() { return objective_; }
  /// This rank's, in the order in which they were set aside.
  [[nodiscard]] const std::vector<Margin>& aside() const { return aside_; }

  /// Does nothing if the margin is set aside already.
  void set_aside(Margin margin) {
    if (offset(observations_, margin) == endless_offset(margin)) return;
    offset(observations_, margin) = endless_offset(margin);
    aside_.push_back(margin);
  }

  /// Sets aside the margins that are saturated at a point. Returns whether any rank had some.
  bool set_aside_saturated(const Point& point) {
    const std::size_t before = aside_.size();
    all_margins(objective_, [&](std::size_t i, std::size_t other) {
      if (margin(objective_, point.scores, i, other) + margin(objective_, observations_.offsets, i, other) > saturated)
        set_aside({i, other});
      return true;
    });
    return objective_.ranks().any(aside_.size() > before);
  }

  /// Brings back all but the first `count` margins that were set aside.
  void restore_after(std::size_t count) {
    for (; aside_.size() > count; aside_.pop_back()) {
      const Margin margin = aside_.back();
      offset(observations_, margin) = given_.offsets.empty() ? 0 : given_.offsets[output_of(margin)][margin.row];
    }
  }

  /// Observations that give every remaining margin about the same curvature where all scores are 0.
  [[nodiscard]] Observations evenly_weighted() const {
    Observations even = observations_;
    for (double& weight : even.weights) weight = weight > 0 ? 1 : 0;
    even.offsets = RowTable(objective_.outputs(), objective_.own_rows());
    for (const Margin margin : aside_) offset(even, margin) = endless_offset(margin);
    even.add_up();
    return even;
  }

 private:
  [[nodiscard]] std::size_t output_of(Margin margin) const { return objective_.outputs() == 1 ? 0 : margin.other; }

  double& offset(Observations& observations, Margin margin) const {
    return observations.offsets[output_of(margin)][margin.row];
  }

  /// No score can make up for it, yet it is finite, as -ffast-math requires.
  [[nodiscard]] double endless_offset(Margin margin) const {
    constexpr double endless = 1e100;
    return objective_.outputs() == 1 && margin.other == 0 ? endless : -endless;
  }

  const Observations& given_;
  Observations observations_;
  Conditioned objective_;
  std::vector<Margin> aside_;
};

}  // namespace xlogistic::detail
