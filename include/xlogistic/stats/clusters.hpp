#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "xlogistic/core/ids.hpp"
#include "xlogistic/objective/observations.hpp"

namespace xlogistic::detail {

/// This rank's rows of each cluster that has any weight.
class Clusters {
 public:
  using Members = std::vector<std::vector<std::size_t>>;

  Clusters() = default;

  Clusters(const Ids& ids, const Observations& observations) {
    const Ranks ranks = observations.ranks;
    Members own;
    together(ranks.team(), [&] { own = ids.rows_of_each("clusters", observations.rows); });
    std::erase_if(own, [&](const auto& rows) {
      return std::ranges::all_of(rows, [&](std::size_t i) { return observations.weight(i) == 0; });
    });
    const Names split_ids = ranks.size() > 1 ? held_by_several(ids, own, ranks) : Names();
    split_.resize(split_ids.size());
    for (std::vector<std::size_t>& rows : own) {
      const std::string& id = ids.text(rows[0]);
      const auto found = std::ranges::lower_bound(split_ids, id, comes_before);
      const bool is_split = found != split_ids.end() && *found == id;
      (is_split ? split_[static_cast<std::size_t>(found - split_ids.begin())] : whole_.emplace_back()) =
          std::move(rows);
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
  using Names = std::vector<std::string>;

  /// Shorter texts come first, so that whole numbers keep their order.
  static bool comes_before(const std::string& a, const std::string& b) {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  }

  /// Every rank's texts, one rank after another.
  static Names joined(const Names& own, Ranks ranks) {
    std::vector<std::size_t> lengths;
    std::vector<char> bytes;
    for (const std::string& text : own) {
      lengths.push_back(text.size());
      bytes.insert(bytes.end(), text.begin(), text.end());
    }
    bytes = ranks.joined(std::move(bytes));
    Names all;
    const char* next = bytes.data();
    for (const std::size_t length : ranks.joined(std::move(lengths)))
      all.emplace_back(std::exchange(next, next + length), length);
    return all;
  }

  /// Ascending. Only the ids within another rank's range are sent, so rows that are sorted by id send next to none.
  static Names held_by_several(const Ids& ids, const Members& own, Ranks ranks) {
    Names doubtful;
    for (const auto& rows : own) doubtful.push_back(ids.text(rows[0]));
    Names ends;
    if (!own.empty()) ends = {std::ranges::min(doubtful, comes_before), std::ranges::max(doubtful, comes_before)};
    ends = joined(ends, ranks);
    std::erase_if(doubtful, [&](const std::string& id) {
      std::size_t holders = 0;
      for (std::size_t r = 0; r < ends.size(); r += 2)
        holders += comes_before(id, ends[r]) || comes_before(ends[r + 1], id) ? 0U : 1U;
      return holders < 2;
    });
    doubtful = joined(doubtful, ranks);
    std::ranges::sort(doubtful, comes_before);
    Names repeated;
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
