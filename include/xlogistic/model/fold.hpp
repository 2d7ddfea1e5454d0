#pragma once

#include <cstddef>
#include <vector>

namespace xlogistic::detail {

/// The rows that one fold holds out, ascending, and the share of each row's weight that it holds.
struct Fold {
  std::vector<std::size_t> rows;
  std::vector<double> shares;

  void add(std::size_t row, double share = 1) {
    rows.push_back(row);
    shares.push_back(share);
  }
};

using Folds = std::vector<Fold>;

/// The fold that holds the largest share of each row.
inline std::vector<std::size_t> main_fold_of_each_row(const Folds& folds, std::size_t rows) {
  std::vector<std::size_t> fold_of_row(rows);
  std::vector<double> largest(rows);
  for (std::size_t fold = 0; fold < folds.size(); ++fold) {
    for (std::size_t r = 0; r < folds[fold].rows.size(); ++r) {
      const std::size_t i = folds[fold].rows[r];
      if (folds[fold].shares[r] <= largest[i]) continue;
      largest[i] = folds[fold].shares[r];
      fold_of_row[i] = fold;
    }
  }
  return fold_of_row;
}

}  // namespace xlogistic::detail
