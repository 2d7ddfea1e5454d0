#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <vector>

#include "xlogistic/hessian/flat_direction.hpp"
#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// Some of the parameters, numbered as the rows of a matrix: for each output in turn its intercept, then its columns.
/// The columns are measured from centres, so in these coordinates an intercept is the score at the centres.
class Coordinates {
 public:
  struct Group {
    std::size_t output;
    /// Ascending.
    std::vector<std::size_t> columns;
    /// The intercept's index; the columns follow.
    std::size_t first;
  };

  Coordinates() = default;
  explicit Coordinates(const Objective& objective) : outputs_(objective.outputs()), columns_(objective.columns()) {}

  /// The intercepts and some ascending parameters.
  Coordinates(const Objective& objective, Indices parameters) : Coordinates(objective) {
    std::vector<std::vector<std::size_t>> columns(outputs_);
    for (const std::size_t p : parameters) columns[p % outputs_].push_back(p / outputs_);
    for (std::size_t k = 0; k < outputs_; ++k) add(k, columns[k]);
  }

  /// Every parameter that can move.
  static Coordinates all(const Conditioned& objective) {
    Coordinates result(objective);
    for (std::size_t k = 0; k < objective.outputs(); ++k) result.add(k, objective.movable_columns());
    return result;
  }

  void add(std::size_t output, Indices columns) {
    groups_.push_back({output, {columns.begin(), columns.end()}, size_});
    size_ += columns.size() + 1;
    centres.resize(size_);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }

  [[nodiscard]] std::vector<std::size_t> intercepts() const {
    std::vector<std::size_t> indices(groups_.size());
    std::ranges::transform(groups_, indices.begin(), &Group::first);
    return indices;
  }

  /// One for each index, 0 for the intercepts.
  std::vector<double> centres;

  /// Calls visit(index, column, parameter) for each index but the intercepts'.
  template <std::invocable<std::size_t, std::size_t, std::size_t> Visit>
  void for_each_coefficient(const Visit& visit) const {
    for (const Group& group : groups_) {
      for (std::size_t c = 0; c < group.columns.size(); ++c)
        visit(group.first + 1 + c, group.columns[c], group.columns[c] * outputs_ + group.output);
    }
  }

  /// From a gradient to these coordinates.
  void gather(const Vector& gradient, double* values) const {
    for (const Group& group : groups_) {
      const double intercept = values[group.first] = gradient[columns_ * outputs_ + group.output];
      for (std::size_t c = 0; c < group.columns.size(); ++c) {
        const std::size_t j = group.columns[c];
        values[group.first + 1 + c] = gradient[j * outputs_ + group.output] - centres[group.first + 1 + c] * intercept;
      }
    }
  }

  /// From a step in these coordinates to the same step in the parameters. Other parameters are left as they are.
  void scatter(const double* values, Vector& step) const {
    for (const Group& group : groups_) {
      double intercept = values[group.first];
      for (std::size_t c = 0; c < group.columns.size(); ++c) {
        const std::size_t j = group.columns[c];
        intercept -= centres[group.first + 1 + c] * (step[j * outputs_ + group.output] = values[group.first + 1 + c]);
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

}  // namespace xlogistic::detail
