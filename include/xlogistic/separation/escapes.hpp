#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/separation/cone.hpp"
#include "xlogistic/separation/overlap.hpp"

namespace xlogistic::detail {

/// The directions in which the parameters can go to infinity without lowering the likelihood: those that leave the
/// overlapping margins as they are, and lower none of the margins set aside. They are the directions of recession of
/// Geyer, "Likelihood inference in exponential families and directions of recession" (2009).
class Escapes {
 public:
  /// Which ways a contrast of the parameters can go. If neither, the overlapping margins determine it.
  struct Ways {
    bool up = false;
    bool down = false;
  };

  /// `flat` is a basis of the steps that change no overlapping margin.
  Escapes(const Conditioned& objective, const std::vector<Vector>& flat, std::vector<Margin> aside)
      : objective_(objective),
        dimension_(flat.size()),
        components_(objective.size()),
        cone_(dimension_, objective.execution().simd, objective.ranks()) {
    for (std::size_t e = 0; e < flat.size(); ++e) add_direction(e, flat[e]);
    std::sort(aside.begin(), aside.end());
    RowEntries entries;
    Vector rates(dimension_);
    for (std::size_t m = 0; m < aside.size(); ++m) {
      if (m == 0 || aside[m].row != aside[m - 1].row) read_with_intercept(aside[m].row, entries);
      measure_rates(aside[m], entries, rates);
      if (!is_zero(rates)) faces_.emplace_back(aside[m], cone_.add_face(rates));
    }
  }

  /// Those of this rank's margins set aside that some escape raises. The others are finite, however large.
  [[nodiscard]] std::vector<Margin> infinite_margins() const {
    const std::vector<bool> is_open = cone_.open_faces();
    std::vector<Margin> infinite;
    for (const auto& [margin, face] : faces_) {
      if (is_open[face]) infinite.push_back(margin);
    }
    return infinite;
  }

  [[nodiscard]] Ways ways(const Vector& contrast) const {
    Vector rates(dimension_);
    Vector sizes(dimension_);
    for (std::size_t p = 0; p < contrast.size(); ++p) {
      for (const auto& [e, value] : components_[p]) {
        rates[e] += contrast[p] * value;
        sizes[e] += std::abs(contrast[p]) / unit(p);
      }
    }
    double largest = 0;
    for (std::size_t e = 0; e < dimension_; ++e) {
      if (std::abs(rates[e]) <= least_contrast_rate * sizes[e]) rates[e] = 0;
      largest = std::max(largest, std::abs(rates[e]));
    }
    if (largest == 0) return {};
    for (double& rate : rates) rate /= largest;  // so that the squares stay in range
    const double length = std::sqrt(dot(objective_.execution(), rates, rates));
    const auto can_go = [&](double sign) {
      Vector toward = rates;
      for (double& rate : toward) rate *= sign / length;
      return cone_.reaches(toward);
    };
    // Some escape moves the contrast, so if none lowers it, one raises it.
    if (!can_go(-1)) return {.up = true};
    return {.up = can_go(1), .down = true};
  }

 private:
  /// Each flat direction is scaled so that its largest component moves a score by up to 1. It was solved for with a
  /// Gram matrix, so a component, or an effect on a margin, that is smaller than this is rounding.
  static constexpr double rounding = 1e-10;
  /// A contrast's terms may cancel, so its rate must stand further above the rounding of each.
  static constexpr double least_contrast_rate = 1e-7;

  /// How far a unit of parameter p can move a score.
  [[nodiscard]] double unit(std::size_t p) const {
    const std::size_t j = p / objective_.outputs();
    return j < objective_.columns() ? objective_.statistics(j).magnitude() : 1;
  }

  void add_direction(std::size_t e, const Vector& direction) {
    double largest = 0;
    for (std::size_t p = 0; p < direction.size(); ++p) largest = std::max(largest, std::abs(direction[p]) * unit(p));
    for (std::size_t p = 0; p < direction.size(); ++p) {
      if (std::abs(direction[p]) * unit(p) > rounding * largest) components_[p].emplace_back(e, direction[p] / largest);
    }
  }

  void read_with_intercept(std::size_t row, RowEntries& entries) const {
    objective_.matrix().read_entries(row, entries);
    entries.append(1, objective_.columns());
  }

  /// How fast each flat direction raises a margin.
  void measure_rates(Margin margin, const RowEntries& entries, Vector& rates) const {
    const std::size_t outputs = objective_.outputs();
    const auto add_score = [&](std::size_t k, double sign) {
      if (outputs == 1 && k == 0) return;  // of two classes, the first has no score
      for (std::size_t p = 0; p < entries.count; ++p) {
        for (const auto& [e, value] : components_[entries.columns[p] * outputs + (outputs == 1 ? 0 : k)])
          rates[e] += sign * entries.values[p] * value;
      }
    };
    rates.set_to_zero();
    add_score(objective_.observations().class_of(margin.row), 1);
    add_score(margin.other, -1);
    for (double& rate : rates) rate = std::abs(rate) > rounding ? rate : 0;
  }

  const Conditioned& objective_;
  std::size_t dimension_;
  /// For each parameter: the flat directions that move it, and by how much.
  std::vector<std::vector<std::pair<std::size_t, double>>> components_;
  Cone cone_;
  /// The margins that some flat direction moves, each with its face of the cone.
  std::vector<std::pair<Margin, std::size_t>> faces_;
};

}  // namespace xlogistic::detail
