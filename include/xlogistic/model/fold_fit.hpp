#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "xlogistic/metrics/probability.hpp"
#include "xlogistic/metrics/ranking.hpp"
#include "xlogistic/model/folds.hpp"
#include "xlogistic/model/path.hpp"

namespace xlogistic {

enum class Metric { log_loss, auc, accuracy, brier };

namespace detail {

/// A path fitted without one fold, and its scores on that fold.
///
/// The held-out rows get weight 0, which equals no row: X is not copied, nothing is learned from them, standardisation
/// included, and the fit scores them on the way.
class FoldFit {
 public:
  FoldFit() = default;

  FoldFit(const Matrix& matrix, const Responses& all, const Folds& folds, std::size_t fold, const PathOptions& options,
          bool balanced, Metric metric);

  [[nodiscard]] double weight() const { return weight_; }
  [[nodiscard]] double score(std::size_t strength) const { return scores_[strength]; }
  [[nodiscard]] const FittedPath& path() const { return path_; }

 private:
  [[nodiscard]] double measure(Metric metric, const Family& family, const Observations& held_out,
                               const RowTable& all_scores) const;

  std::vector<std::size_t> rows_;
  double weight_ = 0;
  std::vector<double> scores_;
  FittedPath path_;
};

}  // namespace detail
}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/model/fold_fit.ipp"
#endif
