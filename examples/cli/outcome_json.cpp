#include <string>

#include "cli/json.hpp"
#include "cli/outcome.hpp"

namespace cli {
namespace {

/// Fills in an object that is used again for the next term, since making it costs more than printing it.
void set_term(Json& json, const xl::Term& term, const Outcome& outcome) {
  const std::optional<xl::Interval> interval = term.interval();
  json["name"] = term.name;
  if (!outcome.has_two_classes()) json["class"] = json_label(outcome.data.encoding, term.label);
  json["estimate"] = term.kind == xl::Estimate::constant ? Json(0.0) : or_null(term.estimate);
  json["std_error"] = or_null(term.std_error);
  json["p_value"] = or_null(term.p_value);
  json["lower"] = interval ? Json(interval->lower) : Json();
  json["upper"] = interval ? Json(interval->upper) : Json();
  if (outcome.summary) json["kind"] = to_string(term.kind);
}

void add_summary(Json& json, const xl::Summary& summary, const Outcome& outcome) {
  json["base_class"] = json_label(outcome.data.encoding, summary.base_class);
  json["covariance"] = to_string(summary.covariance_kind);
  json["clusters"] = summary.clusters > 0 ? Json(summary.clusters) : Json();
  json["degrees_of_freedom"] = summary.degrees_of_freedom ? Json(*summary.degrees_of_freedom) : Json();
  json["null_log_likelihood"] = summary.null_log_likelihood;
  json["aic"] = or_null(summary.aic());
  json["bic"] = or_null(summary.bic());
  for (const xl::Term& term : summary.marginal_effects)
    set_term(json["marginal_effects"].emplace_back(), term, outcome);
}

Json counts_json(const std::vector<xl::CellCount>& counts) {
  Json json = Json::array();
  for (const auto& [text, cells] : counts) json.push_back({{"text", text}, {"cells", cells}});
  return json;
}

Json column_json(const xl::ColumnReport& column) {
  constexpr const char* uses[] = {"feature", "label", "weights", "offset", "cluster", "left out"};
  Json json{{"name", column.name}, {"use", uses[static_cast<std::size_t>(column.use)]}};
  if (column.use == xl::ColumnUse::left_out) return json;
  json.update({{"missing", column.missing}, {"missing_spellings", counts_json(column.missing_spellings)}});
  json.update(column.level_count > 0 ? Json{{"level_count", column.level_count}, {"levels", counts_json(column.levels)}}
                                     : Json{{"lowest", column.lowest}, {"highest", column.highest}});
  return json;
}

Json validation_json(const Validation& validation, const Arguments& arguments) {
  const xl::CrossValidation<double>& result = validation.result;
  std::vector<std::size_t> nonzeros(result.path.size());
  for (std::size_t s = 0; s < nonzeros.size(); ++s) nonzeros[s] = result.path.nonzeros(s);
  return {{"metric", arguments.metric},
          {"folds", result.folds},
          {"converged", result.converged},
          {"chosen", validation.chosen},
          {"best", result.best},
          {"one_standard_error", result.one_standard_error},
          {"strengths", result.path.strengths()},
          {"scores", result.scores},
          {"standard_errors", result.standard_errors},
          {"nonzeros", nonzeros}};
}

}  // namespace

void write_json(std::ostream& out, const Outcome& outcome, const Arguments& arguments) {
  const bool has_streamed = outcome.is_stream() && outcome.is_done();
  Json json{{"status", has_streamed          ? "streamed"
                       : outcome.has_drifted ? "drifted"
                                             : to_string(outcome.report.status)},
            {"message", outcome.message() + (outcome.withheld.empty() ? "" : ' ' + outcome.withheld)}};
  json.update(json_of(outcome.data));
  json.update(json_of(outcome.weighting));
  if (const std::string weights = outcome.weights(arguments); !weights.empty()) json["notes"].push_back(weights);
  json.update({{"label", outcome.data.encoding.label},
               {"l1", outcome.model.options().l1},
               {"l2", outcome.model.options().l2},
               {"solver", outcome.report.solver},
               {"iterations", outcome.report.iterations},
               {"objective", outcome.report.objective},
               {"log_likelihood", or_null(outcome.log_likelihood)}});
  for (const xl::ColumnReport& column : outcome.data.columns) json["columns"].push_back(column_json(column));
  if (outcome.summary) add_summary(json, *outcome.summary, outcome);
  if (outcome.validation) json["cross_validation"] = validation_json(*outcome.validation, arguments);

  // There may be millions of terms, so they are printed one at a time.
  const std::string head = text_of(json);
  out << std::string_view(head).substr(0, head.size() - 1) << ",\"terms\":[";
  Json term_json;
  outcome.for_each_term([&](const xl::Term& term) {
    out << (term_json.is_null() ? "\n" : ",\n");
    set_term(term_json, term, outcome);
    out << text_of(term_json);
  });
  out << "\n]}\n";
}

}  // namespace cli
