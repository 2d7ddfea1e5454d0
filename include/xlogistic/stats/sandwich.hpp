#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/matrix/footprint.hpp"
#include "xlogistic/matrix/gram_panel.hpp"
#include "xlogistic/model/weighting.hpp"
#include "xlogistic/stats/clusters.hpp"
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

  /// A row with the count s is s units. A row with the sampling weight s is one unit, whose score is s times its own.
  [[nodiscard]] Directions by_rows(WeightKind kind, double factor) const {
    Vector weights(objective_.own_rows());
    for (std::size_t i = 0; i < weights.size(); ++i)
      weights[i] = share_of(i) * (kind == WeightKind::sampling ? share_of(i) : 1);
    if (kind != WeightKind::sampling) factor /= objective_.total_weight();
    if (objective_.outputs() == 1) return covariance(squared_residual_gram(weights), factor);
    const auto add_row = [&](std::size_t i, double* score) { add_score(i, std::sqrt(weights[i]), score); };
    return covariance(outer_products(objective_.own_rows(), add_row), factor);
  }

  [[nodiscard]] Directions by_clusters(const Clusters& clusters, double factor) const {
    Symmetric meat = outer_products(clusters.whole().size(),
                                    [&](std::size_t c, double* score) { add_scores(clusters.whole()[c], score); });
    // A split cluster's score is summed over the ranks before it is squared, and each rank squares its share.
    const Ranks ranks = objective_.ranks();
    const std::size_t size = information_.coordinates().size();
    constexpr std::size_t batch = 4096;
    for (std::size_t first = 0; first < clusters.split().size(); first += batch) {
      const std::size_t count = std::min(batch, clusters.split().size() - first);
      Vector scores(count * size);
      for (std::size_t c = 0; c < count; ++c) add_scores(clusters.split()[first + c], &scores[c * size]);
      ranks.sum(scores);
      const Range own = share(count, ranks.rank(), ranks.size());
      const auto copy = [&](std::size_t c, double* score) {
        std::copy_n(&scores[(own.begin + c) * size], size, score);
      };
      meat.add(outer_products(own.size(), copy), objective_.execution().simd);
    }
    return covariance(std::move(meat), factor);
  }

 private:
  /// The information is divided by the total weight too. Squares of shares cannot overflow.
  [[nodiscard]] double share_of(std::size_t i) const {
    return objective_.observations().weight(i) / objective_.total_weight();
  }

  /// With one output, Σ u·uᵀ over the rows is a Gram matrix, which sparse rows make cheap.
  [[nodiscard]] Symmetric squared_residual_gram(const Vector& row_weights) const {
    std::vector<std::size_t> rows;
    std::vector<double> weights;
    for (std::size_t i = 0; i < objective_.own_rows(); ++i) {
      if (row_weights[i] == 0) continue;
      const double wrong = curvature_.of_class(1 - objective_.observations().class_of(i))[i];
      rows.push_back(i);
      weights.push_back(row_weights[i] * wrong * wrong);
    }
    const Indices columns = objective_.movable_columns();
    Vector centres(columns.size());
    std::copy_n(information_.coordinates().centres.begin() + 1, columns.size(), centres.begin());
    const Symmetric gram = gram_on_threads(objective_.matrix(), {rows, weights.data(), columns, centres.data()});
    Symmetric meat(gram.size() + 1);
    for (std::size_t a = 0; a < gram.size(); ++a) std::copy(gram[a] + a, gram[a] + gram.size(), meat[a + 1] + a + 1);
    return meat;
  }

  /// Adds weight·(p - y)·x, in the coordinates of the information.
  void add_score(std::size_t i, double weight, double* score) const {
    if (weight == 0) return;
    const Coordinates& coordinates = information_.coordinates();
    for (const Coordinates::Group& group : coordinates.groups()) {
      const bool is_own = objective_.observations().class_of(i) == (objective_.outputs() == 1 ? 1 : group.output);
      const double residual = weight * (curvature_.probabilities(group.output)[i] - (is_own ? 1 : 0));
      double* entries = score + group.first;
      entries[0] += residual;
      add_scaled(objective_.execution().simd, entries, -residual, &coordinates.centres[group.first],
                 group.columns.size() + 1, entries);
      objective_.matrix().read_row(
          i, [&](std::size_t j, double value) { entries[places_[j]] += places_[j] != 0 ? residual * value : 0; });
    }
  }

  void add_scores(Indices rows, double* score) const {
    for (const std::size_t i : rows) add_score(i, share_of(i), score);
  }

  /// Σ z·zᵀ, with z = (1, u), over this rank's units.
  [[nodiscard]] Symmetric outer_products(std::size_t units, Callback<std::size_t, double*> add_unit) const {
    const std::size_t size = information_.coordinates().size();
    const Execution& execution = objective_.execution();
    const std::size_t parts = parts_for(execution, objective_.own_rows() * size * size);
    return detail::outer_products(units, size, Footprint(objective_.matrix()).gram_parts(parts, size), execution.simd,
                                  add_unit);
  }

  [[nodiscard]] Directions covariance(Symmetric meat, double factor) const {
    const std::size_t size = information_.coordinates().size();
    sum_over(objective_.ranks(), meat);
    meat.isolate(0);  // the panel's own column of ones
    const Cholesky root(std::move(meat), objective_.execution().simd);
    Directions result(size);
    run_shares(size, parts_for(objective_.execution(), size * size * size), [&](std::size_t /*part*/, Range range) {
      for (std::size_t index = range.begin + 1; index <= range.end; ++index) {
        if (std::ranges::binary_search(root.dropped(), index)) continue;
        Vector row(size);
        for (std::size_t later = index; later <= size; ++later)
          row[later - 1] = std::sqrt(factor) * root.upper()[index][later];
        result[index - 1] = information_.solve_in_coordinates(std::move(row));
      }
    });
    std::erase_if(result, [](const Vector& direction) { return direction.empty(); });
    return result;
  }

  Conditioned& objective_;
  const Information& information_;
  Curvature curvature_;
  /// Each column's index within a group; 0 for none.
  Array<std::size_t> places_;
};

}  // namespace xlogistic::detail
