#include "cli/page.hpp"

#include <algorithm>
#include <filesystem>
#include <limits>
#include <map>
#include <span>
#include <sstream>

#include "cli/scoring.hpp"
#include "support/report_page.hpp"

namespace cli {
namespace {

/// For each row: its class's place, its weight, and each class's probability.
struct ScoredRows {
  std::size_t width = 0;
  std::vector<double> values;
};

/// Ranks could not send all their rows to one, and an even sample of this many draws the same curves.
constexpr std::size_t most_gathered_rows = 200'000;

ScoredRows scored_rows(const xl::DataBatch& rows, const xl::ReadReport& data,
                       const xt::xtensor<double, 2>& probabilities, const xl::Team* team) {
  const std::size_t classes = data.classes.size();
  ScoredRows scored{classes + 2, {}};
  for (std::size_t i = 0; i < rows.y.size(); i += team == nullptr ? 1 : data.rows_used / most_gathered_rows + 1) {
    scored.values.push_back(
        static_cast<double>(std::ranges::lower_bound(data.classes, rows.y[i]) - data.classes.begin()));
    scored.values.push_back(rows.weights.empty() ? 1 : rows.weights[i]);
    scored.values.insert(scored.values.end(), probabilities.data() + i * classes,
                         probabilities.data() + (i + 1) * classes);
  }
  if (team == nullptr) return scored;
  std::string all;
  for (const std::string& theirs :
       team->gather({reinterpret_cast<const char*>(scored.values.data()), scored.values.size() * sizeof(double)}))
    all += theirs;
  scored.values.resize(all.size() / sizeof(double));
  all.copy(reinterpret_cast<char*>(scored.values.data()), all.size());
  return scored;
}

/// Each class against the rest; of two classes, only the positive one.
std::vector<examples::ReportCurves> curves_of(const ScoredRows& scored, const xl::ReadReport& data) {
  std::vector<examples::ReportCurves> curves;
  for (std::size_t k = data.classes.size() == 2 ? 1 : 0; k < std::min<std::size_t>(data.classes.size(), 50); ++k) {
    std::vector<int> is_event;
    std::vector<double> weights;
    std::vector<double> probabilities;
    double totals[2] = {};
    for (std::size_t at = 0; at < scored.values.size(); at += scored.width) {
      is_event.push_back(scored.values[at] == static_cast<double>(k) ? 1 : 0);
      totals[is_event.back()] += weights.emplace_back(scored.values[at + 1]);
      probabilities.push_back(scored.values[at + 2 + k]);
    }
    if (totals[0] == 0 || totals[1] == 0) continue;
    const xl::MetricOptions options{weights};
    xl::RocCurve roc = xl::roc_curve(is_event, probabilities, options);
    xl::CalibrationCurve calibration = xl::calibration_curve(is_event, probabilities, 10, options);
    curves.push_back({data.encoding.class_name(data.classes[k]), xl::roc_auc(is_event, probabilities, options),
                      std::move(roc.false_positive_rates), std::move(roc.true_positive_rates),
                      std::move(calibration.predicted), std::move(calibration.observed)});
  }
  return curves;
}

examples::ReportTerm report_term(const xl::Term& term, const Outcome& outcome) {
  const xl::Encoding& encoding = outcome.data.encoding;
  examples::ReportTerm shown{.name = term.name,
                             .is_intercept = !term.column,
                             .estimate = term.estimate,
                             .std_error = term.std_error,
                             .p_value = term.p_value};
  if (!outcome.has_two_classes())
    shown.group = encoding.class_name(term.label) +
                  (outcome.summary ? " against " + encoding.class_name(outcome.summary->base_class) : "");
  if (const auto interval = term.interval())
    std::tie(shown.lower, shown.upper) = std::tie(interval->lower, interval->upper);
  if (term.kind == xl::Estimate::plus_infinity) shown.estimate = std::numeric_limits<double>::infinity();
  if (term.kind == xl::Estimate::minus_infinity) shown.estimate = -std::numeric_limits<double>::infinity();
  if (!shown.estimate) shown.note = to_string(term.kind);
  return shown;
}

/// The paths of the first coefficients to leave 0, of which a chart can tell some dozens apart.
std::vector<examples::ReportPath> paths_of(const xl::Path<double>& path, const Outcome& outcome) {
  constexpr std::size_t most = 100;
  const std::vector<std::string> names = outcome.data.encoding.feature_names(outcome.features());
  std::map<std::size_t, examples::ReportPath> by_place;
  for (std::size_t s = 0; s < path.size(); ++s) {
    const xl::LogisticRegression<double> model = path.model(s);
    const std::span coefficients(model.coefficients().data(), model.coefficients().size());
    for (std::size_t p = 0; p < coefficients.size() && by_place.size() < most; ++p) {
      if (coefficients[p] == 0 || by_place.contains(p)) continue;
      const std::string owner =
          outcome.has_two_classes() ? "" : outcome.class_names()(outcome.data.classes[p / names.size()]) + ": ";
      by_place[p] = {owner + names[p % names.size()], std::vector<double>(path.size())};
    }
    for (auto& [place, line] : by_place) line.coefficients[s] = coefficients[place];
  }
  std::vector<examples::ReportPath> paths;
  paths.reserve(by_place.size());
  for (auto& entry : by_place) paths.push_back(std::move(entry.second));
  return paths;
}

std::string file_name(const std::string& path) {
  return path == "-" ? "standard input" : std::filesystem::path(path).filename().string();
}

void add_facts(examples::Report& report, const std::vector<std::string>& facts) {
  for (const std::string& fact : facts) report.facts.push_back({.value = fact});
}

}  // namespace

void write_page(std::ostream* out, const Outcome& outcome, const xl::DataBatch* rows, const Arguments& arguments) {
  ScoredRows scored;
  if (rows != nullptr && outcome.report.status != xl::Status::diverged) {
    const auto probabilities = xl::together(arguments.read.team, [&] {
      return outcome.validation ? outcome.validation->result.out_of_fold
                                : probabilities_of(outcome.model, *rows, arguments);
    });
    scored = scored_rows(*rows, outcome.data, probabilities, arguments.read.team);
  }
  if (out == nullptr) return;

  examples::Report report{
      .title = "Logistic regression on " + file_name(arguments.data[0]),
      .level = arguments.level,
      .curves = curves_of(scored, outcome.data),
      .rows = outcome.validation ? examples::ScoredOn::held_out_rows : examples::ScoredOn::training_rows};
  add_facts(report, outcome.facts(arguments));
  add_facts(report, outcome.columns(arguments));
  std::istringstream statistics(outcome.summary ? xl::fit_statistics(*outcome.summary) : "");
  for (std::string line; std::getline(statistics, line);) add_facts(report, {line});
  if (!outcome.withheld.empty()) add_facts(report, {outcome.withheld});
  if (outcome.is_done()) add_facts(report, {outcome.message()});
  if (!outcome.is_done()) report.warnings.push_back(outcome.message());
  for (const xl::Term& term : outcome.shown_terms(examples::Report::most_terms, examples::Report::most_terms))
    report.terms.push_back(report_term(term, outcome));
  report.terms_left_out = outcome.term_count() - report.terms.size();
  if (outcome.validation) {
    const xl::CrossValidation<double>& result = outcome.validation->result;
    add_facts(report,
              {"The curves are those of the best strength, and a little hopeful, since the same folds chose it."});
    report.validation = {result.path.strengths(),       arguments.metric,       result.scores,
                         result.standard_errors,        result.best_strength(), result.one_standard_error_strength(),
                         paths_of(result.path, outcome)};
  }
  *out << examples::report_page(report);
}

void write_evaluation_page(std::ostream& out, const std::vector<std::string>& facts, const xl::Dataset& data,
                           const xt::xtensor<double, 2>& probabilities, const Arguments& arguments) {
  examples::Report report{.title = file_name(arguments.model_in) + " on " + file_name(arguments.data[0]),
                          .curves = curves_of(scored_rows(data, data, probabilities, nullptr), data),
                          .rows = examples::ScoredOn::another_file};
  add_facts(report, facts);
  out << examples::report_page(report);
}

}  // namespace cli
