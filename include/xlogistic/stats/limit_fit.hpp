#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "xlogistic/separation/cone.hpp"
#include "xlogistic/separation/margins.hpp"
#include "xlogistic/solver/driver/starting_point.hpp"
#include "xlogistic/stats/likelihood.hpp"
#include "xlogistic/stats/summary.hpp"

namespace xlogistic::detail {

/// Where the likelihood of separated data leads. Some margins go to infinity; the rest is an ordinary fit, which
/// settles some contrasts of the parameters and leaves the others to run off.
///
/// Newton's method sets aside each margin that grows large, until it converges, which proves that the margins left
/// cannot be separated. Any escape must keep those as they are, so the exact question is then asked in the few
/// directions that do, of the margins set aside only.
class LimitFit {
 public:
  explicit LimitFit(const Conditioned& whole)
      : given_(whole.observations()),
        observations_(given_),
        objective_(with_observations(whole, observations_)),
        likelihood_(objective_, false) {
    restore_margins();
    const Likelihood::State trial = fit(true);
    const std::vector<Margin> suspects = std::move(gone_);
    restore_margins();
    const auto [faces, cone] = cone_of(suspects, flat_directions(trial));
    const std::vector<bool> is_open = cone.open_faces();
    for (std::size_t f = 0; f < faces.size(); ++f) {
      if (is_open[f]) set_aside(faces[f]);
    }
    is_separated_ = objective_.ranks().any(!gone_.empty());
    best_.emplace(fit(false));
    escapes_ = flat_directions(*best_);
    cone_.emplace(cone_of(gone_, escapes_).second);
  }

  [[nodiscard]] bool is_separated() const { return is_separated_; }
  [[nodiscard]] bool has_converged() const { return has_converged_; }
  /// With the separated margins at infinity.
  [[nodiscard]] const Likelihood& likelihood() const { return likelihood_; }
  [[nodiscard]] const Likelihood::State& best() const { return best_.value(); }

  /// What becomes of contrast·parameters.
  [[nodiscard]] Estimate fate(const Vector& contrast) const {
    double size = 0;
    for (std::size_t p = 0; p < contrast.size(); ++p) size += contrast[p] != 0 ? std::abs(contrast[p]) / unit(p) : 0;
    Vector rates(escapes_.size());
    for (std::size_t e = 0; e < escapes_.size(); ++e) rates[e] = dot(objective_.execution(), contrast, escapes_[e]);
    const double length = std::sqrt(dot(objective_.execution(), rates, rates));
    if (length <= 10 * Cone::tolerance * size) return Estimate::finite;
    // A cone of very many dimensions takes too long to explore; there only the plain cases get a sign.
    const std::size_t steps = escapes_.size() <= 100 ? 20 * escapes_.size() + 100 : 4;
    const auto can_go = [&](double sign) {
      Vector toward(rates.size());
      add_scaled(objective_.execution(), toward, sign / length, rates, toward.data());
      return cone_.value().reaches(toward, steps);
    };
    if (!can_go(-1)) return Estimate::plus_infinity;
    return can_go(1) ? Estimate::undetermined : Estimate::minus_infinity;
  }

 private:
  struct Margin {
    std::size_t row;
    std::size_t other;
    auto operator<=>(const Margin&) const = default;
  };

  void restore_margins() {
    gone_.clear();
    observations_.offsets =
        given_.offsets.empty() ? RowTable(objective_.outputs(), objective_.own_rows()) : given_.offsets;
  }

  /// An offset this large leaves the margin no loss and no curvature.
  void set_aside(Margin margin) {
    constexpr double endless = 1e100;
    const bool is_binary = objective_.outputs() == 1;
    observations_.offsets[is_binary ? 0 : margin.other][margin.row] =
        is_binary && margin.other == 0 ? endless : -endless;
    gone_.push_back(margin);
  }

  /// Returns whether there were any.
  bool set_aside_far_margins(const Point& point) {
    const std::size_t before = gone_.size();
    all_margins(objective_, [&](std::size_t i, std::size_t other) {
      const double lead =
          margin(objective_, point.scores, i, other) + margin(objective_, observations_.offsets, i, other);
      if (lead > 16 && lead < 1e99) set_aside({i, other});
      return true;
    });
    return objective_.ranks().any(gone_.size() > before);
  }

  Likelihood::State fit(bool sets_aside) {
    Likelihood::State state = likelihood_.at(Vector(objective_.size()));
    for (int iteration = 0; iteration < 1000; ++iteration) {
      const Point before = state.point;
      if (likelihood_.step(state) == overflowed) break;
      if (sets_aside && set_aside_far_margins(state.point)) {
        state = likelihood_.at(state.point.parameters);
      } else if (movement(objective_, before, state.point).largest_live < 1e-6) {
        return state;
      }
    }
    has_converged_ = false;
    return state;
  }

  /// How far a unit of parameter p can move a score.
  [[nodiscard]] double unit(std::size_t p) const {
    const std::size_t j = p / objective_.outputs();
    return j < objective_.columns() ? objective_.statistics(j).magnitude() + 1e-300 : 1;
  }

  /// Each scaled so that its largest part moves a score by about 1.
  [[nodiscard]] Directions flat_directions(const Likelihood::State& state) const {
    Directions directions = state.curvature.flat_directions();
    for (Vector& direction : directions) {
      double largest = 0;
      for (std::size_t p = 0; p < direction.size(); ++p) largest = std::max(largest, std::abs(direction[p]) * unit(p));
      for (double& value : direction) value /= largest;
    }
    return directions;
  }

  /// The combinations of `directions` that lower none of the margins, and the margin behind each face.
  [[nodiscard]] std::pair<std::vector<Margin>, Cone> cone_of(std::vector<Margin> margins,
                                                             const Directions& directions) const {
    std::sort(margins.begin(), margins.end());
    std::pair<std::vector<Margin>, Cone> result{
        {}, Cone(directions.size(), objective_.execution().simd, objective_.ranks())};
    Vector rates(directions.size());
    auto next = margins.begin();
    for_each_row_effects(
        objective_.matrix(), objective_.outputs(), directions, 1, [&](std::size_t /*part*/, const RowEffects& effects) {
          for (; next != margins.end() && next->row == effects.row(); ++next) {
            for (std::size_t e = 0; e < rates.size(); ++e) {
              const double rate = effects.on_class(e, given_.class_of(next->row)) - effects.on_class(e, next->other);
              rates[e] = std::abs(rate) > 1e-11 ? rate : 0;
            }
            if (is_zero(rates)) continue;
            result.first.push_back(*next);
            result.second.add_face(rates.data());
          }
        });
    return result;
  }

  const Observations& given_;
  Observations observations_;
  Conditioned objective_;
  Likelihood likelihood_;
  std::vector<Margin> gone_;
  bool is_separated_ = false;
  bool has_converged_ = true;
  std::optional<Likelihood::State> best_;
  Directions escapes_;
  std::optional<Cone> cone_;
};

}  // namespace xlogistic::detail
