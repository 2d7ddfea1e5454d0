#pragma once

#include "xlogistic/io/model_file.hpp"

#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "xlogistic/io/saving/encoding_json.hpp"

namespace xlogistic {
namespace detail {

/// A list with a number on each line, whose closing bracket is indented by `indent`.
template <Real Scalar>
void put_json_list(std::ostream& out, std::span<const Scalar> numbers, std::size_t indent, Execution execution) {
  if (numbers.empty()) return put_text(out, "[]");
  // Nobody reads a long list, and spaces would be a quarter of it.
  const std::string line = '\n' + std::string(numbers.size() > 1000 ? 0 : indent + 2, ' ');
  put_text(out, '[' + line);
  put_numbers(out, numbers, ',' + line, execution);
  put_text(out, '\n' + std::string(indent, ' ') + ']');
}

/// JSON has no infinity, so an open bound is text.
inline std::string option_list_to_json(const Values& values) {
  std::string list;
  for (const double value : values) {
    if (!list.empty()) list += ", ";
    list += is_finite(value) ? exact_text(value) : '"' + exact_text(value) + '"';
  }
  return '[' + list + ']';
}

inline Values option_list_from_json(const JsonMember& json) {
  std::vector<double> values(json.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const JsonMember item = json.item(i);
    const bool is_open = item.is_text() && (item.text() == "inf" || item.text() == "-inf");
    constexpr double infinity = std::numeric_limits<double>::infinity();
    values[i] = is_open ? std::copysign(infinity, item.text() == "inf" ? 1.0 : -1.0) : item.number();
  }
  return values;
}

inline std::string options_to_json(const ModelOptions& options) {
  std::string json = "{\n    \"l1\": " + exact_text(options.l1);
  json += ",\n    \"l2\": " + exact_text(options.l2);
  json += ",\n    \"intercept\": " + json_flag(options.intercept);
  json += ",\n    \"standardize\": " + json_flag(options.standardize);
  json += ",\n    \"penalty_factors\": " + option_list_to_json(options.penalty_factors);
  json += ",\n    \"lower_bounds\": " + option_list_to_json(options.lower_bounds);
  json += ",\n    \"upper_bounds\": " + option_list_to_json(options.upper_bounds);
  return json + "\n  }";
}

inline ModelOptions options_from_json(const JsonMember& json) {
  json.allow_only({"l1", "l2", "intercept", "standardize", "penalty_factors", "lower_bounds", "upper_bounds"});
  return {.l1 = json.member("l1").number(),
          .l2 = json.member("l2").number(),
          .intercept = json.member("intercept").flag(),
          .standardize = json.member("standardize").flag(),
          .penalty_factors = option_list_from_json(json.member("penalty_factors")),
          .lower_bounds = option_list_from_json(json.member("lower_bounds")),
          .upper_bounds = option_list_from_json(json.member("upper_bounds"))};
}

inline std::uint64_t known_version(const JsonMember& file) {
  if (!file.has("xlogistic_model")) fail("this is not a model file: it has no member \"xlogistic_model\"");
  const std::uint64_t version = file.member("xlogistic_model").count();
  if (version > model_file_version)
    fail("the file has format version ", version, ", which needs a newer xlogistic; this one reads up to version ",
         model_file_version);
  if (version == 0) fail("xlogistic_model must be a format version from 1 up, but is 0");
  return version;
}

inline ClassIndex classes_from_json(const JsonMember& json) {
  if (json.size() > ClassIndex::most) json.refuse("has more than ", ClassIndex::most, " labels");
  Labels labels(json.size());
  for (std::size_t k = 0; k < labels.size(); ++k) labels[k] = json.item(k).integer();
  return ClassIndex::from_sorted(labels);
}

inline Fitted fitted_from_json(const JsonMember& file) {
  Fitted fitted{classes_from_json(file.member("classes")), file.member("features").count(), {}};
  const std::size_t outputs = fitted.outputs();
  const char* const for_each_output = outputs == 1 ? "for two classes" : "one for each class";
  const JsonMember intercepts = file.member("intercepts");
  const JsonMember coefficients = file.member("coefficients");
  intercepts.require_size(outputs, for_each_output);
  coefficients.require_size(outputs, for_each_output);
  // Every size is checked before any memory is taken on the file's word.
  for (std::size_t k = 0; k < outputs; ++k) coefficients.item(k).require_size(fitted.columns, "one for each feature");
  fitted.parameters = Vector((fitted.columns + 1) * outputs);
  for (std::size_t k = 0; k < outputs; ++k) {
    const JsonMember row = coefficients.item(k);
    for (std::size_t j = 0; j < fitted.columns; ++j) fitted.parameters[j * outputs + k] = row.number(j);
    fitted.parameters[fitted.columns * outputs + k] = intercepts.number(k);
  }
  return fitted;
}

inline void put_stream_state(std::ostream& out, const StreamState& state, Execution execution) {
  put_text(out, join(",\n  \"stream\": {\n    \"rows\": ", state.rows, ",\n    \"weight\": ", exact_text(state.weight),
                     ",\n    \"loss\": ", exact_text(state.loss), ",\n    \"accumulators\": "));
  put_json_list<double>(out, state.accumulators, 4, execution);
  put_text(out, ",\n    \"origin\": ");
  put_json_list<double>(out, state.origin, 4, execution);
  put_text(out, "\n  }");
}

inline StreamState stream_state_from_json(const JsonMember& json) {
  json.allow_only({"rows", "weight", "loss", "accumulators", "origin"});
  return {.rows = json.member("rows").count(),
          .weight = json.member("weight").number(),
          .loss = json.member("loss").number(),
          .accumulators = json.member("accumulators").numbers(),
          .origin = json.member("origin").numbers()};
}

/// A float model's stream runs in double, and can only be resumed from those digits.
template <Real Scalar>
LogisticRegression<double> unrounded_model(const LogisticRegression<Scalar>& model, StreamState state) {
  Fitted fitted{ClassIndex::from_sorted(read_labels(model.classes())), model.coefficients().shape()[1],
                Vector(state.unrounded.size())};
  std::ranges::copy(std::exchange(state.unrounded, {}), fitted.parameters.begin());
  LogisticRegression<double> wide(model.options(), std::move(fitted));
  wide.resume(std::move(state));
  return wide;
}

/// nlohmann-json's destructor would first copy every number.
inline void discard_coefficients(Json& document) {
  for (Json& row : document["coefficients"]) Json::array_t().swap(row.get_ref<Json::array_t&>());
}

template <Real Scalar>
void put_model(std::ostream& out, const LogisticRegression<Scalar>& model, const Encoding& encoding,
               Execution execution) {
  require_consistent(model, encoding);
  StreamState stream = model.stream_state();
  if (!stream.unrounded.empty()) return put_model(out, unrounded_model(model, std::move(stream)), encoding, execution);
  const auto [outputs, features] = model.coefficients().shape();
  std::string head = "{\n  \"xlogistic_model\": " + std::to_string(model_file_version) + ",\n  \"classes\": [";
  for (std::size_t k = 0; k < model.classes().size(); ++k)
    head += (k == 0 ? "" : ", ") + std::to_string(model.classes().data()[k]);
  head += "],\n  \"features\": " + std::to_string(features);
  head += ",\n  \"options\": " + options_to_json(model.options());
  head += ",\n  \"encoding\": " + encoding_to_json(encoding);
  put_text(out, head + ",\n  \"intercepts\": ");
  put_json_list<Scalar>(out, {model.intercepts().data(), outputs}, 2, execution);
  put_text(out, ",\n  \"coefficients\": [");
  for (std::size_t k = 0; k < outputs; ++k) {
    put_text(out, k == 0 ? "\n    " : ",\n    ");
    put_json_list<Scalar>(out, {model.coefficients().data() + k * features, features}, 4, execution);
  }
  put_text(out, "\n  ]");
  if (stream.rows > 0) put_stream_state(out, stream, execution);
  put_text(out, "\n}\n");
  require_written(out);
}

XLOGISTIC_ENGINE void write_model(std::ostream& out, const LogisticRegression<double>& model, const Encoding& encoding,
                                  Execution execution) {
  put_model(out, model, encoding, execution);
}

XLOGISTIC_ENGINE void write_model(std::ostream& out, const LogisticRegression<float>& model, const Encoding& encoding,
                                  Execution execution) {
  put_model(out, model, encoding, execution);
}

}  // namespace detail

XLOGISTIC_ENGINE SavedModel load_model(std::istream& in) {
  if (!in) detail::fail("the model's stream cannot be read");
  detail::Json document = detail::JsonBuilder::parse(in);
  const detail::JsonMember file(document);
  const std::uint64_t version = detail::known_version(file);
  file.allow_only(
      {"xlogistic_model", "classes", "features", "options", "encoding", "intercepts", "coefficients", "stream"});
  ModelOptions options = detail::options_from_json(file.member("options"));
  Encoding encoding = detail::encoding_from_json(file.member("encoding"), version);
  detail::Fitted fitted = detail::fitted_from_json(file);
  detail::discard_coefficients(document);  // before the model makes its own table
  SavedModel saved{{std::move(options), std::move(fitted)}, std::move(encoding)};
  detail::require_consistent(saved.model, saved.encoding);
  if (file.has("stream")) saved.model.resume(detail::stream_state_from_json(file.member("stream")));
  return saved;
}

XLOGISTIC_ENGINE SavedModel load_model(const std::filesystem::path& path) {
  return detail::read_model_from(path, [](std::istream& in) { return load_model(in); });
}

}  // namespace xlogistic
