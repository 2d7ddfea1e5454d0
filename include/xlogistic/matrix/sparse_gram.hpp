#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "xlogistic/matrix/sparse_kernels.hpp"
#include "xlogistic/matrix/symmetric.hpp"

namespace xlogistic::detail {

/// Sums a Gram matrix over sparse rows. Each stored value adds the rest of its row to one line of the sum. A sum that
/// outgrows the cache takes a batch of rows one line at a time, so that the line stays in cache for the whole batch.
class SparseGram {
 public:
  SparseGram(std::size_t columns, std::size_t rows)
      : sum_(columns + 1),
        batch_(columns < cached_columns ? 0 : std::min(batch_values, rows * sum_.size())),
        values_(batch_ + sum_.size()),
        indices_(values_.size()),
        latest_(batch_ > 0 ? sum_.size() : 0),
        links_(batch_ > 0 ? values_.size() : 0) {}

  /// Adds weight·z·zᵀ, z = (1, x). write(values, indices) stores x, with indices from 1, and returns its length.
  template <std::invocable<double*, std::uint32_t*> Write>
  void add(double weight, const Write& write) {
    const std::size_t first = filled_;
    values_[first] = 1;
    indices_[first] = 0;
    const std::size_t end = first + 1 + write(&values_[first + 1], &indices_[first + 1]);
    if (batch_ == 0) {
      for (std::size_t at = first; at < end; ++at) add_rest(at, end, weight * values_[at]);
      return;
    }
    const double root = std::sqrt(weight);
    for (std::size_t at = first; at < end; ++at) {
      values_[at] *= root;
      links_[at] = {std::exchange(latest_[indices_[at]], static_cast<std::uint32_t>(at + 1)),
                    static_cast<std::uint32_t>(end)};
    }
    filled_ = end;
    if (filled_ >= batch_) add_batch();
  }

  Symmetric finish() && {
    add_batch();
    // Rows with unsorted indices have added to the lower triangle.
    for (std::size_t i = 0; i < sum_.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (sum_[i][j] != 0) sum_[j][i] += sum_[i][j];
      }
    }
    return std::move(sum_);
  }

 private:
  /// With fewer columns the sum fits the second-level cache, and rows are added at once.
  static constexpr std::size_t cached_columns = 300;
  /// A batch of this many values, with its indices and links, fits there too.
  static constexpr std::size_t batch_values = 32'768;

  /// Chains the values of one column. Places count from 1, and 0 ends the chain.
  struct Link {
    std::uint32_t earlier = 0;
    std::uint32_t row_end = 0;
  };

  XLOGISTIC_KERNEL void add_rest(std::size_t at, std::size_t end, double factor) {
    StoredValues<double, std::uint32_t>{&values_[at], &indices_[at], end - at}.add_to(factor, sum_[indices_[at]]);
  }

  XLOGISTIC_OUT_OF_LINE void add_batch() {
    for (std::uint32_t& latest : latest_) {
      for (std::size_t place = std::exchange(latest, 0); place != 0; place = links_[place - 1].earlier)
        add_rest(place - 1, links_[place - 1].row_end, values_[place - 1]);
    }
    filled_ = 0;
  }

  Symmetric sum_;
  /// How many values wait before they are added.
  std::size_t batch_;
  std::size_t filled_ = 0;
  Vector values_;
  Array<std::uint32_t> indices_;
  Array<std::uint32_t> latest_;
  std::vector<Link> links_;
};

}  // namespace xlogistic::detail
