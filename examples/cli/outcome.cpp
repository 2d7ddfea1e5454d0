#include "cli/outcome.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <sstream>

#include <xlogistic/io/model_file.hpp>

namespace cli {
namespace {

/// Naming each of a million features is slow, so names are made for the terms that are shown.
class FeatureNames {
 public:
  explicit FeatureNames(const xl::Encoding& encoding) : encoding_(encoding), of_table_(encoding.feature_names(0)) {}

  std::string operator()(std::size_t feature) const {
    return feature < of_table_.size() ? of_table_[feature] : encoding_.numbered_name(feature);
  }

 private:
  const xl::Encoding& encoding_;
  std::vector<std::string> of_table_;
};

/// `place` counts through the coefficients, class by class.
xl::Term coefficient_term(const Outcome& outcome, const FeatureNames& name, std::size_t place) {
  const std::size_t feature = place % outcome.features();
  const std::size_t output = place / outcome.features();
  return {.name = name(feature),
          .column = feature,
          .label = outcome.data.classes[outcome.has_two_classes() ? 1 : output],
          .estimate = outcome.model.coefficients().data()[place]};
}

std::string describe_label(const Outcome& outcome, const Arguments& arguments) {
  const xl::Encoding& encoding = outcome.data.encoding;
  const std::vector<std::int64_t>& classes = outcome.data.classes;
  std::string text;
  if (!encoding.label.empty()) {
    const bool is_default = arguments.read.label.empty() && arguments.model_in.empty();
    text = "The label is " + std::string(encoding.format == xl::Format::table ? "" : "column ") + encoding.label +
           (is_default ? " (the last column; --label chooses another). " : ". ");
  }
  if (outcome.has_two_classes()) {
    const std::int64_t base = outcome.summary ? outcome.summary->base_class : classes[0];
    return text + "The positive class is " + encoding.class_name(classes[base == classes[0] ? 1 : 0]) + ", against " +
           encoding.class_name(base) + '.';
  }
  return text + "There are " + std::to_string(classes.size()) + " classes, each " +
         (outcome.summary ? "against class " + encoding.class_name(outcome.summary->base_class)
                          : "with its own coefficients") +
         '.';
}

std::string describe_references(const xl::Encoding& encoding) {
  constexpr std::size_t most = 30;
  std::string text;
  std::size_t count = 0;
  for (const xl::Input& input : encoding.inputs) {
    if (input.levels.size() > 1 && input.has_reference && ++count <= most)
      text += (text.empty() ? "Reference levels: " : ", ") + input.name + '=' + input.levels[0];
  }
  if (count > most) text += " and " + std::to_string(count - most) + " more";
  return text.empty() ? text : text + '.';
}

std::string describe_penalty(const xl::ModelOptions& options, const Arguments& arguments) {
  if (arguments.firth) return "Penalty: Firth's.";
  if (options.l1 == 0 && options.l2 == 0) return "Penalty: none.";
  return "Penalty: " + (options.l1 > 0 ? "l1 = " + figure(options.l1) : "") +
         (options.l1 > 0 && options.l2 > 0 ? ", " : "") + (options.l2 > 0 ? "l2 = " + figure(options.l2) : "") +
         (arguments.c ? " (C = " + figure(*arguments.c) + ")" : "") +
         (options.standardize ? ", on standardised coefficients." : ".");
}

std::string describe_validation(const Validation& validation, const Arguments& arguments) {
  const xl::CrossValidation<double>& result = validation.result;
  const bool is_at_end = result.best + 1 == result.path.size() && result.path.size() > 1;
  return "It is the " +
         std::string(arguments.one_standard_error ? "strongest within one standard error of the best" : "best") +
         " of " + std::to_string(result.path.size()) + " strengths in " + std::to_string(result.folds) +
         " folds: held-out " + arguments.metric + ' ' + figure(result.scores[validation.chosen]) + " ± " +
         figure(result.standard_errors[validation.chosen]) + '.' +
         (is_at_end ? " The best is the weakest that was tried; --smallest-ratio goes further." : "") +
         (result.converged ? "" : " Some of the fits did not converge.");
}

}  // namespace

std::string figure(double value, int digits) {
  std::ostringstream text;
  text.precision(digits);
  text << value;
  return text.str();
}

std::string describe_rows(const xl::ReadReport& data) {
  return std::to_string(data.rows_used) + (data.rows_used == 1 ? " row" : " rows") + " used and " +
         std::to_string(data.rows_dropped) + " dropped.";
}

xl::ClassNames Outcome::class_names() const {
  if (has_two_classes()) return {};
  return [this](std::int64_t label) { return data.encoding.class_name(label); };
}

void Outcome::for_each_term(const std::function<void(const xl::Term&)>& visit) const {
  if (summary) return static_cast<void>(std::ranges::for_each(summary->terms, visit));
  const FeatureNames name(data.encoding);
  for (std::size_t k = 0; k < model.intercepts().size(); ++k) {
    if (model.options().intercept)
      visit(
          {.name = "(intercept)", .label = data.classes[has_two_classes() ? 1 : k], .estimate = model.intercepts()(k)});
    for (std::size_t j = 0; j < features(); ++j) visit(coefficient_term(*this, name, k * features() + j));
  }
}

std::size_t Outcome::term_count() const {
  return summary ? summary->terms.size()
                 : model.coefficients().size() + (model.options().intercept ? model.intercepts().size() : 0);
}

std::vector<xl::Term> Outcome::shown_terms(std::size_t most, std::size_t digest) const {
  std::vector<xl::Term> terms;
  if (term_count() <= most) {
    for_each_term([&](const xl::Term& term) { terms.push_back(term); });
    return terms;
  }
  const double* const coefficients = model.coefficients().data();
  const auto strength = [&](std::size_t place) {
    if (!summary) return std::abs(coefficients[place]);
    const xl::Term& term = summary->terms[place];
    return term.column ? std::abs(term.z.value_or(term.estimate.value_or(0))) : 0;
  };
  std::vector<std::size_t> best;
  for (std::size_t place = 0, count = summary ? summary->terms.size() : model.coefficients().size(); place < count;
       ++place) {
    if (strength(place) <= (best.size() < digest ? 0 : strength(best.back()))) continue;
    best.insert(std::ranges::upper_bound(best, strength(place), std::greater{}, strength), place);
    best.resize(std::min(best.size(), digest));
  }
  const FeatureNames name(data.encoding);
  terms.reserve(best.size());
  for (const std::size_t place : best)
    terms.push_back(summary ? summary->terms[place] : coefficient_term(*this, name, place));
  return terms;
}

std::string Outcome::message() const {
  if (has_drifted) {
    return "The rows are in order: the last quarter has other shares of the classes than the whole. One pass fits the "
           "last rows best, so this model is poor for the others. Shuffle the rows, or fit without --stream.";
  }
  if (is_stream()) return report.message;
  const bool names_columns =
      !report.constant_columns.empty() || !report.aliased_columns.empty() || !report.separating_columns.empty();
  const std::string text =
      names_columns ? xl::describe(report, data.encoding.feature_names(features())) : xl::describe(report);
  return report.suggests_firth ? text + " The option for Firth's fit is --firth." : text;
}

std::string Outcome::weights(const Arguments& arguments) const {
  const bool may_be_mistaken = (summary || validation) && weighting.has_weights && !weighting.is_sampling() &&
                               arguments.weight_kind == xl::WeightKind::automatic;
  return xl::describe(weighting) + (may_be_mistaken ? " For survey weights, give --weight-kind sampling." : "");
}

std::vector<std::string> Outcome::columns(const Arguments& arguments) const {
  return arguments.all_terms ? xl::describe_columns(data.columns, data.columns.size())
                             : xl::describe_columns(data.columns);
}

std::vector<std::string> Outcome::facts(const Arguments& arguments) const {
  std::vector<std::string> lines{describe_rows(data) +
                                 (data.cells_imputed > 0 ? " Missing features are imputed." : "")};
  lines.insert(lines.end(), data.notes.begin(), data.notes.end());
  lines.insert(lines.end(), {weights(arguments), describe_label(*this, arguments), describe_references(data.encoding),
                             describe_penalty(model.options(), arguments)});
  if (validation) lines.push_back(describe_validation(*validation, arguments));
  std::erase(lines, "");
  return lines;
}

ExitCode deliver(const Outcome& outcome, const Arguments& arguments, Outputs& outputs) {
  const bool succeeds = outcome.is_done() && (!outcome.validation || outcome.validation->result.converged);
  std::string unsaved;
  if (outputs.model() != nullptr && outcome.report.status == xl::Status::diverged) {
    unsaved = "the fit diverged, so " + arguments.model_out + " is not written";
  } else if (outputs.model() != nullptr && !succeeds && has_earlier_model(arguments)) {
    unsaved = "the fit did not succeed, so the earlier " + arguments.model_out +
              " is kept; to save this model, give --model a new file";
  }
  if (!unsaved.empty()) outputs.discard_model();
  if (outputs.model() != nullptr)
    xl::save_model(*outputs.model(), outcome.model, outcome.data.encoding, arguments.read.execution);
  outputs.flush();
  if (arguments.is_writer()) (arguments.json ? write_json : write_text)(std::cout, outcome, arguments);
  outputs.commit();
  if (!unsaved.empty()) tell("xlogistic: " + unsaved);
  return succeeds ? success : no_optimum;
}

}  // namespace cli
