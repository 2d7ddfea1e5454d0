#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

#include "xlogistic/hessian/coordinates.hpp"
#include "xlogistic/hessian/narrow_hessian.hpp"
#include "xlogistic/hessian/row_sample.hpp"
#include "xlogistic/matrix/footprint.hpp"
#include "xlogistic/objective/rank_sums.hpp"

namespace xlogistic::detail {

struct HessianOptions {
  /// About how many rows to draw. 0 takes all.
  std::size_t sample = 0;
  bool in_single_precision = false;
  std::uint64_t seed = 0;
};

/// Forms the loss's Hessian over some coordinates, which are either one output or all of them.
class HessianBuilder {
 public:
  /// Sets the centres of `coordinates`.
  HessianBuilder(const Curvature& curvature, Coordinates& coordinates, const HessianOptions& options)
      : curvature_(curvature), objective_(curvature.objective()), coordinates_(coordinates), options_(options) {
    if (objective_.has_intercept() && !objective_.matrix().is_sparse()) centres_ = typical_row();
    coordinates.for_each_coefficient(
        [&](std::size_t index, std::size_t j, std::size_t /*parameter*/) { coordinates.centres[index] = centre(j); });
    edges_ = coordinates.groups().size() == 1 ? std::vector{Edge{coordinates.groups()[0].output}}
                                              : objective_.family().edges();
    if (options.sample > 0 && options.sample < objective_.rows() * edges_.size()) {
      sizes_ = objective_.row_sizes().data();
      spacing_ = total_importance() / static_cast<double>(options.sample);
    }
  }

  [[nodiscard]] Symmetric build() const {
    const std::size_t rows = objective_.own_rows();
    const std::size_t width = coordinates_.size() / coordinates_.groups().size();
    const std::size_t drawn = spacing_ > 0 ? options_.sample / objective_.ranks().size() : rows * edges_.size();
    const std::size_t parts = parts_for(objective_.execution(), drawn * (width * width / 8 + 2 * width) + 8 * rows);
    Symmetric total =
        own_share(Footprint(objective_.matrix(), objective_.outputs()).gram_parts(parts, coordinates_.size()));
    sum_over(objective_.ranks(), total);
    return total;
  }

  /// What this rank's rows add, formed by `parts` threads. It sends no message, so any thread may call it.
  [[nodiscard]] Symmetric own_share(std::size_t parts) const {
    Symmetric total = is_narrow() ? narrow_hessian(curvature_, coordinates_, parts) : edge_by_edge(parts);
    for (const Coordinates::Group& group : coordinates_.groups()) {
      if (!objective_.has_intercept()) total.isolate(group.first);
    }
    return total;
  }

 private:
  [[nodiscard]] bool is_narrow() const {
    const std::vector<std::size_t>& columns = coordinates_.groups()[0].columns;
    return spacing_ == 0 && coordinates_.groups().size() > 3 && columns.size() < narrow_width &&
           std::ranges::all_of(coordinates_.groups(), [&](const auto& group) { return group.columns == columns; });
  }

  /// The threads share out the edges, or the rows of the only edge.
  [[nodiscard]] Symmetric edge_by_edge(std::size_t parts) const {
    const std::size_t rows = objective_.own_rows();
    std::vector<Symmetric> sums(parts);
    run_parts(parts, [&](std::size_t part) {
      Random random((options_.seed * objective_.ranks().size() + objective_.ranks().rank()) * parts + part);
      RowSample sample;
      if (edges_.size() == 1) {
        sample.draw(curvature_, edges_[0], share(rows, part, parts), sizes_, spacing_, random);
        sums[part] = gram(sample, coordinates_.groups()[0].columns);
        return;
      }
      sums[part] = Symmetric(coordinates_.size());
      for (std::size_t e = part; e < edges_.size(); e += parts) {
        sample.draw(curvature_, edges_[e], {0, rows}, sizes_, spacing_, random);
        if (!sample.rows.empty()) add_edge(sample, edges_[e], sums[part]);
      }
    });
    return total_of(std::move(sums), objective_.execution().simd);
  }

  [[nodiscard]] double centre(std::size_t column) const { return centres_.empty() ? 0 : centres_[column]; }

  /// The mean of a few rows, weighted by curvature. The plain mean would let far rows, whose curvature is gone, drag
  /// the centre away from the rows that matter.
  [[nodiscard]] Vector typical_row() const {
    Vector mean(objective_.columns());
    double total = 0;
    Random random(0);
    const std::size_t rows = objective_.own_rows();
    // The centre need only be within the spread of the rows, and a small fit should not notice the time.
    const std::size_t draws = rows > 0 ? std::min<std::size_t>(12, 2 + rows / 32) : 0;
    for (std::size_t draw = 0; draw < draws; ++draw) {
      const std::size_t i = random.below(rows);
      double weight = 0;
      for (const Coordinates::Group& group : coordinates_.groups()) {
        const double p = curvature_.probabilities(group.output)[i];
        weight += objective_.observations().weight(i) * p * (1 - p);
      }
      if (weight == 0) continue;
      total += weight;
      objective_.matrix().read_row(i, [&](std::size_t j, double value) { mean[j] += weight * value; });
    }
    objective_.ranks().sum(mean, total);
    for (std::size_t j = 0; j < mean.size(); ++j)
      mean[j] = total > tiny ? mean[j] / total : objective_.statistics(j).mean;
    return mean;
  }

  [[nodiscard]] double total_importance() const {
    const std::size_t parts =
        parts_for(objective_.execution(), 8 * objective_.own_rows() * coordinates_.groups().size());
    double total = sum_over_shares(objective_.own_rows(), parts, [&](Range rows, double& sum) {
      for (const Coordinates::Group& group : coordinates_.groups()) {
        sum += RowSample::total_importance(curvature_, {group.output}, rows, sizes_);
      }
    });
    objective_.ranks().sum(total);
    return edges_.size() == 1 ? total : total / 2;  // each edge has two ends
  }

  [[nodiscard]] Symmetric gram(const RowSample& sample, Indices columns) const {
    Vector centres(columns.size());
    for (std::size_t c = 0; c < columns.size(); ++c) centres[c] = centre(columns[c]);
    return objective_.matrix().gram(
        {sample.rows, sample.weights.data(), columns, centres.data(), options_.in_single_precision});
  }

  /// Adds the edge's Gram matrix to the diagonal blocks of both its outputs, and subtracts it between them.
  void add_edge(const RowSample& sample, Edge edge, Symmetric& sum) const {
    const Coordinates::Group& first = coordinates_.groups()[edge.output];
    const Coordinates::Group& second = coordinates_.groups()[edge.other.value_or(edge.output)];
    std::vector<std::size_t> both;
    std::set_union(first.columns.begin(), first.columns.end(), second.columns.begin(), second.columns.end(),
                   std::back_inserter(both));
    Symmetric block = gram(sample, both);
    block.mirror();
    const auto places_of = [&](const Coordinates::Group& group) {
      std::vector<std::size_t> places{0};
      for (std::size_t place = 0; places.size() <= group.columns.size(); ++place) {
        if (both[place] == group.columns[places.size() - 1]) places.push_back(place + 1);
      }
      return places;
    };
    const std::vector<std::size_t> places[] = {places_of(first), places_of(second)};
    const std::size_t starts[] = {first.first, second.first};
    for (const auto& [a, b] : {std::pair{0U, 0U}, std::pair{1U, 1U}, std::pair{0U, 1U}}) {
      const double sign = a == b ? 1 : -1;
      for (std::size_t i = 0; i < places[a].size(); ++i) {
        const double* source = block[places[a][i]];
        double* target = sum[starts[a] + i] + starts[b];
        for (std::size_t j = a == b ? i : 0; j < places[b].size(); ++j) target[j] += sign * source[places[b][j]];
      }
    }
  }

  const Curvature& curvature_;
  Conditioned& objective_;
  const Coordinates& coordinates_;
  HessianOptions options_;
  Vector centres_;
  std::vector<Edge> edges_;
  /// As RowSample takes them.
  const double* sizes_ = nullptr;
  double spacing_ = 0;
};

}  // namespace xlogistic::detail
