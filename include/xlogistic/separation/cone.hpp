#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "xlogistic/core/ranks.hpp"
#include "xlogistic/matrix/vector_kernels.hpp"

namespace xlogistic::detail {

/// The directions d with a·d ≥ 0 for each of some unit vectors a. In a team, each rank holds some of these faces.
class Cone {
 public:
  /// A product of unit vectors below this is rounding.
  static constexpr double tolerance = 1e-8;

  Cone(std::size_t dimension, Simd simd, Ranks ranks) : dimension_(dimension), simd_(simd), ranks_(ranks) {}

  /// Takes a vector that is not 0.
  void add_face(const double* normal) {
    const double length = std::sqrt(dot(simd_, normal, normal, dimension_));
    for (std::size_t c = 0; c < dimension_; ++c) normals_.push_back(normal[c] / length);
    active_.push_back(active_.size());
  }

  /// This rank's faces that some direction in the cone leaves strictly, by the order in which they were added.
  /// A direction that leaves some can be added to any other in any amount, so those stop counting, and the rest is
  /// asked again.
  [[nodiscard]] std::vector<bool> open_faces() const {
    Cone rest = *this;
    std::vector<bool> is_open(active_.size());
    for (std::size_t found = 1; found > 0;) {
      const std::size_t faces = ranks_.total(rest.active_.size());
      if (faces == 0) break;
      Vector sum(dimension_);
      for (const std::size_t f : rest.active_) add_scaled(simd_, sum.data(), 1, normal(f), dimension_, sum.data());
      ranks_.sum(sum);
      const Vector direction = rest.project(sum, 20 * dimension_ + 100).value_or(Vector(dimension_));
      const double length = norm(direction);
      if (length <= tolerance * std::sqrt(static_cast<double>(faces))) break;
      found = ranks_.total(std::erase_if(rest.active_, [&](std::size_t f) {
        is_open[f] = dot(simd_, normal(f), direction.data(), dimension_) > 10 * tolerance * length;
        return is_open[f];
      }));
    }
    return is_open;
  }

  /// Whether c·d > 0 for some d in the cone, for a unit vector c. Also true if `steps` do not settle it.
  [[nodiscard]] bool reaches(const Vector& c, std::size_t steps) const {
    const std::optional<Vector> nearest = project(c, steps);
    return !nearest || norm(*nearest) > 100 * tolerance;
  }

 private:
  [[nodiscard]] const double* normal(std::size_t face) const { return &normals_[face * dimension_]; }
  [[nodiscard]] double norm(const Vector& v) const { return std::sqrt(dot(simd_, v.data(), v.data(), dimension_)); }

  /// The normal that `point` leans against most, of all ranks'. Empty if there are no faces.
  [[nodiscard]] Vector worst_normal(const Vector& point) const {
    const auto lean = [&](const double* a) { return dot(simd_, a, point.data(), dimension_); };
    std::vector<double> candidates;
    if (!active_.empty()) {
      const double* own = normal(std::ranges::min(active_, {}, [&](std::size_t f) { return lean(normal(f)); }));
      candidates.assign(own, own + dimension_);
    }
    candidates = ranks_.joined(std::move(candidates));
    Vector worst;
    for (std::size_t at = 0; at < candidates.size(); at += dimension_) {
      if (!worst.empty() && lean(&candidates[at]) >= lean(worst.data())) continue;
      worst.reuse(dimension_);
      std::copy_n(&candidates[at], dimension_, worst.data());
    }
    return worst;
  }

  /// The point of the cone nearest to `target`: the shortest target + Σ λ·a with λ ≥ 0, by Lawson and Hanson's method.
  [[nodiscard]] std::optional<Vector> project(const Vector& target, std::size_t steps) const {
    std::vector<Vector> binding;
    std::vector<double> weights;
    Vector point = target;
    for (std::size_t step = 0; step < steps; ++step) {
      Vector worst = worst_normal(point);
      if (worst.empty()) return point;
      const double lean = dot(simd_, worst.data(), point.data(), dimension_);
      if (lean >= -0.1 * tolerance * norm(point) || norm(point) <= 1e-3 * tolerance * norm(target)) return point;
      binding.push_back(std::move(worst));
      weights.push_back(0);
      while (!approach(least_squares(binding, target, point), binding, weights)) {
      }
    }
    return {};
  }

  /// Moves the weights towards `wanted` until one reaches 0, and frees that face. Returns whether they got there.
  static bool approach(const std::vector<double>& wanted, std::vector<Vector>& binding, std::vector<double>& weights) {
    double length = 1;
    std::size_t blocker = wanted.size();
    for (std::size_t b = 0; b < wanted.size(); ++b) {
      const double room = wanted[b] > 0 ? 2 : weights[b] / (weights[b] - wanted[b] + 1e-300);
      if (room > length) continue;
      length = room;
      blocker = b;
    }
    for (std::size_t b = 0; b < wanted.size(); ++b) weights[b] += length * (wanted[b] - weights[b]);
    if (blocker == wanted.size()) return true;
    binding.erase(binding.begin() + static_cast<std::ptrdiff_t>(blocker));
    weights.erase(weights.begin() + static_cast<std::ptrdiff_t>(blocker));
    return false;
  }

  /// The λ of any sign that makes `residual` = target + Σ λ·a shortest. Gram–Schmidt, since thin cones would not
  /// survive the squaring in the normal equations.
  std::vector<double> least_squares(const std::vector<Vector>& faces, const Vector& target, Vector& residual) const {
    const std::size_t count = faces.size();
    Vector basis(count * dimension_);
    Vector triangle((count + 1) * count);  // by columns; the last is the target's
    const auto orthogonalise = [&](double* v, std::size_t column) {
      for (std::size_t n = 0; n < 2 * column; ++n) {  // twice, to clear the first round's rounding
        const double* q = &basis[n % column * dimension_];
        const double share = dot(simd_, q, v, dimension_);
        add_scaled(simd_, v, -share, q, dimension_, v);
        triangle[column * count + n % column] += share;
      }
    };
    for (std::size_t b = 0; b < count; ++b) {
      double* q = std::copy_n(faces[b].data(), dimension_, &basis[b * dimension_]) - dimension_;
      orthogonalise(q, b);
      const double length = triangle[b * count + b] = std::sqrt(dot(simd_, q, q, dimension_)) + 1e-150;
      for (std::size_t c = 0; c < dimension_; ++c) q[c] /= length;
    }
    residual = target;
    orthogonalise(residual.data(), count);
    std::vector<double> weights(count);
    for (std::size_t b = count; b-- > 0;) {
      double sum = triangle[count * count + b];
      for (std::size_t later = b + 1; later < count; ++later) sum += triangle[later * count + b] * weights[later];
      weights[b] = -sum / triangle[b * count + b];
    }
    return weights;
  }

  std::size_t dimension_;
  Simd simd_;
  Ranks ranks_;
  std::vector<double> normals_;
  std::vector<std::size_t> active_;
};

}  // namespace xlogistic::detail
