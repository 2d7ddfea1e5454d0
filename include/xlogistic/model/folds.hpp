#pragma once

// The ways to divide observations among the folds of a cross-validation.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "xlogistic/core/ids.hpp"
#include "xlogistic/core/random.hpp"
#include "xlogistic/model/fold.hpp"
#include "xlogistic/model/hypergeometric.hpp"
#include "xlogistic/model/input.hpp"

namespace xlogistic::detail {

inline Folds folds_of_whole_rows(std::size_t count, const std::vector<std::size_t>& fold_of_row) {
  Folds folds(count);
  for (std::size_t i = 0; i < fold_of_row.size(); ++i) folds[fold_of_row[i]].add(i);
  return folds;
}

/// Deals each class's rows, shuffled, round the folds.
inline Folds stratified_folds(const Observations& observations, std::size_t count, std::uint64_t seed) {
  if (const auto rows = static_cast<std::size_t>(std::ranges::count_if(
          all_indices(observations.rows), [&](std::size_t i) { return observations.weight(i) > 0; }));
      rows < count) {
    fail("there are ", rows, " rows, too few for ", count, " folds");
  }
  // Rows without weight come last, so that they change nothing.
  const std::size_t classes = observations.class_totals.size();
  std::vector<std::vector<std::size_t>> members(classes + 1);
  for (std::size_t i = 0; i < observations.rows; ++i)
    members[observations.weight(i) > 0 ? observations.class_of(i) : classes].push_back(i);
  std::vector<std::size_t> fold_of_row(observations.rows);
  Random random(seed);
  std::size_t dealt = 0;
  for (std::vector<std::size_t>& rows : members) {
    random.shuffle(rows);
    for (const std::size_t i : rows) fold_of_row[i] = dealt++ % count;
  }
  return folds_of_whole_rows(count, fold_of_row);
}

/// The same for rows that each stand for counts[row] observations. The folds are distributed as if the observations had
/// a row each: every fold draws its quota of each class, without replacement, from what the folds before it left.
///
/// An even split of each count would not do. Every fold would be a small copy of its training part, so that
/// overfitting would cost nothing.
inline Folds folds_of_counts(const Observations& observations, std::span<const double> counts, std::size_t count,
                             std::uint64_t seed) {
  const auto whole_count = [&](std::size_t i) {
    return observations.weight(i) > 0 ? std::max(std::round(counts[i]), 1.0) : 0.0;
  };
  Vector left(observations.rows);
  std::vector<double> class_left(observations.class_totals.size());
  for (std::size_t i = 0; i < observations.rows; ++i) class_left[observations.class_of(i)] += left[i] = whole_count(i);
  double total = 0;
  for (const double class_total : class_left) total += class_total;
  if (total < static_cast<double>(count)) fail("there are ", total, " observations, too few for ", count, " folds");

  Folds folds(count);
  Random random(seed);
  for (std::size_t fold = 0; fold < count; ++fold) {
    // Rounding the running sum over the classes keeps the sizes of the folds within 1 of each other.
    const auto folds_left = static_cast<double>(count - fold);
    std::vector<double> population = class_left;
    std::vector<double> quota(population.size());
    double sum = 0;
    for (std::size_t k = 0; k < quota.size(); ++k) {
      const double extra = std::fmod(population[k], folds_left);
      quota[k] =
          (population[k] - extra) / folds_left + std::ceil((sum + extra) / folds_left) - std::ceil(sum / folds_left);
      sum += extra;
      class_left[k] = 0;
    }
    for (std::size_t i = 0; i < observations.rows; ++i) {
      const std::size_t k = observations.class_of(i);
      const double held = fold + 1 == count ? left[i] : draw_hypergeometric(random, left[i], quota[k], population[k]);
      population[k] -= left[i];
      quota[k] = std::max(quota[k] - held, 0.0);
      class_left[k] += left[i] -= held;
      if (held > 0) folds[fold].add(i, held / whole_count(i));
      if (observations.weight(i) == 0 && i % count == fold) folds[fold].add(i);
    }
  }
  return folds;
}

inline Folds given_folds(const Ids& ids, std::size_t rows) {
  Folds folds;
  for (std::vector<std::size_t>& members : ids.rows_of_each("fold_of_row", rows)) {
    std::vector<double> shares(members.size(), 1);
    folds.push_back({std::move(members), std::move(shares)});
  }
  if (folds.size() < 2) fail("fold_of_row names only one fold");
  return folds;
}

/// Keeps each group whole. From the largest down, each goes to the fold that so far has least of its classes.
inline Folds grouped_folds(const Observations& observations, const Ids& ids, std::size_t count, std::uint64_t seed) {
  const auto groups = ids.rows_of_each("groups", observations.rows);
  if (groups.size() < count) fail("there are ", groups.size(), " groups, too few for ", count, " folds");
  std::vector<std::size_t> order = all_indices(groups.size());
  Random(seed).shuffle(order);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t g) { return groups[g].size(); });
  const std::size_t classes = observations.class_totals.size();
  Vector shares(count * classes);
  Vector sizes(count);
  std::vector<std::size_t> fold_of_row(observations.rows);
  const auto share_of = [&](std::size_t i) {
    return observations.weight(i) / observations.class_totals[observations.class_of(i)];
  };
  for (const std::size_t g : order) {
    const auto crowding = [&](std::size_t fold) {
      double sum = 0;
      for (const std::size_t i : groups[g]) sum += share_of(i) * shares[fold * classes + observations.class_of(i)];
      return std::array{sum, sizes[fold]};
    };
    const std::size_t fold = std::ranges::min(all_indices(count), {}, crowding);
    for (const std::size_t i : groups[g]) {
      fold_of_row[i] = fold;
      shares[fold * classes + observations.class_of(i)] += share_of(i);
      sizes[fold] += observations.weight(i);
    }
  }
  return folds_of_whole_rows(count, fold_of_row);
}

}  // namespace xlogistic::detail
