#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "xlogistic/core/random.hpp"
#include "xlogistic/model/input.hpp"

namespace xlogistic::detail {

/// The fold of each row, from 0.
struct Folds {
  std::size_t count;
  std::vector<std::size_t> of_row;
};

/// Deals each class's rows, shuffled, round the folds.
inline Folds stratified_folds(const Responses& responses, std::size_t count, std::uint64_t seed) {
  const Observations& observations = responses.observations;
  // Rows without weight come last, so that they change nothing.
  std::vector<std::vector<std::size_t>> members(responses.classes.size() + 1);
  for (std::size_t i = 0; i < observations.rows; ++i) {
    members[observations.weight(i) > 0 ? observations.class_of(i) : responses.classes.size()].push_back(i);
  }
  Folds folds{count, std::vector<std::size_t>(observations.rows)};
  Random random(seed);
  std::size_t dealt = 0;
  for (std::size_t k = 0; k < members.size(); ++k) {
    if (k < responses.classes.size() && members[k].size() < count) {
      fail("class ", responses.classes.labels()[k], " has ", members[k].size(),
           members[k].size() == 1 ? " row" : " rows", ", too few for ", count,
           " folds; use fewer folds or merge rare classes");
    }
    random.shuffle(members[k]);
    for (const std::size_t i : members[k]) folds.of_row[i] = dealt++ % count;
  }
  return folds;
}

/// The rows of each distinct id, by ascending id.
inline std::vector<std::vector<std::size_t>> rows_by_id(const char* name, const Values& ids, std::size_t rows) {
  require_one_for_each_row(name, ids.size(), rows);
  std::map<double, std::vector<std::size_t>> found;
  for (std::size_t i = 0; i < rows; ++i) {
    if (!is_finite(ids[i])) fail(name, " has ", ids[i], " at row ", i);
    found[ids[i]].push_back(i);
  }
  std::vector<std::vector<std::size_t>> result;
  result.reserve(found.size());
  for (auto& entry : found) result.push_back(std::move(entry.second));
  return result;
}

inline Folds given_folds(const Values& ids, std::size_t rows) {
  Folds folds{0, std::vector<std::size_t>(rows)};
  for (const auto& members : rows_by_id("fold_of_row", ids, rows)) {
    for (const std::size_t i : members) folds.of_row[i] = folds.count;
    ++folds.count;
  }
  if (folds.count < 2) fail("fold_of_row names only one fold");
  return folds;
}

/// Keeps each group whole. From the largest down, each goes to the fold that so far has least of its classes.
inline Folds grouped_folds(const Observations& observations, const Values& ids, std::size_t count, std::uint64_t seed) {
  const auto groups = rows_by_id("groups", ids, observations.rows);
  if (groups.size() < count) fail("there are ", groups.size(), " groups, too few for ", count, " folds");
  std::vector<std::size_t> order = all_indices(groups.size());
  Random(seed).shuffle(order);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t g) { return groups[g].size(); });
  const std::size_t classes = observations.class_totals.size();
  Vector shares(count * classes);
  Vector sizes(count);
  Folds folds{count, std::vector<std::size_t>(observations.rows)};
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
      folds.of_row[i] = fold;
      shares[fold * classes + observations.class_of(i)] += share_of(i);
      sizes[fold] += observations.weight(i);
    }
  }
  return folds;
}

/// Every class must be in every training set and, if `in_every_fold`, in every held-out fold.
inline void require_all_classes(const Folds& folds, const Responses& responses, bool in_every_fold) {
  const Observations& observations = responses.observations;
  const std::size_t classes = responses.classes.size();
  std::vector<std::size_t> in_fold(folds.count * classes);
  std::vector<std::size_t> in_all(classes);
  for (std::size_t i = 0; i < observations.rows; ++i) {
    if (observations.weight(i) == 0) continue;
    ++in_fold[folds.of_row[i] * classes + observations.class_of(i)];
    ++in_all[observations.class_of(i)];
  }
  for (std::size_t fold = 0; fold < folds.count; ++fold) {
    std::size_t rows = 0;
    for (std::size_t k = 0; k < classes; ++k) {
      const std::size_t held = in_fold[fold * classes + k];
      const std::int64_t label = responses.classes.labels()[k];
      if (held == in_all[k])
        fail("all rows of class ", label, " are in fold ", fold, ", so its training set would have none");
      if (held == 0 && in_every_fold) fail("fold ", fold, " has no row of class ", label, ", so it has no AUC");
      rows += held;
    }
    if (rows == 0) fail("fold ", fold, " has no row with positive weight");
  }
}

}  // namespace xlogistic::detail
