#pragma once

#include "xlogistic/io/c_header.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <ostream>
#include <set>
#include <string>
#include <string_view>

#include "xlogistic/io/saving/c_source.hpp"
#include "xlogistic/io/saving/cell_spellings.hpp"
#include "xlogistic/io/saving/model_text.hpp"

namespace xlogistic {
namespace detail {

// In these pieces of C, @ stands for the prefix, $ for the parameter of the offset, and ` for its value.

inline constexpr std::string_view c_opening =
    R"(/* A logistic regression model, exported by xlogistic. C99 or C++; link with -lm.
 *
 * The predict functions write @_classes probabilities and return the most probable class, as a place in
 * @_class_names. They return -1, with NaN for every probability, if the input has no prediction. */
#ifndef @_included
#define @_included

#include <math.h>

)";

inline constexpr std::string_view c_no_prediction = R"(
static inline int @_no_prediction(double *probabilities) {
  for (int k = 0; k < @_classes; ++k) probabilities[k] = NAN;
  return -1;
}

/* Turns @_outputs scores into probabilities. They may be the same array. */
static inline int @_from_scores(const double *scores, double *probabilities) {)";

inline constexpr std::string_view c_sigmoid = R"(
  const double score = scores[0];
  if (!isfinite(score)) return @_no_prediction(probabilities);
  probabilities[0] = 1 / (1 + exp(score));
  probabilities[1] = 1 / (1 + exp(-score));
  return score >= 0 ? 1 : 0;
}
)";

inline constexpr std::string_view c_softmax = R"(
  int best = 0;
  double total = 0;
  for (int k = 0; k < @_classes; ++k) {
    if (!isfinite(scores[k])) return @_no_prediction(probabilities);
    if (scores[k] > scores[best]) best = k;
  }
  const double highest = scores[best];
  for (int k = 0; k < @_classes; ++k) total += probabilities[k] = exp(scores[k] - highest);
  for (int k = 0; k < @_classes; ++k) probabilities[k] /= total;
  return best;
}
)";

inline constexpr std::string_view c_scores = R"(
/* Adds one feature to the scores. */
static inline void @_add(long feature, double value, double *scores) {
  for (int k = 0; k < @_outputs; ++k) scores[k] += @_coefficients[k][feature] * value;
}

static inline void @_start(double offset, double *scores) {
  for (int k = 0; k < @_outputs; ++k) scores[k] = @_intercepts[k] + offset;
}
)";

inline constexpr std::string_view c_predict = R"(
/* From @_features ready-made features. */
static inline int @_predict(const double *features, $double *probabilities) {
  double scores[@_outputs];
  @_start(`, scores);
  for (long j = 0; j < @_features; ++j) @_add(j, features[j], scores);
  return @_from_scores(scores, probabilities);
}

/* From the features that are not zero. Indices count from 0. */
static inline int @_predict_sparse(long count, const long *indices, const double *values, $double *probabilities) {
  double scores[@_outputs];
  @_start(`, scores);
  for (long p = 0; p < count; ++p) {
    if (indices[p] < 0 || indices[p] >= @_features) return @_no_prediction(probabilities);
    @_add(indices[p], values[p], scores);
  }
  return @_from_scores(scores, probabilities);
}
)";

inline constexpr std::string_view c_add_level = R"(
/* Finds the text among sorted levels and adds its feature. Returns 0 if it is not there. */
static inline int @_add_level(const @_level *levels, long count, const char *text, double *scores) {
  if (!text) text = "";
  for (long low = 0, high = count; low < high;) {
    const long middle = low + (high - low) / 2;
    const char *level = levels[middle].text;
    long i = 0;
    while (text[i] != 0 && text[i] == level[i]) ++i;
    if (text[i] == level[i]) {
      if (levels[middle].feature >= 0) @_add(levels[middle].feature, 1, scores);
      return 1;
    }
    if ((text[i] & 255) < (level[i] & 255)) high = middle;
    else low = middle + 1;
  }
  return 0;
}
)";

class CHeader {
 public:
  CHeader(const SavedModel& saved, std::string_view prefix)
      : model_(saved.model), encoding_(saved.encoding), prefix_(prefix), strings_(prefix) {}

  void write(std::ostream& out) {
    // All that can be refused comes before the first byte is written.
    const std::string names = class_names();
    const std::string rows = encoding_.inputs.empty() ? "" : row_functions();
    const auto [outputs, features] = model_.coefficients().shape();
    put_text(out, code(c_opening));
    put_text(out, code(join("enum { @_features = ", features, ", @_classes = ", model_.classes().size(),
                            ", @_outputs = ", outputs, " };\n\n")));
    put_text(out, strings_.arrays() + names);
    put_text(out, code("static const double @_intercepts[@_outputs] = {"));
    put_numbers<double>(out, {model_.intercepts().data(), outputs}, ",\n", {});
    // C has no empty array.
    put_text(out, code(join("};\n\nstatic const double @_coefficients[@_outputs][", std::max<std::size_t>(features, 1),
                            "] = {\n")));
    for (std::size_t k = 0; k < outputs; ++k) {
      put_text(out, features == 0 ? "{0" : "{");
      put_numbers<double>(out, {model_.coefficients().data() + k * features, features}, ",\n", {});
      put_text(out, "},\n");
    }
    put_text(out, "};\n");
    for (const std::string_view piece : {c_no_prediction, outputs == 1 ? c_sigmoid : c_softmax, c_scores, c_predict})
      put_text(out, code(piece));
    put_text(out, rows + "\n#endif\n");
  }

 private:
  [[nodiscard]] bool has_offset() const { return !encoding_.offset.empty(); }

  /// Fills in a piece of our own C. Users' text never passes through here.
  [[nodiscard]] std::string code(std::string_view piece) const {
    std::string filled;
    for (const char c : piece) {
      switch (c) {
        case '@':
          filled += prefix_;
          break;
        case '$':
          filled += has_offset() ? "double offset, " : "";
          break;
        case '`':
          filled += has_offset() ? "offset" : "0";
          break;
        default:
          filled += c;
      }
    }
    return filled;
  }

  std::string class_names() {
    std::string source = code("static const char *const @_class_names[@_classes] = {\n");
    for (std::size_t k = 0; k < model_.classes().size(); ++k)
      source += "  " + strings_.expression(encoding_.class_name(model_.classes().data()[k])) + ",\n";
    return source + "};\n\n";
  }

  /// The member of the row for a column. "in" keeps it clear of keywords and macros.
  std::string declare_field(const std::string& column, const char* type) {
    std::string name = "in" + c_name_suffix(column);
    const std::string place = '_' + std::to_string(field_names_.size());
    while (name == "in" || !field_names_.insert(name).second) name += place;
    fields_ += "  " + (type + name) + "; /* " + c_literal(column.substr(0, 200)) + " */\n";
    return "row->" + name;
  }

  std::string number_statement(const Input& input, std::size_t feature) {
    const std::string cell = declare_field(input.name, "double ");
    const std::string fill = input.fill ? exact_text(*input.fill) : "NAN";
    return code(join("  @_add(", feature, ", @_filled(", cell, ", ", fill, "), scores);\n"));
  }

  [[nodiscard]] std::string filling_function() const {
    std::string is_missing = "isnan(cell)";
    for (const double number : missing_numbers(encoding_)) is_missing += " || cell == " + exact_text(number);
    return code("\nstatic inline double @_filled(double cell, double fill) { return " + is_missing +
                " ? fill : cell; }\n");
  }

  std::string category_statement(const Input& input, std::size_t first_feature) {
    const std::string table = code(join("@_levels_", field_names_.size()));
    const auto spellings = level_spellings(input, encoding_);
    tables_ += code(join("\nstatic const @_level ", table, "[] = {\n"));
    const auto feature_of = [&](std::size_t place) {
      return place < input.first_level() ? "-1" : std::to_string(first_feature + place - input.first_level());
    };
    for (const auto& [text, place] : spellings)
      tables_ += "  {" + strings_.expression(text) + ", " + feature_of(place) + "},\n";
    tables_ += "};\n";
    const std::optional<std::size_t> unseen = place_of_unseen(input);
    const std::string otherwise = !unseen                         ? "return @_no_prediction(probabilities);"
                                  : *unseen < input.first_level() ? "{ /* as the reference level */ }"
                                                                  : "@_add(" + feature_of(*unseen) + ", 1, scores);";
    return code(join("  if (!@_add_level(", table, ", ", spellings.size(), ", ",
                     declare_field(input.name, "const char *"), ", scores)) ", otherwise, '\n'));
  }

  std::string row_functions() {
    std::string body;
    std::size_t feature = 0;
    for (const Input& input : encoding_.inputs) {
      body += input.is_categorical() ? category_statement(input, feature) : number_statement(input, feature);
      feature += input.width();
    }
    if (has_offset()) fields_ += "  double offset; /* " + c_literal(encoding_.offset.substr(0, 200)) + " */\n";

    std::string source = filling_function();
    if (!tables_.empty()) {
      source += code(
          "\n/* A reference level has the feature -1. */\ntypedef struct { const char *text; long feature; } "
          "@_level;\n");
      source += tables_ + code(c_add_level);
    }
    source +=
        "\n/* A row of the table. A missing number is NAN, and missing text is null or empty. */\ntypedef struct {\n";
    source +=
        fields_ + code("} @_row;\n\nstatic inline int @_predict_row(const @_row *row, double *probabilities) {\n");
    source += code(join("  double scores[@_outputs];\n  @_start(", has_offset() ? "@_filled(row->offset, NAN)" : "0",
                        ", scores);\n"));
    return source + body + code("  return @_from_scores(scores, probabilities);\n}\n");
  }

  const LogisticRegression<double>& model_;
  const Encoding& encoding_;
  std::string prefix_;
  CStrings strings_;
  std::set<std::string> field_names_;
  std::string fields_;
  std::string tables_;
};

}  // namespace detail

XLOGISTIC_ENGINE void write_c_header(std::ostream& out, const SavedModel& saved, std::string_view prefix) {
  const auto is_allowed = [](char c) { return detail::is_c_alphanumeric(c) || c == '_'; };
  if (prefix.empty() || !detail::is_c_letter(prefix[0]) || !std::ranges::all_of(prefix, is_allowed))
    detail::fail("the prefix must be a letter and then letters, digits or underscores, but is ", detail::shown(prefix));
  detail::require_consistent(saved.model, saved.encoding);
  detail::CHeader(saved, prefix).write(out);
  detail::require_written(out);
}

}  // namespace xlogistic
