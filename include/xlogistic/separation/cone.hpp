#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "xlogistic/core/ranks.hpp"
#include "xlogistic/matrix/indices.hpp"
#include "xlogistic/separation/binding_faces.hpp"

namespace xlogistic::detail {

/// The directions d with a·d ≥ 0 for each of some unit vectors a. In a team, each rank holds some of these faces.
///
/// Each question is answered by projecting a vector onto the cone. That takes few steps where the faces are sparse, as
/// those of a category's levels are, however many dimensions there are.
class Cone {
 public:
  Cone(std::size_t dimension, Simd simd, Ranks ranks) : dimension_(dimension), simd_(simd), ranks_(ranks) {}

  /// Takes a normal that is not 0, and returns the number of its face. Rows of one level share a face.
  std::size_t add_face(const Vector& normal) {
    const double length = norm(normal);
    const auto nonzeros = static_cast<std::size_t>(std::ranges::count_if(normal, [](double a) { return a != 0; }));
    const bool is_dense = nonzeros * sparse_cost > dimension_;
    Face face;
    for (std::size_t c = 0; c < dimension_; ++c) {
      if (is_dense || normal[c] != 0) face.values.push_back(normal[c] / length);
      if (!is_dense && normal[c] != 0) face.indices.push_back(c);
    }
    if (!is_dense) {
      const auto [known, is_new] = sparse_faces_.try_emplace(face, faces_.size());
      if (!is_new) return known->second;
    }
    stored_ += face.values.size();
    faces_.push_back(std::move(face));
    return faces_.size() - 1;
  }

  /// For each of this rank's faces, whether some direction in the cone leaves it strictly.
  /// A direction that leaves some faces can be added to any other in any amount, so those faces stop counting, and the
  /// question is asked again of the rest.
  [[nodiscard]] std::vector<bool> open_faces() const {
    std::vector<std::size_t> rest = all_indices(faces_.size());
    std::vector<bool> is_open(faces_.size());
    for (std::size_t found = 1; found > 0;) {
      const std::size_t count = ranks_.total(rest.size());
      if (count == 0) break;
      Vector sum(dimension_);
      for (const std::size_t f : rest) faces_[f].add_to(sum);
      ranks_.sum(sum);
      std::vector<std::size_t> likely;
      const Vector direction = project(sum, rest, likely, ample_steps()).value_or(Vector(dimension_));
      const double length = norm(direction);
      if (length <= rounding * std::sqrt(static_cast<double>(count))) break;
      found = ranks_.total(std::erase_if(rest, [&](std::size_t f) {
        is_open[f] = product(f, direction) > least_opening * length;
        return is_open[f];
      }));
    }
    return is_open;
  }

  /// Whether c·d > 0 for some d in the cone, for a unit vector c. Also true if that would take too long to settle.
  [[nodiscard]] bool reaches(const Vector& c) const {
    const auto shows_it = [&](const Vector& d) { return dot(simd_, c.data(), d.data(), dimension_) > least_reach; };
    if (std::ranges::any_of(witnesses_, shows_it)) return true;
    std::optional<Vector> nearest = project(c, all_indices(faces_.size()), likely_faces_, affordable_steps());
    if (!nearest) return true;
    const double length = norm(*nearest);
    if (length <= least_reach) return false;
    for (double& value : *nearest) value /= length;
    witnesses_.push_back(std::move(*nearest));
    if (witnesses_.size() > most_witnesses) witnesses_.pop_front();
    return true;
  }

 private:
  /// A product of unit vectors below this may be rounding, since the normals come from solving with a Gram matrix.
  static constexpr double rounding = 1e-8;
  /// A projection is finished well within that, and what is concluded from it must stand well above it.
  static constexpr double tolerated_violation = rounding / 10;
  static constexpr double vanished = rounding / 1000;
  static constexpr double least_opening = 10 * rounding;
  static constexpr double least_reach = 100 * rounding;
  /// A product through indices costs about this many times as much for each value as a dense one.
  static constexpr std::size_t sparse_cost = 4;
  /// A direction in a wide cone answers about half of all questions, so a few dozen answer nearly all.
  static constexpr std::size_t most_witnesses = 32;

  struct Face {
    /// Empty if the normal is dense.
    std::vector<std::size_t> indices;
    std::vector<double> values;

    void add_to(Vector& sum) const {
      for (std::size_t p = 0; p < values.size(); ++p) sum[indices.empty() ? p : indices[p]] += values[p];
    }
    bool operator<(const Face& other) const {
      return indices != other.indices ? indices < other.indices : values < other.values;
    }
  };

  /// A projection usually takes fewer steps than there are dimensions, so one that exceeds this is cycling.
  [[nodiscard]] std::size_t ample_steps() const { return 20 * dimension_ + 100; }

  /// Every term of a model asks twice, so in a large cone each question gets about a millisecond.
  [[nodiscard]] std::size_t affordable_steps() const {
    constexpr std::size_t always_explored = 100;  // dimensions
    constexpr std::size_t multiply_adds = 4'000'000;
    constexpr std::size_t typical_binding = 16;  // faces that each step orthogonalises against
    constexpr std::size_t least = 4;             // enough for a sign that one or two faces decide
    if (dimension_ <= always_explored) return ample_steps();
    return std::max(multiply_adds / (ranks_.total(stored_) + typical_binding * dimension_), least);
  }

  [[nodiscard]] double norm(const Vector& v) const { return std::sqrt(dot(simd_, v.data(), v.data(), dimension_)); }

  [[nodiscard]] double product(std::size_t f, const Vector& v) const {
    const Face& face = faces_[f];
    if (face.indices.empty()) return dot(simd_, face.values.data(), v.data(), dimension_);
    double sum = 0;
    for (std::size_t p = 0; p < face.indices.size(); ++p) sum += face.values[p] * v[face.indices[p]];
    return sum;
  }

  /// A face and its product with a point.
  using Violation = std::pair<double, std::size_t>;

  /// Those of `faces` that `point` violates, the worst first, and no more than there are dimensions.
  [[nodiscard]] std::vector<Violation> worst_violations(const Vector& point, Indices faces) const {
    const double tolerated = -tolerated_violation * norm(point);
    std::vector<Violation> found;
    for (const std::size_t f : faces) {
      if (const double value = product(f, point); value < tolerated) found.emplace_back(value, f);
    }
    const auto kept = found.begin() + static_cast<std::ptrdiff_t>(std::min(found.size(), dimension_));
    std::partial_sort(found.begin(), kept, found.end());
    found.erase(kept, found.end());
    return found;
  }

  /// The normal of a face that `point` violates, the same on every rank. Empty if it violates none.
  /// Few of many faces ever bind, so those in `likely` are tried first, and the worst of the others join them.
  [[nodiscard]] Vector violated_normal(const Vector& point, Indices faces, std::vector<std::size_t>& likely) const {
    std::vector<Violation> own = worst_violations(point, likely);
    if (own.empty()) {
      own = worst_violations(point, faces);
      for (const auto& [value, f] : own) likely.push_back(f);
    }
    // Each rank offers its normal, followed by that product.
    Vector offer(own.empty() ? 0 : dimension_ + 1);
    if (!own.empty()) {
      faces_[own[0].second].add_to(offer);
      offer[dimension_] = own[0].first;
    }
    const std::vector<double> offers = ranks_.joined(std::vector<double>(offer.begin(), offer.end()));
    if (offers.empty()) return {};
    std::size_t best = 0;
    for (std::size_t at = 0; at < offers.size(); at += dimension_ + 1)
      best = offers[at + dimension_] < offers[best + dimension_] ? at : best;
    Vector normal(dimension_);
    std::copy_n(&offers[best], dimension_, normal.data());
    return normal;
  }

  /// The point nearest to `target` in the cone of some faces, unless `steps` do not find it. By Moreau's decomposition
  /// it is the shortest target + Σ λ·a with λ ≥ 0.
  [[nodiscard]] std::optional<Vector> project(const Vector& target, Indices faces, std::vector<std::size_t>& likely,
                                              std::size_t steps) const {
    BindingFaces binding(target, simd_);
    for (std::size_t step = 0; step < steps; ++step) {
      if (norm(binding.point()) <= vanished * norm(target)) return binding.point();
      Vector normal = violated_normal(binding.point(), faces, likely);
      if (normal.empty()) return binding.point();
      binding.add(std::move(normal));
    }
    return {};
  }

  std::size_t dimension_;
  Simd simd_;
  Ranks ranks_;
  std::vector<Face> faces_;
  std::map<Face, std::size_t> sparse_faces_;
  /// How many values this rank's faces hold.
  std::size_t stored_ = 0;
  /// Faces that earlier questions violated.
  mutable std::vector<std::size_t> likely_faces_;
  /// Unit vectors in the cone that earlier questions found.
  mutable std::deque<Vector> witnesses_;
};

}  // namespace xlogistic::detail
