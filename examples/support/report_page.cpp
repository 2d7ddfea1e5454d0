#include "support/report_page.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string_view>

#include "support/largest.hpp"
#include "support/odds_plot.hpp"
#include "support/report_charts.hpp"
#include "support/scale.hpp"

namespace examples {
namespace {

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang='en'>
<head>
<meta charset='utf-8'>
<meta name='viewport' content='width=device-width, initial-scale=1'>
<meta http-equiv='Content-Security-Policy' content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { max-width: 1040px; margin: 40px auto; padding: 0 20px; background: white; color: #222;
       font: 15px/1.45 Helvetica, Arial, sans-serif; }
h1 { font-size: 26px; margin: 0 0 20px; }
h2 { font-size: 19px; margin: 40px 0 6px; }
h1, p, dd, tbody th { overflow-wrap: anywhere; }
p { color: #555; margin: 0 0 12px; }
.warning { color: #222; background: #fff4e5; border-left: 4px solid #d55e00; padding: 8px 14px; }
dl { display: grid; grid-template-columns: fit-content(35%) 1fr; gap: 4px 24px; margin: 0; }
dt { color: #555; }
dd { margin: 0; }
.table { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 10px; text-align: right; border-bottom: 1px solid #e9e9e9; }
td { white-space: nowrap; }
thead th { border-bottom: 2px solid #222; vertical-align: bottom; }
th:first-child { text-align: left; min-width: 9em; }
th[scope=row] { font-weight: normal; }
th[colspan] { background: #eef1f4; }
small { color: #a04600; }
.charts { display: flex; flex-wrap: wrap; align-items: flex-start; }
.charts > svg { max-width: 100%; height: auto; break-inside: avoid; }
</style>
)";

/// `tag` may have attributes.
std::string element(std::string_view tag, std::string_view text) {
  constexpr std::size_t longest = 2000;
  const std::string name(tag.substr(0, tag.find(' ')));
  return '<' + std::string(tag) + '>' + escape_xml(shortened(text, longest)) + "</" + name + '>';
}

std::string heading(std::string_view title, std::string_view explanation) {
  return element("h2", title) + '\n' + element("p", explanation) + '\n';
}

std::string side_by_side(std::span<const Chart> charts) {
  std::string html = "<div class='charts'>\n";
  for (const Chart& chart : charts) html += draw_charts({&chart, 1}).document();
  return html + "</div>\n";
}

std::string facts_section(const Report& report) {
  std::string html = element("h1", report.title) + '\n';
  for (const std::string& warning : report.warnings) html += element("p class='warning'", warning) + '\n';
  html += "<dl>\n";
  for (const ReportFact& fact : report.facts) html += element("dt", fact.name) + element("dd", fact.value) + '\n';
  return html + "</dl>\n";
}

/// In the model's order.
std::vector<ReportTerm> shown_terms(const std::vector<ReportTerm>& terms) {
  std::vector<double> sizes;
  sizes.reserve(terms.size());
  for (const ReportTerm& term : terms) sizes.push_back(term.estimate ? std::abs(*term.estimate) : -1);
  std::vector<std::size_t> places = places_of_largest(sizes, Report::most_terms);
  std::ranges::sort(places);
  std::vector<ReportTerm> shown;
  shown.reserve(places.size());
  for (const std::size_t place : places) shown.push_back(terms[place]);
  return shown;
}

std::string figure_text(std::optional<double> figure) {
  if (!figure || std::isnan(*figure)) return "–";
  const std::string sign = *figure < 0 ? "−" : "";
  return sign + (std::isinf(*figure) ? "∞" : format_number(std::abs(*figure), 4));
}

std::string ratio_text(std::optional<double> log_odds) {
  constexpr double largest = 700;  // exp() overflows a little further on
  if (!log_odds) return figure_text({});
  if (std::isfinite(*log_odds) && std::abs(*log_odds) > largest) return *log_odds > 0 ? "> 1e+300" : "< 1e-300";
  if (std::abs(*log_odds) < 0.01) return format_number(std::exp(*log_odds), 7);  // four digits would show 1
  return figure_text(std::exp(*log_odds));
}

std::string p_value_text(std::optional<double> p) {
  if (!p || std::isnan(*p)) return figure_text({});
  return *p < 1e-16 ? "< 1e-16" : format_number(*p, 3);
}

struct TableColumn {
  std::string title;
  /// The column is left out if no term has this figure.
  std::optional<double> ReportTerm::*needs;
  std::string (*cell)(const ReportTerm&);
};

std::vector<TableColumn> table_columns(std::span<const ReportTerm> terms, const std::string& interval) {
  using Term = ReportTerm;
  std::vector<TableColumn> columns{
      {"Estimate", &Term::estimate, [](const Term& t) { return figure_text(t.estimate); }},
      {"Std. error", &Term::std_error, [](const Term& t) { return figure_text(t.std_error); }},
      {"p", &Term::p_value, [](const Term& t) { return p_value_text(t.p_value); }},
      {interval, &Term::lower,
       [](const Term& t) { return figure_text(t.lower) + (t.lower ? " to " + figure_text(t.upper) : ""); }},
      {"Odds ratio", &Term::estimate, [](const Term& t) { return ratio_text(t.estimate); }},
      {interval, &Term::lower,
       [](const Term& t) { return ratio_text(t.lower) + (t.lower ? " to " + ratio_text(t.upper) : ""); }}};
  std::erase_if(columns, [&](const TableColumn& column) {
    return std::ranges::none_of(terms, [&](const Term& term) { return (term.*column.needs).has_value(); });
  });
  return columns;
}

std::string interval_name(const Report& report) { return format_number(100 * report.level, 6) + " % interval"; }

std::string table_section(const Report& report, std::span<const ReportTerm> terms) {
  if (terms.empty()) return {};
  const std::size_t total = report.terms.size() + report.terms_left_out;
  std::string explanation = "Each estimate is the change in the log odds for one unit of its term.";
  if (terms.size() < total)
    explanation += " These are the " + std::to_string(terms.size()) + " of " + std::to_string(total) +
                   " terms that lie furthest from zero.";
  const std::vector<TableColumn> columns = table_columns(terms, interval_name(report));
  std::string html = heading("Coefficients", explanation) + "<div class='table'><table>\n<thead><tr><th>Term</th>";
  for (const TableColumn& column : columns) html += element("th", column.title);
  html += "</tr></thead>\n<tbody>\n";
  std::string_view group;
  for (const ReportTerm& term : terms) {
    if (term.group != group)
      html += "<tr>" + element("th colspan='" + std::to_string(columns.size() + 1) + "'", term.group) + "</tr>\n";
    group = term.group;
    html += "<tr><th scope='row'>" + element("bdi", term.name);
    html += (term.note.empty() ? "" : ' ' + element("small", term.note)) + "</th>";
    for (const TableColumn& column : columns) html += element("td", column.cell(term));
    html += "</tr>\n";
  }
  return html + "</tbody>\n</table></div>\n";
}

std::string odds_section(const Report& report, std::vector<ReportTerm> terms) {
  std::erase_if(
      terms, [](const ReportTerm& term) { return term.is_intercept || !term.estimate || std::isnan(*term.estimate); });
  if (terms.empty()) return {};
  std::string explanation = "How much one unit of each term multiplies the odds";
  if (std::ranges::any_of(terms, [](const ReportTerm& term) { return term.lower.has_value(); }))
    explanation += ", with its " + interval_name(report);
  return heading("Odds ratios", explanation + ". An arrow marks what runs off the axis.") + "<div class='charts'>\n" +
         draw_odds_ratios(terms).document() + "</div>\n";
}

std::string curves_section(const Report& report) {
  if (report.curves.empty()) return {};
  const std::span shown(report.curves.data(), std::min(report.curves.size(), most_curves));
  constexpr std::array explanations{
      "These are the rows that the model was fitted on, so expect it to do worse on new ones.",
      "Each row was predicted by a model that was not fitted on it.",
      "These rows are held out if the model was fitted on others, and in-sample if it was fitted on these."};
  std::string explanation = explanations.at(static_cast<std::size_t>(report.rows));
  if (report.curves.size() > 1) explanation += " Each class is judged against the rest.";
  if (shown.size() < report.curves.size())
    explanation += " The first " + std::to_string(shown.size()) + " of " + std::to_string(report.curves.size()) +
                   " classes are shown.";
  return heading("Predictions", explanation) +
         side_by_side(std::array{roc_chart(shown, report.rows), calibration_chart(shown, report.rows)});
}

std::string validation_section(const ReportValidation& validation) {
  if (validation.strengths.empty()) return {};
  std::vector<Chart> charts;
  if (!validation.paths.empty()) charts.push_back(path_chart(validation));
  charts.push_back(validation_curve_chart(validation));
  return heading("Cross-validation", "How the coefficients and the held-out score change with the penalty.") +
         side_by_side(charts);
}

}  // namespace

std::string report_page(const Report& report) {
  const std::vector<ReportTerm> terms = shown_terms(report.terms);
  return std::string(page_head) + element("title", report.title) + "\n</head>\n<body>\n" + facts_section(report) +
         table_section(report, terms) + odds_section(report, terms) + curves_section(report) +
         validation_section(report.validation) + "</body>\n</html>\n";
}

}  // namespace examples
