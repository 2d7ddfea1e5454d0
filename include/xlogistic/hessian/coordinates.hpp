#pragma once

#include <concepts>
#include <cstddef>
#include <vector>

#include "xlogistic/objective/objective.hpp"

namespace xlogistic::detail {

/// Some of the parameters, numbered as the slots of a matrix: for each output in turn its intercept, then its columns.
/// The columns are measured from centres, so a slot's intercept is the score at the centres.
class Coordinates {
 public:
  struct Group {
    std::size_t output;
    /// Ascending.
    std::vector<std::size_t> columns;
    /// The intercept's slot; the columns follow.
    std::size_t first;
  };

  Coordinates() = default;
  explicit Coordinates(const Objective& objective) : outputs_(objective.outputs()), columns_(objective.columns()) {}

  void add(std::size_t output, Indices columns) {
    groups_.push_back({output, {columns.begin(), columns.end()}, size_});
    size_ += columns.size() + 1;
    centres.resize(size_);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }

  /// One for each slot, 0 for the intercepts.
  std::vector<double> centres;

  /// Calls visit(slot, column, parameter) for each slot but the intercepts'.
  template <std::invocable<std::size_t, std::size_t, std::size_t> Visit>
  void for_each_coefficient(const Visit& visit) const {
    for (const Group& group : groups_) {
      for (std::size_t c = 0; c < group.columns.size(); ++c)
        visit(group.first + 1 + c, group.columns[c], group.columns[c] * outputs_ + group.output);
    }
  }

  /// From a gradient to the slots.
  void gather(const Vector& gradient, double* slots) const {
    for (const Group& group : groups_) {
      const double intercept = slots[group.first] = gradient[columns_ * outputs_ + group.output];
      for (std::size_t c = 0; c < group.columns.size(); ++c) {
        const std::size_t j = group.columns[c];
        slots[group.first + 1 + c] = gradient[j * outputs_ + group.output] - centres[group.first + 1 + c] * intercept;
      }
    }
  }

  /// From a step in the slots to the same step in the parameters. Other parameters are left as they are.
  void scatter(const double* slots, Vector& step) const {
    for (const Group& group : groups_) {
      double intercept = slots[group.first];
      for (std::size_t c = 0; c < group.columns.size(); ++c) {
        const std::size_t j = group.columns[c];
        intercept -= centres[group.first + 1 + c] * (step[j * outputs_ + group.output] = slots[group.first + 1 + c]);
      }
      step[columns_ * outputs_ + group.output] = intercept;
    }
  }

 private:
  std::size_t outputs_ = 0;
  std::size_t columns_ = 0;
  std::size_t size_ = 0;
  std::vector<Group> groups_;
};

/// Adding the same amount to every class's coefficient of a column changes no probability. This removes that part.
inline void centre_across_outputs(double* values, std::size_t outputs) {
  if (outputs == 1) return;
  double mean = 0;
  for (std::size_t k = 0; k < outputs; ++k) mean += values[k];
  mean /= static_cast<double>(outputs);
  for (std::size_t k = 0; k < outputs; ++k) values[k] -= mean;
}

inline void centre_across_outputs(Vector& parameters, std::size_t outputs) {
  for (std::size_t p = 0; outputs > 1 && p < parameters.size(); p += outputs)
    centre_across_outputs(&parameters[p], outputs);
}

}  // namespace xlogistic::detail
