#pragma once

#include <concepts>
#include <cstddef>

#include "xlogistic/objective/row_task.hpp"

namespace xlogistic::detail {

/// A copy of some records of `width` values each.
class SavedRecords {
 public:
  SavedRecords(double* records, std::size_t width, const ColumnSet& chosen)
      : records_(records), width_(width), chosen_(chosen), copy_(chosen.size() * width) {
    for_each([](const double& value, double& copy) { copy = value; });
  }

  void restore() {
    for_each([](double& value, const double& copy) { value = copy; });
  }

  /// Of the records as they are now.
  [[nodiscard]] bool are_finite() {
    bool finite = true;
    for_each([&](const double& value, const double& /*copy*/) { finite = finite && is_finite(value); });
    return finite;
  }

 private:
  template <std::invocable<double&, double&> Visit>
  void for_each(const Visit& visit) {
    for (std::size_t n = 0; n < chosen_.size(); ++n) {
      for (std::size_t k = 0; k < width_; ++k) visit(records_[chosen_[n] * width_ + k], copy_[n * width_ + k]);
    }
  }

  double* records_;
  std::size_t width_;
  const ColumnSet& chosen_;
  Vector copy_;
};

}  // namespace xlogistic::detail
