#pragma once

// What the weights of the rows stand for. The estimates are the same either way, but errors and folds are not.

#include <cmath>
#include <cstddef>
#include <iomanip>
#include <span>
#include <string>
#include <string_view>

#include "xlogistic/core/ranks.hpp"
#include "xlogistic/model/options.hpp"

namespace xlogistic {

enum class WeightKind {
  automatic,  ///< counts if all weights are whole numbers, and otherwise sampling weights
  counts,     ///< a row of weight 3 is three observations
  sampling,   ///< a row is one observation, which stands for others in a population
};

constexpr std::string_view to_string(WeightKind kind) {
  constexpr std::string_view names[] = {"automatic", "counts", "sampling"};
  return names[static_cast<std::size_t>(kind)];
}

/// What the weights of some rows are taken for.
struct Weighting {
  WeightKind declared = WeightKind::automatic;
  bool has_class_weights = false;
  bool has_weights = false;
  bool are_whole = true;
  /// Those with a positive weight.
  std::size_t rows = 0;
  /// How many observations the rows stand for: the sum of their weights, before any class weights.
  double total = 0;

  /// Of `count` rows that are fitted with these options. All ranks of a team call this together.
  static Weighting of(std::size_t count, const FitOptions& options, WeightKind declared = WeightKind::automatic) {
    Weighting result{declared, options.class_weights.balanced || !options.class_weights.by_label.empty()};
    result.add(count, options.weights);
    const detail::Ranks ranks(options.team);
    result.has_weights = ranks.any(result.has_weights);
    result.are_whole = !ranks.any(!result.are_whole);
    result.rows = ranks.total(result.rows);
    ranks.sum(result.total);
    return result;
  }

  /// Takes in `count` more rows. `weights` is empty if each has weight 1.
  void add(std::size_t count, std::span<const double> weights) {
    // A count that was computed, such as 0.1·30, may be off in its last few bits.
    constexpr double rounding = 1e-14;
    if (weights.empty()) {
      rows += count;
      total += static_cast<double>(count);
    }
    for (const double weight : weights) {
      has_weights = true;
      are_whole = are_whole && std::abs(weight - std::nearbyint(weight)) <= rounding * weight;
      rows += weight > 0 ? 1 : 0;
      total += weight;
    }
  }

  /// Never `automatic`.
  [[nodiscard]] WeightKind kind() const {
    if (declared != WeightKind::automatic) return declared;
    return are_whole ? WeightKind::counts : WeightKind::sampling;
  }

  [[nodiscard]] bool is_sampling() const { return kind() == WeightKind::sampling; }

  /// Whether the weighted log-loss is a true likelihood, as tests, profiles and Firth's fit need.
  [[nodiscard]] bool has_likelihood() const { return !is_sampling() && !has_class_weights; }

  /// Class weights are no counts, so errors hold for them only if they are design-based or clustered.
  [[nodiscard]] bool needs_clusters() const { return has_class_weights && !is_sampling(); }
};

namespace detail {

inline constexpr const char* class_weights_warning =
    "The classes are reweighted, so the model's probabilities are no longer risks: they are those of a population "
    "with other shares of the classes.";

}  // namespace detail

/// Sentences on what the weights were taken for, and on what class weights do. Empty without either.
inline std::string describe(const Weighting& weighting) {
  std::string text;
  if (weighting.has_weights) {
    const bool is_inferred = weighting.declared == WeightKind::automatic;
    const char* reason = weighting.are_whole ? "whole numbers, so they are " : "not whole numbers, so they are ";
    text = detail::join("The weights are ", is_inferred ? reason : "", "taken for ",
                        weighting.is_sampling() ? "sampling weights: " : "counts: ", weighting.rows,
                        weighting.rows == 1 ? " row stands for " : " rows stand for ", std::setprecision(12),
                        weighting.total, weighting.is_sampling() ? " people or other units." : " observations.");
  }
  if (weighting.has_class_weights) text.append(text.empty() ? "" : " ").append(detail::class_weights_warning);
  return text;
}

}  // namespace xlogistic
