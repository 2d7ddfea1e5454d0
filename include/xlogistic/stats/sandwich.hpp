#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/matrix/gram_panel.hpp"
#include "xlogistic/stats/likelihood.hpp"

namespace xlogistic::detail {

/// The robust covariance I⁻¹·(Σ u·uᵀ)·I⁻¹, where u is the score of one independent unit: a row or a cluster.
class Sandwich {
 public:
  Sandwich(Conditioned& objective, const Likelihood::State& best)
      : objective_(objective), information_(best.curvature), curvature_(objective), places_(objective.columns()) {
    curvature_.move_to(best.point);
    for (std::size_t c = 0; c < objective.movable_columns().size(); ++c)
      places_[objective.movable_columns()[c]] = c + 1;
  }

  /// A row of weight s counts as s units.
  [[nodiscard]] Directions by_rows(double factor) const {
    return covariance(objective_.rows(), factor, [&](std::size_t i, double* score) {
      add_score(i, std::sqrt(objective_.observations().weight(i)), score);
    });
  }

  [[nodiscard]] Directions by_clusters(const std::vector<std::vector<std::size_t>>& clusters, double factor) const {
    return covariance(clusters.size(), factor, [&](std::size_t cluster, double* score) {
      for (const std::size_t i : clusters[cluster]) add_score(i, objective_.observations().weight(i), score);
    });
  }

 private:
  /// Adds weight·(p - y)·x, in the slots of the information.
  void add_score(std::size_t i, double weight, double* score) const {
    if (weight == 0) return;
    const Coordinates& coordinates = information_.coordinates();
    for (const Coordinates::Group& group : coordinates.groups()) {
      const bool is_own = objective_.observations().class_of(i) == (objective_.outputs() == 1 ? 1 : group.output);
      const double residual = weight * (curvature_.probabilities(group.output)[i] - (is_own ? 1 : 0));
      double* slots = score + group.first;
      slots[0] += residual;
      add_scaled(objective_.execution().simd, slots, -residual, &coordinates.centres[group.first],
                 group.columns.size() + 1, slots);
      objective_.matrix().read_row(
          i, [&](std::size_t j, double value) { slots[places_[j]] += places_[j] != 0 ? residual * value : 0; });
    }
  }

  [[nodiscard]] Directions covariance(std::size_t units, double factor, Callback<std::size_t, double*> add_unit) const {
    const std::size_t size = information_.coordinates().size();
    const Simd simd = objective_.execution().simd;
    std::vector<Symmetric> sums(parts_for(objective_.execution(), objective_.rows() * size * size));
    run_shares(units, sums.size(), [&](std::size_t part, Range range) {
      constexpr std::size_t batch = GramPanel<double>::capacity;
      GramPanel<double> panel(size, batch, simd);
      Vector scores(batch * size);
      const Vector ones(batch, 1);
      const Vector no_centres(size);
      for (std::size_t first = range.begin; first < range.end; first += batch) {
        const std::size_t count = std::min(batch, range.end - first);
        scores.set_to_zero();
        for (std::size_t u = 0; u < count; ++u) add_unit(first + u, &scores[u * size]);
        panel.add({scores.data(), size}, count, ones.data(), no_centres.data());
      }
      sums[part] = std::move(panel.sum());
    });
    Symmetric meat = total_of(std::move(sums), simd);
    meat.isolate(0);  // the panel's own column of ones
    const Cholesky root(std::move(meat), simd);
    Directions result;
    for (std::size_t slot = 1; slot <= size; ++slot) {
      if (std::ranges::binary_search(root.dropped(), slot)) continue;
      Vector row(size);
      for (std::size_t later = slot; later <= size; ++later)
        row[later - 1] = std::sqrt(factor) / objective_.total_weight() * root.upper()[slot][later];
      result.push_back(information_.solve_slots(std::move(row)));
    }
    return result;
  }

  Conditioned& objective_;
  const Information& information_;
  Curvature curvature_;
  /// Each column's slot within a group; 0 for none.
  Array<std::size_t> places_;
};

}  // namespace xlogistic::detail
