#pragma once

// A Summary as text.

#include <algorithm>
#include <cstddef>
#include <iomanip>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "xlogistic/stats/summary.hpp"

namespace xlogistic {
namespace detail {

using TextRow = std::vector<std::string>;

/// The first column is flush left and the others flush right. Control characters become spaces.
inline std::string aligned(const std::vector<TextRow>& rows) {
  const auto width_of = [](const std::string& text) {  // in UTF-8 characters
    return static_cast<std::size_t>(std::ranges::count_if(text, [](unsigned char byte) { return byte >> 6U != 2; }));
  };
  std::vector<std::size_t> widths(rows[0].size());
  for (const TextRow& row : rows) {
    for (std::size_t c = 0; c < row.size(); ++c) widths[c] = std::max(widths[c], width_of(row[c]));
  }
  std::string text;
  for (const TextRow& row : rows) {
    for (std::size_t c = 0; c < row.size(); ++c) {
      std::string cell = row[c];
      std::ranges::replace_if(
          cell, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
      const std::string padding(widths[c] - width_of(cell), ' ');
      text.append(c == 0 ? cell : "  ").append(padding).append(c == 0 ? "" : cell);
    }
    text += '\n';
  }
  return text;
}

inline std::string figure(std::optional<double> value, int digits = 6) {
  return value ? join(std::setprecision(digits), *value) : "-";
}

inline std::string p_value_text(std::optional<double> p) { return p && *p < 1e-300 ? "<1e-300" : figure(p, 3); }

inline std::string estimate_text(const Term& term, bool as_odds) {
  switch (term.kind) {
    case Estimate::finite:
      return figure(as_odds ? term.odds_ratio() : term.estimate);
    case Estimate::plus_infinity:
      return "+inf";
    case Estimate::minus_infinity:
      return as_odds ? "0" : "-inf";
    case Estimate::undetermined:
      return "undetermined";
    case Estimate::aliased:
      return "aliased";
    case Estimate::constant:
      return "constant";
  }
  return {};
}

inline std::string term_table(const Summary& summary, const std::vector<Term>& terms, const char* heading,
                              bool as_odds) {
  const std::string tail = figure(50 * (1 - summary.level));
  const std::string rest = figure(50 * (1 + summary.level));
  std::vector<TextRow> rows{{"term", heading, "std. error", "z", "p-value", tail + " %", rest + " %"}};
  for (const Term& term : terms) {
    const std::optional<Interval> limits = as_odds ? term.odds_ratio_interval() : term.interval();
    rows.push_back({summary.class_totals.size() > 2 ? join(term.label, ": ", term.name) : term.name,
                    estimate_text(term, as_odds), figure(term.std_error), figure(term.z, 4), p_value_text(term.p_value),
                    limits ? figure(limits->lower) : "-", limits ? figure(limits->upper) : "-"});
  }
  for (std::size_t r = 0; as_odds && r < rows.size(); ++r) rows[r].erase(rows[r].begin() + 2, rows[r].begin() + 4);
  return aligned(rows);
}

inline std::string method_line(const Summary& summary) {
  if (std::ranges::none_of(summary.terms, [](const Term& term) { return term.wald.has_value(); })) return {};
  if (summary.firth) return "Firth's fit; intervals and p-values from the penalised profile likelihood.\n";
  constexpr const char* kinds[] = {"Classical", "Robust (HC0)", "Robust (HC1)", "Clustered"};
  const bool has_profile =
      std::ranges::any_of(summary.terms, [](const Term& term) { return term.profile.has_value(); });
  return join(kinds[static_cast<std::size_t>(summary.covariance_kind)], " standard errors; ",
              has_profile ? "profile-likelihood" : "Wald", " intervals.\n");
}

}  // namespace detail

/// e to the power of each coefficient, with its p-value and interval.
inline std::string odds_ratio_table(const Summary& summary) {
  return detail::term_table(summary, summary.terms, "odds ratio", true);
}

inline std::string to_string(const Summary& summary) {
  using detail::figure;
  using detail::join;
  const bool is_binary = summary.class_totals.size() == 2;
  std::string text =
      join(is_binary && !summary.terms.empty() ? join("Class ", summary.terms[0].label) : "Each class",
           " against class ", summary.base_class, ", ", figure(summary.observations, 12), " observations\n\n",
           detail::term_table(summary, summary.terms, "estimate", false), '\n', detail::method_line(summary),
           "Log-likelihood ", figure(summary.log_likelihood, 9), ", deviance ", figure(summary.deviance(), 9),
           " (null ", figure(summary.null_deviance(), 9), "), McFadden's R² ", figure(summary.mcfadden_r2(), 4), '\n');
  if (summary.is_maximum_likelihood)
    text += join("AIC ", figure(summary.aic(), 9), ", BIC ", figure(summary.bic(), 9), '\n');
  if (const auto& test = summary.against_null) {
    text += join("Against the null model: χ² ", figure(test->statistic), " on ", test->degrees_of_freedom,
                 " d.f., p-value ", detail::p_value_text(test->p_value), '\n');
  }
  if (!summary.marginal_effects.empty())
    text += '\n' + detail::term_table(summary, summary.marginal_effects, "mean marginal effect", false);
  if (!summary.message.empty()) text += '\n' + summary.message + '\n';
  return text;
}

inline std::ostream& operator<<(std::ostream& out, const Summary& summary) { return out << to_string(summary); }

}  // namespace xlogistic
