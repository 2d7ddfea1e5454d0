#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/hessian/factored_hessian.hpp"

namespace xlogistic::detail {

/// The Hessian as factored diagonal blocks: one over all outputs, or one for each.
/// The outputs' blocks are dealt round the ranks, and a block is only factored and solved with by its holder.
class HessianBlocks {
 public:
  HessianBlocks() = default;

  static HessianBlocks whole(const Curvature& curvature, const HessianOptions& options) {
    HessianBlocks result;
    result.held_.emplace_back(curvature, Coordinates::all(curvature.objective()), options);
    return result;
  }

  static HessianBlocks by_output(const Curvature& curvature, const HessianOptions& options) {
    const Conditioned& objective = curvature.objective();
    const Ranks ranks = objective.ranks();
    const std::size_t outputs = objective.outputs();
    std::vector<Coordinates> coordinates(outputs, Coordinates(objective));
    std::vector<HessianBuilder> builders;
    for (std::size_t k = 0; k < outputs; ++k) {
      coordinates[k].add(k, objective.movable_columns());
      builders.emplace_back(curvature, coordinates[k], options);
    }
    std::vector<Symmetric> matrices(outputs);
    deal(objective.execution(), outputs, [&](std::size_t k) { matrices[k] = builders[k].own_share(1); });
    for (std::size_t k = 0; k < outputs; ++k) sum_over(ranks, matrices[k], k % ranks.size());

    HessianBlocks result;
    result.holders_ = ranks;
    result.outputs_ = outputs;
    result.held_.resize((outputs + ranks.size() - 1 - ranks.rank()) / ranks.size());
    deal(objective.execution(), result.held_.size(), [&](std::size_t n) {
      const std::size_t k = ranks.rank() + n * ranks.size();
      result.held_[n] = {objective, std::move(coordinates[k]), std::move(matrices[k]), options.in_single_precision};
    });
    return result;
  }

  // As in FactoredHessian, for any block.
  [[nodiscard]] bool is_singular() const { return any(&FactoredHessian::is_singular); }
  [[nodiscard]] bool drops_a_direction() const { return any(&FactoredHessian::drops_a_direction); }

  /// Replaces v by H⁻¹v.
  void solve(Vector& v) {
    for (FactoredHessian& block : held_) block.solve(v);
    const std::size_t ranks = holders_.size();
    if (ranks == 1) return;
    for (std::size_t k = 0; k < outputs_; ++k) {
      if (k % ranks == holders_.rank()) continue;
      for (std::size_t p = k; p < v.size(); p += outputs_) v[p] = 0;
    }
    holders_.sum(v);
  }

 private:
  [[nodiscard]] bool any(bool (FactoredHessian::*test)() const) const {
    return holders_.any(std::ranges::any_of(held_, test));
  }

  /// Deals jobs 0 … count - 1 round the threads.
  static void deal(const Execution& execution, std::size_t count, Callback<std::size_t> job) {
    const std::size_t parts = std::min(count, execution.threads);
    run_parts(parts, [&](std::size_t part) {
      for (std::size_t n = part; n < count; n += parts) job(n);
    });
  }

  /// This process alone if it holds every block.
  Ranks holders_;
  std::size_t outputs_ = 0;
  std::vector<FactoredHessian> held_;
};

}  // namespace xlogistic::detail
