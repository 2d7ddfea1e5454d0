#pragma once

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/matrix/vector_kernels.hpp"

namespace xlogistic::detail {

/// The passive set of Lawson and Hanson's non-negative least squares ("Solving Least Squares Problems", 1974, chapter
/// 23): some unit vectors a, and the weights λ ≥ 0 that make target + Σ λ·a shortest.
///
/// The vectors are kept as Q·R, by Gram-Schmidt, since thin cones would not survive the normal equations.
class BindingFaces {
 public:
  BindingFaces(Vector target, Simd simd) : target_(target), point_(std::move(target)), simd_(simd) {}

  /// target + Σ λ·a.
  [[nodiscard]] const Vector& point() const { return point_; }

  /// Takes a normal whose product with point() is negative, and lets go of any whose weight then falls to 0.
  void add(Vector normal) {
    faces_.push_back({.normal = std::move(normal)});
    factorise_from(faces_.size() - 1);
    while (!approach(least_squares())) {
    }
  }

 private:
  /// Keeps a division by a vanishing length or weight finite.
  static constexpr double tiny = 1e-150;

  struct Face {
    Vector normal;
    double weight = 0;
    /// Its columns of Q and of R.
    Vector basis{};
    std::vector<double> triangle{};
  };

  /// Removes from v its parts along the first `count` columns of Q, and returns them.
  std::vector<double> orthogonalise(Vector& v, std::size_t count) const {
    std::vector<double> parts(count);
    for (std::size_t n = 0; n < 2 * count; ++n) {  // twice, to clear the first round's rounding
      const double* q = faces_[n % count].basis.data();
      const double part = dot(simd_, q, v.data(), v.size());
      add_scaled(simd_, v.data(), -part, q, v.size(), v.data());
      parts[n % count] += part;
    }
    return parts;
  }

  void factorise_from(std::size_t first) {
    for (std::size_t b = first; b < faces_.size(); ++b) {
      Face& face = faces_[b];
      face.basis = face.normal;
      face.triangle = orthogonalise(face.basis, b);
      const double length = std::sqrt(dot(simd_, face.basis.data(), face.basis.data(), face.basis.size())) + tiny;
      face.triangle.push_back(length);
      for (double& value : face.basis) value /= length;
    }
  }

  /// The best weights of any sign. Sets the point to what they leave.
  std::vector<double> least_squares() {
    point_ = target_;
    std::vector<double> weights = orthogonalise(point_, faces_.size());
    for (std::size_t b = faces_.size(); b-- > 0;) {
      weights[b] /= -faces_[b].triangle[b];
      for (std::size_t earlier = 0; earlier < b; ++earlier)
        weights[earlier] += faces_[b].triangle[earlier] * weights[b];
    }
    return weights;
  }

  /// Moves the weights towards `wanted` until one reaches 0, and lets go of that face. Returns whether they got there.
  bool approach(const std::vector<double>& wanted) {
    double length = 1;
    std::size_t blocker = wanted.size();
    for (std::size_t b = 0; b < wanted.size(); ++b) {
      if (wanted[b] > 0) continue;
      const double room = faces_[b].weight / (faces_[b].weight - wanted[b] + tiny);
      if (room > length) continue;
      length = room;
      blocker = b;
    }
    for (std::size_t b = 0; b < wanted.size(); ++b) faces_[b].weight += length * (wanted[b] - faces_[b].weight);
    if (blocker == wanted.size()) return true;
    faces_.erase(faces_.begin() + static_cast<std::ptrdiff_t>(blocker));
    factorise_from(blocker);
    return false;
  }

  Vector target_;
  Vector point_;
  Simd simd_;
  std::vector<Face> faces_;
};

}  // namespace xlogistic::detail
