#include <algorithm>
#include <iomanip>

#include "cli/outcome.hpp"

namespace cli {
namespace {

void write_digest_line(std::ostream& out, const Outcome& outcome, const std::vector<xl::Term>& shown) {
  const auto& coefficients = outcome.model.coefficients();
  const auto zeros = std::count(coefficients.data(), coefficients.data() + coefficients.size(), 0.0);
  out << "There are " << outcome.term_count() << " terms";
  if (!outcome.summary) out << ", of which " << zeros << " are 0";
  out << ". These " << shown.size() << " have the largest " << (!shown.empty() && shown[0].z ? "z" : "estimates")
      << "; --all-terms or --json prints all.\n";
}

}  // namespace

void write_text(std::ostream& out, const Outcome& outcome, const Arguments& arguments) {
  for (const std::string& fact : outcome.facts(arguments)) out << xl::printable(fact) << '\n';
  if (!outcome.data.columns.empty()) out << "\nColumns as read:\n";
  for (const std::string& line : outcome.columns(arguments)) out << "  " << line << '\n';
  out << '\n';
  const std::vector<xl::Term> terms = outcome.shown_terms(arguments.all_terms ? outcome.term_count() : 200, 20);
  if (terms.size() < outcome.term_count()) write_digest_line(out, outcome, terms);
  if (!terms.empty()) out << xl::coefficient_table(terms, arguments.level, outcome.class_names()) << '\n';
  if (arguments.odds_ratios) out << xl::odds_ratio_table(terms, arguments.level, outcome.class_names()) << '\n';

  out << std::setprecision(9);
  if (const auto& summary = outcome.summary) {
    if (!summary->marginal_effects.empty())
      out << xl::coefficient_table(summary->marginal_effects, arguments.level, outcome.class_names(),
                                   "mean marginal effect")
          << '\n';
    out << xl::fit_statistics(*summary);
  } else if (outcome.log_likelihood) {
    out << "Log-likelihood " << *outcome.log_likelihood << ", objective " << outcome.report.objective << '\n';
  } else {
    out << "Mean log-loss " << outcome.report.objective << ", of each row before it was learnt\n";
  }
  out << xl::printable(outcome.message()) << '\n';
  if (!outcome.withheld.empty()) out << xl::printable(outcome.withheld) << '\n';
}

}  // namespace cli
