#include <algorithm>
#include <iostream>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <xlogistic/io/read_data.hpp>

#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "cli/outcome.hpp"
#include "cli/page.hpp"
#include "cli/scoring.hpp"

namespace cli {
namespace {

struct Measure {
  const char* key;
  const char* name;
  std::optional<double> value;
};

/// A ranking needs rows of every class.
bool has_every_class(const xl::Dataset& data) {
  std::set<std::int64_t> present;
  for (std::size_t i = 0; i < data.y.size() && present.size() < data.classes.size(); ++i) {
    if (data.weights.empty() || data.weights[i] > 0) present.insert(data.y[i]);
  }
  return present.size() == data.classes.size();
}

/// The matrix has only the classes that occur.
double count_of(const xl::ConfusionMatrix& confusion, std::int64_t truth, std::int64_t predicted) {
  const auto occurs = [&](std::int64_t label) { return std::ranges::binary_search(confusion.classes(), label); };
  return occurs(truth) && occurs(predicted) ? confusion.count(truth, predicted) : 0;
}

void print_as_json(const xl::Dataset& data, const xl::Weighting& weighting, const std::vector<Measure>& measures,
                   const xl::ConfusionMatrix& confusion) {
  Json json = json_of(data);
  json["total_weight"] = weighting.total;
  for (const Measure& measure : measures) json[measure.key] = or_null(measure.value);
  for (const std::int64_t truth : data.classes) {
    Json& row = json["confusion"].emplace_back();
    for (const std::int64_t predicted : data.classes) row.push_back(count_of(confusion, truth, predicted));
  }
  std::cout << text_of(json) << '\n';
}

void print_confusion(const xl::Dataset& data, const xl::ConfusionMatrix& confusion) {
  if (data.classes.size() > 30) return;
  std::vector<xl::TextRow> rows{{"true \\ predicted"}};
  for (const std::int64_t truth : data.classes) {
    rows[0].push_back(data.encoding.class_name(truth));
    xl::TextRow& row = rows.emplace_back(1, data.encoding.class_name(truth));
    for (const std::int64_t predicted : data.classes) row.push_back(figure(count_of(confusion, truth, predicted), 12));
  }
  std::cout << '\n' << xl::text_table(rows);
}

}  // namespace

ExitCode evaluate(const Arguments& arguments) {
  Outputs outputs(arguments);
  const xl::SavedModel saved = read_model_to_score(arguments);
  const xl::Dataset data = xl::read_data(arguments.data[0], saved, arguments.read);
  std::vector<std::string> facts{describe_rows(data)};
  facts.insert(facts.end(), data.notes.begin(), data.notes.end());
  if (data.rows_used == 0)
    throw xl::Error(xl::printable(arguments.data[0]) + ": no row can be scored. " + facts.back());

  xl::Weighting weighting;
  weighting.add(data.y.size(), data.weights);
  if (weighting.has_weights) facts.push_back("The weights sum to " + figure(weighting.total, 12) + '.');

  const auto table = probabilities_of(saved.model, data, arguments);
  const std::size_t classes = data.classes.size();
  std::vector<std::int64_t> predicted(data.y.size());
  for (std::size_t i = 0; i < predicted.size(); ++i)
    predicted[i] = data.classes[predicted_class({table.data() + i * classes, classes}, arguments)];
  const xl::ConfusionMatrix confusion = xl::confusion_matrix(data.y, predicted, data.weights);
  const xl::Values probabilities = table;
  const xl::MetricOptions options{data.weights, data.classes};
  const bool can_rank = has_every_class(data);
  const std::vector<Measure> measures{
      {"log_loss", "Log-loss",
       saved.model.log_loss(data.X, data.y, data.weights, {data.offsets, arguments.read.execution})},
      {"accuracy", "Accuracy", xl::accuracy(data.y, predicted, data.weights)},
      {"auc", "AUC", can_rank ? std::optional(xl::roc_auc(data.y, probabilities, options)) : std::nullopt},
      {"average_precision", "Average precision",
       can_rank ? std::optional(xl::average_precision(data.y, probabilities, options)) : std::nullopt},
      {"brier", "Brier score", xl::brier_score(data.y, probabilities, options)}};
  for (const Measure& measure : measures)
    facts.push_back(measure.name +
                    (": " + (measure.value ? figure(*measure.value) : "none, since a class has no rows")));

  if (outputs.report() != nullptr) write_evaluation_page(*outputs.report(), facts, data, table, arguments);
  outputs.flush();
  if (arguments.json) {
    print_as_json(data, weighting, measures, confusion);
  } else {
    for (const std::string& fact : facts) std::cout << xl::printable(fact) << '\n';
    print_confusion(data, confusion);
  }
  outputs.commit();
  return success;
}

}  // namespace cli
