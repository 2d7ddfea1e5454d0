#pragma once

// What summarize() is asked and what it answers. A figure that would mislead is withheld, as an empty optional.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "xlogistic/core/ids.hpp"
#include "xlogistic/model/logistic_regression.hpp"
#include "xlogistic/model/weighting.hpp"
#include "xlogistic/stats/distributions.hpp"
#include "xlogistic/stats/model_sketch.hpp"

namespace xlogistic {

enum class Covariance {
  classical,     ///< the inverse of Fisher's information
  hc0,           ///< Huber and White's sandwich
  hc1,           ///< the same, times n/(n - parameters)
  clustered,     ///< the sandwich over clusters, times G/(G - 1)
  design_based,  ///< the sandwich over rows with sampling weights, times n/(n - 1)
};

constexpr std::string_view to_string(Covariance kind) {
  constexpr std::string_view names[] = {"classical", "hc0", "hc1", "clustered", "design-based"};
  return names[static_cast<std::size_t>(kind)];
}

struct SummaryOptions {
  /// One for each column. By default x0, x1, ….
  std::vector<std::string> names{};
  /// With sampling weights, `classical` gives way to `design_based`. Choosing that takes the weights for such.
  Covariance covariance = Covariance::classical;
  /// An id for each row. Giving them selects Covariance::clustered. A cluster may span ranks.
  Ids clusters{};
  /// Of all intervals.
  double level = 0.95;
  /// The label that the others are compared with. By default the smallest.
  std::optional<std::int64_t> base_class{};
  /// Firth's bias-reduced fit, for two classes. It always gets profile intervals.
  bool firth = false;
  /// Profile-likelihood intervals, at about twenty Newton steps for each term.
  bool profile = false;
  bool marginal_effects = false;
  /// Variance inflation factors and, for two classes, leverage and Cook's distance.
  bool diagnostics = false;
  WeightKind weight_kind = WeightKind::automatic;
  /// Some cells of X were filled in, so errors and tests are withheld. A matrix that was read from a file knows this.
  bool imputed = false;
};

enum class Estimate {
  finite,
  plus_infinity,
  minus_infinity,
  /// The data are separated, and the likelihood approaches its supremum whichever way this coefficient goes.
  undetermined,
  /// The column is a combination of earlier ones.
  aliased,
  /// The column adds nothing to the intercept.
  constant,
};

struct Interval {
  double lower = 0;
  double upper = 0;
};

/// A coefficient of one class against the base class, or a marginal effect on one class.
struct Term {
  std::string name{};
  /// Empty for the intercept.
  std::optional<std::size_t> column{};
  std::int64_t label = 0;
  Estimate kind = Estimate::finite;
  /// Given if the kind is finite.
  std::optional<double> estimate{};
  std::optional<double> std_error{};
  std::optional<double> z{};
  /// Two-sided, from z. Under Firth, from the penalised likelihood ratio.
  std::optional<double> p_value{};
  std::optional<Interval> wald{};
  std::optional<Interval> profile{};
  /// If given, `z` is referred to Student's t with these, and otherwise to the normal distribution.
  std::optional<std::size_t> degrees_of_freedom{};

  /// The profile interval if there is one, otherwise Wald's.
  [[nodiscard]] std::optional<Interval> interval() const { return profile ? profile : wald; }

  [[nodiscard]] std::optional<double> odds_ratio() const {
    if (!estimate) return {};
    return std::exp(*estimate);
  }

  [[nodiscard]] std::optional<Interval> odds_ratio_interval() const {
    const std::optional<Interval> limits = interval();
    if (!limits) return {};
    return Interval{std::exp(limits->lower), std::exp(limits->upper)};
  }

  /// Sets all that follows from the estimate and its error.
  void set_error(double error, const detail::WaldDistribution& distribution) {
    const double value = estimate.value_or(0);
    const double reach = distribution.bound() * error;
    degrees_of_freedom = distribution.degrees();
    std_error = error;
    wald = {value - reach, value + reach};
    if (error == 0) return;
    z = value / error;
    p_value = distribution.tails(value / error);
  }
};

struct LikelihoodRatioTest {
  double statistic = 0;
  std::size_t degrees_of_freedom = 0;
  double p_value = 1;
};

struct Summary {
  LogisticRegression<double> model{};
  FitReport report{};
  /// What is withheld and why. Empty if nothing is.
  std::string message{};
  Covariance covariance_kind = Covariance::classical;
  double level = 0.95;
  bool firth = false;
  std::int64_t base_class = 0;
  Weighting weighting{};
  bool is_imputed = false;
  /// How many have any weight. 0 unless the covariance is clustered.
  std::size_t clusters = 0;
  /// Of Student's t, for clustered and design-based errors: the number of independent units less 1.
  std::optional<std::size_t> degrees_of_freedom{};

  /// For each class but the base: the intercept, then the columns.
  std::vector<Term> terms{};
  /// terms × terms. NaN in the rows and columns of terms without an error.
  xt::xtensor<double, 2> covariance{};

  /// The total weight of each class, and of all.
  std::vector<double> class_totals{};
  double observations = 0;
  /// Aliased and constant columns are not counted.
  std::size_t parameters = 0;
  /// Without any penalty. For separated data, its supremum.
  double log_likelihood = 0;
  /// Of the intercept and the offsets alone.
  double null_log_likelihood = 0;
  /// Whether fits can be compared by the likelihood: it is at its maximum, with no sampling weights or imputed cells.
  bool is_maximum_likelihood = false;
  std::optional<LikelihoodRatioTest> against_null{};

  /// The mean slope of each class's probability in each column; of two classes, only the one that is not the base.
  std::vector<Term> marginal_effects{};
  /// One for each column; NaN for an aliased or constant one.
  std::vector<double> variance_inflation{};
  /// One for each row (in a team, of this rank); with counts, for one copy of it.
  std::vector<double> leverage{};
  std::vector<double> cooks_distance{};

  /// The covariance of the model's own parameters as Σ v·vᵀ, for probability_intervals(). Empty if withheld.
  std::vector<Vector> covariance_root{};
  /// For likelihood_ratio_test().
  detail::ModelSketch sketch{};

  [[nodiscard]] double deviance() const { return -2 * log_likelihood; }
  [[nodiscard]] double null_deviance() const { return -2 * null_log_likelihood; }
  [[nodiscard]] double mcfadden_r2() const { return 1 - log_likelihood / null_log_likelihood; }
  [[nodiscard]] std::optional<double> aic() const { return criterion(2); }
  [[nodiscard]] std::optional<double> bic() const { return criterion(std::log(observations)); }

  /// With more than two classes, say which.
  [[nodiscard]] const Term& term(std::string_view name, std::optional<std::int64_t> label = {}) const {
    if (!label && class_totals.size() > 2)
      detail::fail("with ", class_totals.size(), " classes, a term needs its class's label too");
    for (const Term& candidate : terms) {
      if (candidate.name == name && candidate.label == label.value_or(candidate.label)) return candidate;
    }
    detail::fail("there is no term named ", name, label ? " for that class" : "");
  }

 private:
  [[nodiscard]] std::optional<double> criterion(double price) const {
    if (!is_maximum_likelihood) return {};
    return deviance() + price * static_cast<double>(parameters);
  }
};

namespace detail {

inline LikelihoodRatioTest likelihood_ratio(double gain, std::size_t degrees) {
  const double statistic = std::max(2 * gain, 0.0);
  return {statistic, degrees, chi_squared_tail(statistic, degrees)};
}

}  // namespace detail
}  // namespace xlogistic
