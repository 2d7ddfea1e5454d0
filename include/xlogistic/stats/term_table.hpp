#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "xlogistic/matrix/footprint.hpp"
#include "xlogistic/matrix/gram_panel.hpp"
#include "xlogistic/problem/conditioning.hpp"
#include "xlogistic/stats/limit_fit.hpp"
#include "xlogistic/stats/marginal_effects.hpp"
#include "xlogistic/stats/profile.hpp"
#include "xlogistic/stats/summary.hpp"

namespace xlogistic::detail {

/// Fills in a summary's terms, each the contrast of one class with the base class in the user's units.
class TermTable {
 public:
  TermTable(Conditioning& conditioning, const ClassIndex& classes, const std::vector<std::string>& names,
            bool intercept, Summary& summary)
      : conditioning_(conditioning),
        objective_(conditioning.objective()),
        classes_(classes),
        summary_(summary),
        base_(static_cast<std::size_t>(classes.find(summary.base_class))) {
    const std::vector<std::size_t> constant = conditioning.constant_columns();
    for (const std::int64_t label : classes.labels()) {
      if (label == summary.base_class) continue;
      if (intercept) summary.terms.push_back({.name = "(intercept)", .label = label});
      for (std::size_t j = 0; j < objective_.columns(); ++j) {
        Term& term = summary.terms.emplace_back(Term{names.empty() ? "x" + std::to_string(j) : names[j], j, label});
        if (std::ranges::binary_search(constant, j)) term.kind = Estimate::constant;
        if (std::ranges::binary_search(objective_.aliased_columns(), j)) term.kind = Estimate::aliased;
      }
    }
    summary.parameters = static_cast<std::size_t>(std::ranges::count(summary.terms, Estimate::finite, &Term::kind));
  }

  void mark_infinite(const LimitFit& limit) {
    for (Term& term : summary_.terms) {
      if (term.kind == Estimate::finite) term.kind = limit.fate(contrast(term));
    }
  }

  /// The parameters are in the user's units.
  void set_estimates(const Vector& parameters) {
    for (Term& term : summary_.terms) {
      if (term.kind == Estimate::finite) term.estimate = value_of(term, class_of(term), parameters);
    }
  }

  /// The covariance is in the user's units.
  void set_errors(const Directions& covariance) {
    std::vector<Term>& terms = summary_.terms;
    const std::size_t count = terms.size();
    RowTable parts(count, covariance.size());
    for (std::size_t a = 0; a < count; ++a) {
      const std::size_t k = class_of(terms[a]);
      for (std::size_t r = 0; r < covariance.size(); ++r) parts[a][r] = value_of(terms[a], k, covariance[r]);
    }
    const Execution& execution = objective_.execution();
    const std::size_t threads =
        Footprint(objective_.matrix()).gram_parts(parts_for(execution, count * count * count / 8), count);
    const Symmetric products =
        outer_products(covariance.size(), count, threads, execution.simd, [&](std::size_t r, double* direction) {
          for (std::size_t a = 0; a < count; ++a) direction[a] = parts[a][r];
        });
    const WaldDistribution distribution(summary_.level, summary_.degrees_of_freedom);
    summary_.covariance = xt::xtensor<double, 2>({count, count}, std::numeric_limits<double>::quiet_NaN());
    for (std::size_t a = 0; a < count; ++a) {
      if (terms[a].kind != Estimate::finite) continue;
      terms[a].set_error(length_of(covariance.size(), [&](std::size_t r) { return parts[a][r]; }), distribution);
      for (std::size_t b = a; b < count; ++b) {
        if (terms[b].kind == Estimate::finite)
          summary_.covariance(a, b) = summary_.covariance(b, a) = products[1 + a][1 + b];
      }
    }
  }

  void set_profiles(const Likelihood& likelihood, const Likelihood::State& best) {
    const double z = normal_bound(summary_.level);
    for (Term& term : summary_.terms) {
      if (term.kind != Estimate::finite) continue;
      const Profile profile(likelihood, best, contrast(term));
      const double unit = conditioning_.unit(column_of(term));
      const std::optional<double> first = profile.limit(-z);
      const std::optional<double> second = profile.limit(z);
      if (first && second)
        term.profile = {std::min(unit * *first, unit * *second), std::max(unit * *first, unit * *second)};
      if (!summary_.firth) continue;
      term.p_value.reset();
      if (const std::optional<double> deviance = profile.deviance_at(0)) term.p_value = chi_squared_tail(*deviance, 1);
    }
  }

  /// The parameters and the covariance are in the user's units.
  void set_marginal_effects(const MarginalEffects& effects, const Vector& parameters, const Directions& covariance) {
    const WaldDistribution distribution(summary_.level, summary_.degrees_of_freedom);
    const std::size_t each = summary_.terms.size() / (classes_.size() - 1);
    for (std::size_t k = 0; k < classes_.size(); ++k) {
      for (std::size_t t = 0; t < each && (classes_.size() > 2 || k != base_); ++t) {
        const Term& source = summary_.terms[t];
        if (!source.column) continue;
        Term& term =
            summary_.marginal_effects.emplace_back(Term{source.name, source.column, classes_.labels()[k], source.kind});
        if (term.kind != Estimate::finite) continue;
        term.estimate = effects.effect(parameters, column_of(source), k);
        term.set_error(effects.error(parameters, covariance, column_of(source), k), distribution);
      }
    }
  }

 private:
  [[nodiscard]] std::size_t column_of(const Term& term) const { return term.column.value_or(objective_.columns()); }
  [[nodiscard]] std::size_t class_of(const Term& term) const {
    return static_cast<std::size_t>(classes_.find(term.label));
  }

  [[nodiscard]] double value_of(const Term& term, std::size_t k, const Vector& parameters) const {
    const std::size_t outputs = objective_.outputs();
    return class_coefficient(parameters, outputs, column_of(term), k) -
           class_coefficient(parameters, outputs, column_of(term), base_);
  }

  /// The term is Conditioning::unit() times this vector's product with the objective's parameters.
  [[nodiscard]] Vector contrast(const Term& term) const {
    const Vector by_column = conditioning_.recipe(column_of(term));
    const std::size_t outputs = objective_.outputs();
    Vector result(objective_.size());
    for (std::size_t j = 0; j < by_column.size(); ++j) {
      if (outputs == 1) {
        result[j] = base_ == 0 ? by_column[j] : -by_column[j];
      } else {
        result[j * outputs + class_of(term)] = by_column[j];
        result[j * outputs + base_] = -by_column[j];
      }
    }
    return result;
  }

  Conditioning& conditioning_;
  Conditioned& objective_;
  const ClassIndex& classes_;
  Summary& summary_;
  std::size_t base_;
};

}  // namespace xlogistic::detail
