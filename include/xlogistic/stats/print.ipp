#pragma once

#include <algorithm>
#include <iomanip>
#include <optional>

#include "xlogistic/stats/print.hpp"

namespace xlogistic {

XLOGISTIC_ENGINE std::string text_table(const std::vector<TextRow>& rows) {
  const auto width_of = [](const std::string& text) {  // in UTF-8 characters
    return static_cast<std::size_t>(std::ranges::count_if(text, [](unsigned char byte) { return byte >> 6U != 2; }));
  };
  std::vector<std::size_t> widths(rows[0].size());
  for (const TextRow& row : rows) {
    for (std::size_t c = 0; c < row.size(); ++c) widths[c] = std::max(widths[c], width_of(printable(row[c])));
  }
  std::string text;
  for (const TextRow& row : rows) {
    for (std::size_t c = 0; c < row.size(); ++c) {
      const std::string cell = printable(row[c]);
      const std::string padding(widths[c] - width_of(cell), ' ');
      text.append(c == 0 ? cell : "  ").append(padding).append(c == 0 ? "" : cell);
    }
    text += '\n';
  }
  return text;
}

namespace detail {

inline std::string figure(std::optional<double> value, int digits = 6) {
  if (value == 0.0) return "0";  // never -0
  return value ? join(std::setprecision(digits), *value) : "-";
}

inline std::string p_value_text(std::optional<double> p) { return p && *p < 1e-300 ? "<1e-300" : figure(p, 3); }

inline std::string estimate_text(const Term& term, bool as_odds) {
  if (term.kind == Estimate::finite) return figure(as_odds ? term.odds_ratio() : term.estimate);
  return as_odds && term.kind == Estimate::minus_infinity ? "0" : std::string(to_string(term.kind));
}

inline std::string term_table(std::span<const Term> terms, double level, const ClassNames& class_name,
                              const char* heading, bool as_odds) {
  const std::string tail = figure(50 * (1 - level));
  const std::string rest = figure(50 * (1 + level));
  const bool is_student =
      std::ranges::any_of(terms, [](const Term& term) { return term.degrees_of_freedom.has_value(); });
  std::vector<TextRow> rows{
      {"term", heading, "std. error", is_student ? "t" : "z", "p-value", tail + " %", rest + " %"}};
  for (const Term& term : terms) {
    const std::optional<Interval> limits = as_odds ? term.odds_ratio_interval() : term.interval();
    rows.push_back({class_name ? class_name(term.label) + ": " + term.name : term.name, estimate_text(term, as_odds),
                    figure(term.std_error), figure(term.z, 4), p_value_text(term.p_value),
                    limits ? figure(limits->lower) : "-", limits ? figure(limits->upper) : "-"});
  }
  const bool has_errors = std::ranges::any_of(terms, [](const Term& term) { return term.interval().has_value(); });
  for (TextRow& row : rows) {
    if (!has_errors || as_odds) row.erase(row.begin() + 2, has_errors ? row.begin() + 4 : row.end());
  }
  return text_table(rows);
}

/// Only more than two classes need telling apart.
inline ClassNames class_numbers(const Summary& summary) {
  if (summary.class_totals.size() == 2) return {};
  return [](std::int64_t label) { return std::to_string(label); };
}

inline std::string method_line(const Summary& summary) {
  if (std::ranges::none_of(summary.terms, [](const Term& term) { return term.wald.has_value(); })) return {};
  if (summary.firth) return "Firth's fit; intervals and p-values from the penalised profile likelihood.\n";
  constexpr const char* kinds[] = {"Classical", "Robust (HC0)", "Robust (HC1)", "Clustered", "Design-based"};
  const bool has_profile =
      std::ranges::any_of(summary.terms, [](const Term& term) { return term.profile.has_value(); });
  return join(kinds[static_cast<std::size_t>(summary.covariance_kind)], " standard errors",
              summary.clusters > 0 ? join(", from ", summary.clusters, " clusters") : "", "; ",
              has_profile ? "profile-likelihood" : "Wald", " intervals",
              summary.degrees_of_freedom
                  ? join(" and p-values by Student's t on ", *summary.degrees_of_freedom, " d.f.\n")
                  : ".\n");
}

}  // namespace detail

XLOGISTIC_ENGINE std::string coefficient_table(std::span<const Term> terms, double level, const ClassNames& class_name,
                                               const char* heading) {
  return detail::term_table(terms, level, class_name, heading, false);
}

XLOGISTIC_ENGINE std::string odds_ratio_table(std::span<const Term> terms, double level, const ClassNames& class_name) {
  return detail::term_table(terms, level, class_name, "odds ratio", true);
}

XLOGISTIC_ENGINE std::string odds_ratio_table(const Summary& summary) {
  return odds_ratio_table(summary.terms, summary.level, detail::class_numbers(summary));
}

XLOGISTIC_ENGINE std::string fit_statistics(const Summary& summary) {
  using detail::figure;
  using detail::join;
  std::string text = join(
      detail::method_line(summary), summary.weighting.has_likelihood() ? "Log-likelihood " : "Log-pseudo-likelihood ",
      figure(summary.log_likelihood, 9), ", deviance ", figure(summary.deviance(), 9), " (null ",
      figure(summary.null_deviance(), 9), "), McFadden's R² ", figure(summary.mcfadden_r2(), 4), '\n');
  if (summary.is_maximum_likelihood)
    text += join("AIC ", figure(summary.aic(), 9), ", BIC ", figure(summary.bic(), 9), '\n');
  if (const auto& test = summary.against_null) {
    text += join("Against the null model: χ² ", figure(test->statistic), " on ", test->degrees_of_freedom,
                 " d.f., p-value ", detail::p_value_text(test->p_value), '\n');
  }
  return text;
}

XLOGISTIC_ENGINE std::string to_string(const Summary& summary) {
  using detail::join;
  const ClassNames class_name = detail::class_numbers(summary);
  const std::string weights = describe(summary.weighting);
  const bool is_sampling = summary.weighting.is_sampling();
  const double observations = is_sampling ? static_cast<double>(summary.weighting.rows) : summary.observations;
  std::string text = join(!class_name && !summary.terms.empty() ? join("Class ", summary.terms[0].label) : "Each class",
                          " against class ", summary.base_class, ", ", detail::figure(observations, 12),
                          " observations\n", weights, weights.empty() ? "\n" : "\n\n",
                          coefficient_table(summary.terms, summary.level, class_name), '\n', fit_statistics(summary));
  if (!summary.marginal_effects.empty())
    text += '\n' + coefficient_table(summary.marginal_effects, summary.level, class_name, "mean marginal effect");
  if (!summary.message.empty()) text += '\n' + summary.message + '\n';
  return text;
}

}  // namespace xlogistic
