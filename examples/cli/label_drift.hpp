// One pass leans towards its last rows, so a file that is sorted by class or by time gives a model of its end.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace cli {

/// Counts the classes in each stretch of a stream, in constant memory: stretches double in length as it grows.
class LabelDrift {
 public:
  void add(std::span<const std::int64_t> labels, std::span<const std::int64_t> classes) {
    classes_ = classes.size();
    counts_.resize(stretches * classes_);
    for (const std::int64_t label : labels) {
      if (rows_ == stretches << doublings_) join_pairs();
      std::size_t place = 0;
      for (const std::int64_t other : classes) place += other < label ? 1 : 0;
      ++counts_[(rows_++ >> doublings_) * classes_ + place];
    }
  }

  /// Whether the last quarter's shares of the classes differ from the whole stream's by more than chance, and by enough
  /// to cost 0.02 in log-loss.
  [[nodiscard]] bool is_marked() const {
    const std::size_t first_late = rows_ * 3 / 4 >> doublings_;
    const auto late_rows = static_cast<double>(rows_ - (first_late << doublings_));
    double divergence = 0;
    for (std::size_t k = 0; k < classes_; ++k) {
      double all = 0;
      double late = 0;
      for (std::size_t s = 0; s < stretches; ++s) (s < first_late ? all : late) += counts_[s * classes_ + k];
      if (late > 0)
        divergence += late / late_rows * std::log(late / late_rows * static_cast<double>(rows_) / (all + late));
    }
    return divergence > 0.02 && 2 * late_rows * divergence > 25 + 2 * static_cast<double>(classes_);
  }

 private:
  static constexpr std::size_t stretches = 32;

  void join_pairs() {
    for (std::size_t p = 0; p < counts_.size(); ++p) {
      const std::size_t from = p + p / classes_ * classes_;
      counts_[p] = from < counts_.size() ? counts_[from] + counts_[from + classes_] : 0;
    }
    ++doublings_;
  }

  std::size_t classes_ = 0;
  std::size_t rows_ = 0;
  unsigned doublings_ = 0;
  /// stretches × classes
  std::vector<double> counts_;
};

}  // namespace cli
