#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "xlogistic/core/array.hpp"
#include "xlogistic/core/ranks.hpp"
#include "xlogistic/core/values.hpp"

namespace xlogistic::detail {

using Labels = Array<std::int64_t>;

template <Numbers Y>
Labels read_labels(const Y& y) {
  if constexpr (Expression<Y>) {
    const bool is_column = y.dimension() == 2 && *std::next(y.shape().begin()) == 1;
    if (y.dimension() != 1 && !is_column) fail("y must be one list of labels, but has ", y.dimension(), " dimensions");
  }
  Labels labels(static_cast<std::size_t>(std::size(y)));
  for_each_number(y, [out = labels.data()]<Number T>(std::size_t row, T value) {
    if constexpr (std::floating_point<T>) {
      const auto wide = static_cast<double>(value);
      if (!is_finite(wide) || std::abs(wide) >= 0x1p63 ||
          static_cast<double>(static_cast<std::int64_t>(wide)) != wide) {
        fail("labels must be whole numbers, but y has ", wide, " at row ", row);
      }
    } else if constexpr (std::unsigned_integral<T> && sizeof(T) == sizeof(std::int64_t)) {
      if (value >> 63U != 0) fail("labels must be below 2^63, but y has ", value, " at row ", row);
    }
    out[row] = static_cast<std::int64_t>(value);
  });
  return labels;
}

/// Sorted distinct labels, and the way from a label to its place among them.
class ClassIndex {
 public:
  /// With more classes than this, y is almost surely an id or a measurement.
  static constexpr std::size_t most = 10'000;

  ClassIndex() = default;

  /// The classes of all ranks' rows.
  ClassIndex(const Labels& labels, const Vector& weights, Ranks ranks = {}) {
    together(ranks.team(), [&] { add(labels, weights); });
    if (ranks.team() == nullptr) return;
    for (const std::int64_t label : ranks.joined(labels_)) {
      if (find(label) < 0) insert(label);
    }
  }

  static ClassIndex from_sorted(const Labels& labels) {
    ClassIndex index(labels, {});
    if (labels.size() < 2 || !std::ranges::equal(labels, index.labels()))
      fail("classes must be two or more distinct labels in ascending order");
    return index;
  }

  /// Takes in the labels of the rows with positive weight; `weights` is empty when all are.
  void add(const Labels& labels, const Vector& weights) {
    for (std::size_t i = 0; i < labels.size(); ++i) {
      if ((weights.empty() || weights[i] > 0) && find(labels[i]) < 0) insert(labels[i]);
    }
  }

  [[nodiscard]] const std::vector<std::int64_t>& labels() const { return labels_; }
  [[nodiscard]] std::size_t size() const { return labels_.size(); }

  /// -1 for a label that is not a class.
  [[nodiscard]] std::int32_t find(std::int64_t label) const {
    const Cached& cached = cache_[static_cast<std::uint64_t>(label) % std::size(cache_)];
    if (cached.label == label) return cached.place;
    const auto found = std::lower_bound(labels_.begin(), labels_.end(), label);
    return found != labels_.end() && *found == label ? static_cast<std::int32_t>(found - labels_.begin()) : -1;
  }

 private:
  void insert(std::int64_t label) {
    if (labels_.size() == most) fail("y has more than ", most, " distinct labels; is it an id or a measurement?");
    const auto added = labels_.insert(std::lower_bound(labels_.begin(), labels_.end(), label), label);
    const auto place = static_cast<std::int32_t>(added - labels_.begin());
    for (Cached& cached : cache_) cached.place += cached.place >= place ? 1 : 0;
    cache_[static_cast<std::uint64_t>(label) % std::size(cache_)] = {label, place};
  }

  /// A cache in front of the search, whose branches would be mispredicted on every second row.
  struct Cached {
    std::int64_t label = 0;
    std::int32_t place = -1;
  };

  std::vector<std::int64_t> labels_;
  Cached cache_[32];
};

}  // namespace xlogistic::detail
