#pragma once

#include "xlogistic/io/onnx.hpp"

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "xlogistic/io/saving/cell_spellings.hpp"
#include "xlogistic/io/saving/json_document.hpp"
#include "xlogistic/io/saving/model_text.hpp"
#include "xlogistic/io/saving/onnx_graph.hpp"

namespace xlogistic {
namespace detail {

class OnnxExport {
 public:
  explicit OnnxExport(const SavedModel& saved) : model_(saved.model), encoding_(saved.encoding) {}

  ProtoMessage file() {
    const Name label = graph_.reserve("label");
    const Name probabilities = graph_.reserve("probabilities");
    declare_columns();
    const std::vector<double> missing = missing_numbers(encoding_);
    if (!missing.empty()) missing_ = graph_.reals(missing, {missing.size()});
    std::vector<Name> terms = encoding_.inputs.empty() ? matrix_terms() : table_terms();
    if (!encoding_.offset.empty()) terms.push_back(filled(offset_, {}));
    terms.push_back(graph_.reals({model_.intercepts().data(), outputs()}, {outputs()}));
    Name scores = graph_.apply("Sum", terms);
    // The sigmoid of z is the softmax of (0, z).
    if (outputs() == 1) scores = graph_.apply("Mul", {scores, graph_.reals(std::vector{0.0, 1.0}, {2})});
    // A score less itself is NaN unless it is finite. This spoils the whole row, which no runtime can then overlook.
    const Name spoiled = graph_.apply("ReduceSum", {graph_.apply("Sub", {scores, scores}), graph_.integers({1})});
    graph_.output(label, labels(scores, spoiled), has_names() ? OnnxType::text : OnnxType::int64);
    const Name softmax = graph_.apply("Softmax", {scores}, {onnx_attribute::integer("axis", 1)});
    graph_.output(probabilities, graph_.apply("Add", {softmax, spoiled}), OnnxType::real, model_.classes().size());
    return graph_.model();
  }

 private:
  using Name = OnnxGraph::Name;
  static constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

  [[nodiscard]] std::size_t outputs() const { return model_.intercepts().size(); }
  [[nodiscard]] std::size_t features() const { return model_.coefficients().shape()[1]; }
  [[nodiscard]] bool has_names() const { return !encoding_.class_names.empty(); }

  /// ONNX's strings are UTF-8, as JSON's are.
  static const std::string& checked(const std::string& text) {
    json_string(text, "the encoding");
    return text;
  }

  /// Before any other value is named, so that columns keep their own names.
  void declare_columns() {
    for (const Input& input : encoding_.inputs) {
      columns_.push_back(graph_.reserve(checked(input.name)));
      graph_.input(columns_.back(), input.is_categorical() ? OnnxType::text : OnnxType::real);
      if (input.name == encoding_.offset && !input.is_categorical()) offset_ = columns_.back();
    }
    if (encoding_.offset.empty() || !offset_.empty()) return;
    offset_ = graph_.reserve(checked(encoding_.offset));
    graph_.input(offset_, OnnxType::real);
  }

  /// Adds a row to a table of features × outputs for each of `count` features.
  void append_weights(std::size_t first, std::size_t count, std::vector<double>& table) const {
    for (std::size_t j = first; j < first + count; ++j) {
      for (std::size_t k = 0; k < outputs(); ++k) table.push_back(model_.coefficients().data()[k * features() + j]);
    }
  }

  Name weights(const std::vector<double>& table) { return graph_.reals(table, {table.size() / outputs(), outputs()}); }

  std::vector<Name> matrix_terms() {
    const Name matrix = graph_.reserve("features");
    graph_.input(matrix, OnnxType::real, features());
    std::vector<double> table;
    append_weights(0, features(), table);
    return {graph_.apply("MatMul", {matrix, weights(table)})};
  }

  std::vector<Name> table_terms() {
    std::vector<Name> terms;
    std::vector<Name> numbers;
    std::vector<double> table;
    std::size_t feature = 0;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Input& input = encoding_.inputs[i];
      if (input.is_categorical()) {
        terms.push_back(category_term(input, columns_[i], feature));
      } else {
        numbers.push_back(filled(columns_[i], input.fill));
        append_weights(feature, 1, table);
      }
      feature += input.width();
    }
    if (numbers.empty()) return terms;
    const Name matrix = graph_.apply("Concat", numbers, {onnx_attribute::integer("axis", 1)});
    terms.push_back(graph_.apply("MatMul", {matrix, weights(table)}));
    return terms;
  }

  /// The numbers as rows × 1, with `fill` or NaN for those that are missing.
  Name filled(const Name& list, std::optional<double> fill) {
    Name column = graph_.apply("Unsqueeze", {list, graph_.integers({1})});
    if (!fill && missing_.empty()) return column;
    Name is_missing = graph_.apply("IsNaN", {column});
    if (!missing_.empty())
      is_missing = graph_.apply("Or", {is_missing, any_in_row(graph_.apply("Equal", {column, missing_}))});
    return graph_.apply("Where", {is_missing, graph_.reals(std::vector{fill.value_or(no_value)}, {1}), column});
  }

  Name any_in_row(const Name& flags) {
    const auto cast = [&](const Name& value, OnnxType type) {
      return graph_.apply("Cast", {value}, {onnx_attribute::integer("to", static_cast<int>(type))});
    };
    return cast(graph_.apply("ReduceSum", {cast(flags, OnnxType::int64), graph_.integers({1})}), OnnxType::flag);
  }

  /// Looks up a row of weights for each cell. The last row, of NaN, is for text that stands for no level.
  Name category_term(const Input& input, const Name& column, std::size_t first_feature) {
    std::vector<std::string> texts;
    std::vector<std::int64_t> places;
    for (const auto& [text, place] : level_spellings(input, encoding_)) {
      texts.push_back(checked(text));
      places.push_back(static_cast<std::int64_t>(place));
    }
    const Name place = graph_.apply(
        "LabelEncoder", {column},
        {onnx_attribute::texts("keys_strings", texts), onnx_attribute::integers("values_int64s", places),
         onnx_attribute::integer("default_int64",
                                 static_cast<std::int64_t>(place_of_unseen(input).value_or(input.levels.size())))},
        OnnxGraph::ml_domain);
    std::vector<double> table(input.first_level() * outputs());
    append_weights(first_feature, input.width(), table);
    table.resize(table.size() + outputs(), no_value);
    return graph_.apply("Gather", {weights(table), place});
  }

  /// A row with no prediction gets empty text, or the lowest integer.
  Name labels(const Name& scores, const Name& spoiled) {
    std::vector<std::int64_t> numbers(model_.classes().data(), model_.classes().data() + model_.classes().size());
    std::vector<std::string> names;
    names.reserve(numbers.size() + 1);
    for (const std::int64_t number : numbers) names.push_back(checked(encoding_.class_name(number)));
    const Name none = graph_.integers({std::ssize(numbers)});
    numbers.push_back(std::numeric_limits<std::int64_t>::min());
    names.emplace_back();

    // Ties go as in predict(): to the second of two classes, and to the first of more.
    const Name best = graph_.apply(
        "ArgMax", {scores},
        {onnx_attribute::integer("axis", 1), onnx_attribute::integer("select_last_index", outputs() == 1 ? 1 : 0)});
    const Name column = graph_.apply("Where", {graph_.apply("IsNaN", {spoiled}), none, best});
    const Name place = graph_.apply("Squeeze", {column, graph_.integers({1})});
    return graph_.apply("Gather", {has_names() ? graph_.texts(names) : graph_.integers(numbers), place});
  }

  const LogisticRegression<double>& model_;
  const Encoding& encoding_;
  OnnxGraph graph_;
  std::vector<Name> columns_;
  Name offset_;
  /// The list of numbers that mean a missing cell, if there are any.
  Name missing_;
};

}  // namespace detail

XLOGISTIC_ENGINE void write_onnx(std::ostream& out, const SavedModel& saved) {
  detail::require_consistent(saved.model, saved.encoding);
  detail::put_text(out, detail::OnnxExport(saved).file().bytes());
  detail::require_written(out);
}

}  // namespace xlogistic
