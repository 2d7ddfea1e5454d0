#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "xlogistic/objective/objective.hpp"
#include "xlogistic/objective/rounding.hpp"

namespace xlogistic::detail {

/// The last steps s and gradient changes y of L-BFGS.
///
/// The two-loop recursion (Nocedal, 1980) runs on their inner products, so each long vector is read in four sweeps and
/// not rewritten once for each pair. They only shape a direction, so single precision will do and halves the traffic.
class History {
 public:
  static constexpr std::size_t largest = 32;

  History(std::size_t size, std::size_t capacity, Execution execution)
      : size_(size),
        stride_(round_up(size, 2 * line_width)),
        capacity_(capacity),
        execution_(execution),
        parts_(parts_for(execution, size * capacity)),
        steps_(capacity * stride_),
        changes_(capacity * stride_),
        curvatures_(capacity * capacity) {}

  [[nodiscard]] bool empty() const { return count_ == 0; }
  void clear() { count_ = 0; }

  /// `first_slope` is (to - from)·from.gradient. `from` must be the last point added, or the first after clear().
  void add(const Point& from, const Point& to, double first_slope) {
    const std::size_t index = store(from, to);
    Coefficients before = slopes_;
    before[index] = first_slope;
    slopes_ = dots(steps_, to.gradient);
    for (std::size_t i = 0; i < held(); ++i) curvature(i, index) = slopes_[i] - before[i];
    // A change of slope this small beside the slope is lost in single precision.
    constexpr double least_change = 1e-9;
    if (!(curvature(index, index) > -least_change * first_slope && first_slope < 0)) clear();
  }

  /// The same for a function of the free parameters only, whose gradient is `gradient`.
  void add_within(const Point& from, const Point& to, const Array<std::uint8_t>& is_free, const Vector& gradient) {
    const std::size_t index = store(from, to);
    change_.reuse(size_);
    for (std::size_t p = 0, at = index * stride_; p < size_; ++p, ++at) {
      const auto kept = static_cast<float>(is_free[p]);
      steps_[at] *= kept;
      change_[p] = changes_[at] *= kept;
    }
    const Coefficients along = dots(steps_, change_);
    for (std::size_t i = 0; i < held(); ++i) curvature(i, index) = along[i];
    slopes_ = dots(steps_, gradient);
    if (!(curvature(index, index) > slope_rounding * to.value)) clear();
  }

  /// sᵀy of the newest pair.
  double newest_curvature() { return curvature(index_of(held() - 1), index_of(held() - 1)); }

  /// direction = -H·gradient at the last point added, where precondition(v) applies the initial H in place.
  void direction(const Vector& gradient, Callback<Vector&> precondition, Vector& out) {
    Coefficients alpha{};
    for (std::size_t age = held(); age-- > 0;) {
      const std::size_t i = index_of(age);
      double along = slopes_[i];
      for (std::size_t newer = age + 1; newer < held(); ++newer)
        along -= alpha[index_of(newer)] * curvature(i, index_of(newer));
      alpha[i] = along / curvature(i, i);
    }
    combine(changes_, alpha, &gradient, out);  // -(g - Σ αy)
    precondition(out);
    const Coefficients along_changes = dots(changes_, out);
    Coefficients beta_less_alpha{};
    for (std::size_t age = 0; age < held(); ++age) {
      const std::size_t i = index_of(age);
      double along = along_changes[i];
      for (std::size_t older = 0; older < age; ++older)
        along += beta_less_alpha[index_of(older)] * curvature(index_of(older), i);
      beta_less_alpha[i] = -along / curvature(i, i) - alpha[i];
    }
    combine(steps_, beta_less_alpha, nullptr, out);
  }

 private:
  using Coefficients = std::array<double, largest>;

  [[nodiscard]] std::size_t held() const { return std::min(count_, capacity_); }
  /// Age 0 is the oldest pair.
  [[nodiscard]] std::size_t index_of(std::size_t age) const { return (count_ - held() + age) % capacity_; }
  /// sᵢ·yⱼ, where pair i is no newer than pair j.
  double& curvature(std::size_t i, std::size_t j) { return curvatures_[i * capacity_ + j]; }

  /// Returns the new pair's index.
  std::size_t store(const Point& from, const Point& to) {
    const std::size_t index = count_++ % capacity_;
    add_scaled(execution_, to.parameters, -1, from.parameters, &steps_[index * stride_]);
    add_scaled(execution_, to.gradient, -1, from.gradient, &changes_[index * stride_]);
    return index;
  }

  [[nodiscard]] Coefficients dots(const Array<float>& pairs, const Vector& v) const {
    Vector sums(parts_ * largest);
    run_shares(size_, parts_, [&](std::size_t part, Range range) {
      Dots<float>{{pairs.data() + range.begin, stride_},
                  held(),
                  {v.data() + range.begin, 0},
                  1,
                  range.size(),
                  {&sums[part * largest], 0}}
          .run(execution_.simd);
    });
    Coefficients total{};
    for (std::size_t i = 0; i < sums.size(); ++i) total[i % largest] += sums[i];
    return total;
  }

  /// out += Σ weights[i]·pairs[i], after setting out = -negated if that is given.
  void combine(const Array<float>& pairs, const Coefficients& weights, const Vector* negated, Vector& out) const {
    out.reuse(size_);
    run_shares(size_, parts_, [&](std::size_t /*part*/, Range range) {
      constexpr std::size_t chunk = 2048;
      for (std::size_t first = range.begin; first < range.end; first += chunk) {
        const std::size_t count = std::min(chunk, range.end - first);
        if (negated != nullptr)
          add_scaled(execution_.simd, &(*negated)[first], -2, &(*negated)[first], count, &out[first]);
        Combination<double, float, 1>{{weights.data(), 0, 1}, 1, {pairs.data() + first, stride_}, held(), count,
                                      {&out[first], 0}}
            .run(execution_.simd);
      }
    });
  }

  std::size_t size_;
  std::size_t stride_;
  std::size_t capacity_;
  Execution execution_;
  std::size_t parts_;
  std::size_t count_ = 0;
  Array<float> steps_;
  Array<float> changes_;
  Vector curvatures_;
  Vector change_;
  /// sᵢ·g at the last point added.
  Coefficients slopes_{};
};

}  // namespace xlogistic::detail
