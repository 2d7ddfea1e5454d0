#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "xlogistic/metrics/probability.hpp"
#include "xlogistic/metrics/ranking.hpp"
#include "xlogistic/model/fold.hpp"
#include "xlogistic/model/path.hpp"

namespace xlogistic {

enum class Metric { log_loss, auc, accuracy, brier };

namespace detail {

/// A path fitted without one fold, and its scores on that fold.
///
/// The held-out share is taken off the weights, and weight 0 equals no row: X is not copied, nothing is learned from
/// them, standardisation included, and the fit scores them on the way.
class FoldFit {
 public:
  FoldFit() = default;

  FoldFit(const Matrix& matrix, const Responses& all, const Fold& fold, const PathOptions& options, bool balanced,
          Metric metric);

  /// Of the held-out rows. It is 0 if they have no score, as a fold that lacks a class has no AUC.
  [[nodiscard]] double weight() const { return weight_; }
  [[nodiscard]] double score(std::size_t strength) const { return scores_[strength]; }
  [[nodiscard]] const FittedPath& path() const { return path_; }

 private:
  double weight_ = 0;
  std::vector<double> scores_;
  FittedPath path_;
};

}  // namespace detail
}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/model/fold_fit.ipp"
#endif
