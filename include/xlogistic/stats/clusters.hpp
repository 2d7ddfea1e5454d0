#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/model/folds.hpp"

namespace xlogistic::detail {

/// This rank's rows of each cluster that has any weight.
class Clusters {
 public:
  using Members = std::vector<std::vector<std::size_t>>;

  Clusters() = default;

  Clusters(const Values& ids, const Observations& observations) {
    const Ranks ranks = observations.ranks;
    Members own;
    together(ranks.team(), [&] { own = rows_by_id("clusters", ids, observations.rows); });
    std::erase_if(own, [&](const auto& rows) {
      return std::ranges::all_of(rows, [&](std::size_t i) { return observations.weight(i) == 0; });
    });
    std::vector<double> own_ids;
    for (const auto& rows : own) own_ids.push_back(ids[rows[0]]);
    const std::vector<double> split_ids = held_by_several(own_ids, ranks);
    split_.resize(split_ids.size());
    for (std::size_t c = 0; c < own.size(); ++c) {
      const auto found = std::ranges::lower_bound(split_ids, own_ids[c]);
      const bool is_split = found != split_ids.end() && *found == own_ids[c];
      (is_split ? split_[static_cast<std::size_t>(found - split_ids.begin())] : whole_.emplace_back()) =
          std::move(own[c]);
    }
    count_ = ranks.total(whole_.size()) + split_.size();
    if (count_ < 2) fail("a clustered covariance needs at least 2 clusters, but there is 1");
  }

  /// Over all ranks.
  [[nodiscard]] std::size_t count() const { return count_; }
  /// Those that lie on this rank alone.
  [[nodiscard]] const Members& whole() const { return whole_; }
  /// All that lie on several ranks, in the same order on each.
  [[nodiscard]] const Members& split() const { return split_; }

 private:
  /// Both ascend. Only the ids within another rank's range are sent, so rows that are sorted by id send next to none.
  static std::vector<double> held_by_several(const std::vector<double>& ids, Ranks ranks) {
    const std::vector<double> ranges =
        ranks.joined<double>({ids.empty() ? unbounded : ids.front(), ids.empty() ? -unbounded : ids.back()});
    std::vector<double> doubtful;
    for (const double id : ids) {
      std::size_t holders = 0;
      for (std::size_t r = 0; r < ranges.size(); r += 2) holders += ranges[r] <= id && id <= ranges[r + 1] ? 1U : 0U;
      if (holders > 1) doubtful.push_back(id);
    }
    doubtful = ranks.joined(std::move(doubtful));
    std::sort(doubtful.begin(), doubtful.end());
    std::vector<double> repeated;
    for (std::size_t n = 1; n < doubtful.size(); ++n) {
      if (doubtful[n] == doubtful[n - 1] && (repeated.empty() || repeated.back() != doubtful[n]))
        repeated.push_back(doubtful[n]);
    }
    return repeated;
  }

  Members whole_;
  Members split_;
  std::size_t count_ = 0;
};

}  // namespace xlogistic::detail
