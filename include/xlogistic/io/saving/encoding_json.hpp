#pragma once

// The "encoding" member of a model file.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "xlogistic/io/encoding.hpp"
#include "xlogistic/io/saving/json_document.hpp"

namespace xlogistic::detail {

/// In the order of Format.
inline constexpr std::array<std::string_view, 3> saved_format_names{"array", "table", "libsvm"};

inline std::string json_flag(bool value) { return value ? "true" : "false"; }

inline std::string json_strings(const std::vector<std::string>& texts, std::string_view member) {
  std::string list;
  for (const std::string& text : texts) list += (list.empty() ? "" : ", ") + json_string(text, member);
  return '[' + list + ']';
}

inline std::string input_to_json(const Input& input, const std::string& member) {
  std::string json = "{\"name\": " + json_string(input.name, member + ".name");
  if (input.is_categorical()) json += ", \"levels\": " + json_strings(input.levels, member + ".levels");
  if (input.is_categorical() || !input.has_reference) json += ", \"has_reference\": " + json_flag(input.has_reference);
  if (input.fill) {
    json += ", \"fill\": ";
    json += input.is_categorical() ? json_string(input.levels[static_cast<std::size_t>(*input.fill)], member)
                                   : exact_text(*input.fill);
  }
  return json + '}';
}

inline std::string encoding_to_json(const Encoding& encoding) {
  std::string json = "{\n    \"format\": \"";
  json += saved_format_names.at(static_cast<std::size_t>(encoding.format));
  json += "\",\n    \"inputs\": [";
  for (std::size_t i = 0; i < encoding.inputs.size(); ++i) {
    json += i == 0 ? "\n      " : ",\n      ";
    json += input_to_json(encoding.inputs[i], "encoding.inputs[" + std::to_string(i) + ']');
  }
  json += encoding.inputs.empty() ? "]" : "\n    ]";
  json += ",\n    \"columns\": " + json_strings(encoding.columns, "encoding.columns");
  json += ",\n    \"label\": " + json_string(encoding.label, "encoding.label");
  json += ",\n    \"offset\": " + json_string(encoding.offset, "encoding.offset");
  json += ",\n    \"missing\": " + json_strings(encoding.missing, "encoding.missing");
  json += ",\n    \"merges_case\": " + json_flag(encoding.merges_case);
  json += ",\n    \"decimal\": \"" + std::string(encoding.decimal == 0 ? 0 : 1, encoding.decimal) + '"';
  json += ",\n    \"first_index\": " + std::to_string(encoding.first_index);
  json += ",\n    \"class_names\": " + json_strings(encoding.class_names, "encoding.class_names");
  json += ",\n    \"against_rest\": " + json_flag(encoding.against_rest);
  json += ",\n    \"pooled_labels\": " + json_strings(encoding.pooled_labels, "encoding.pooled_labels");
  json += ",\n    \"weights\": " + json_string(encoding.weights, "encoding.weights");
  json += ",\n    \"levels_by_value\": " + json_flag(encoding.levels_by_value);
  return json + "\n  }";
}

inline Input input_from_json(const JsonMember& json) {
  json.allow_only({"name", "levels", "has_reference", "fill"});
  Input input{.name = json.member("name").text()};
  if (json.has("levels")) input.levels = json.member("levels").texts();
  if (json.has("has_reference")) input.has_reference = json.member("has_reference").flag();
  if (!json.has("fill")) return input;
  const JsonMember fill = json.member("fill");
  if (input.is_categorical()) {
    const auto level = std::ranges::find(input.levels, fill.text());
    if (level == input.levels.end()) fill.refuse("is ", shown(fill.text()), ", which is not one of the levels");
    input.fill = static_cast<double>(level - input.levels.begin());
  } else {
    input.fill = fill.number();
  }
  return input;
}

inline Encoding encoding_from_json(const JsonMember& json, std::uint64_t version) {
  json.allow_only({"format", "inputs", "columns", "label", "offset", "missing", "merges_case", "decimal", "first_index",
                   "class_names", "against_rest", "pooled_labels", "weights", "levels_by_value"});
  Encoding encoding;
  const JsonMember format = json.member("format");
  const auto place = std::ranges::find(saved_format_names, format.text()) - saved_format_names.begin();
  if (place == std::ssize(saved_format_names))
    format.refuse("must be array, table or libsvm, but is ", shown(format.text()));
  encoding.format = static_cast<Format>(place);
  const JsonMember inputs = json.member("inputs");
  for (std::size_t i = 0; i < inputs.size(); ++i) encoding.inputs.push_back(input_from_json(inputs.item(i)));
  encoding.columns = json.member("columns").texts();
  encoding.label = json.member("label").text();
  encoding.offset = json.member("offset").text();
  encoding.missing = json.member("missing").texts();
  encoding.merges_case = json.member("merges_case").flag();
  const std::string decimal = json.member("decimal").text();
  encoding.decimal = decimal.size() > 1 ? '?' : decimal[0];
  encoding.first_index = json.member("first_index").count();
  encoding.class_names = json.member("class_names").texts();
  encoding.against_rest = json.member("against_rest").flag();
  if (version == 1) {
    for (const char* name : {"pooled_labels", "weights", "levels_by_value"}) {
      if (json.has(name)) json.member(name).refuse("is no member of format version 1");
    }
    encoding.levels_by_value = encoding.format == Format::table;
    return encoding;
  }
  encoding.pooled_labels = json.member("pooled_labels").texts();
  encoding.weights = json.member("weights").text();
  encoding.levels_by_value = json.member("levels_by_value").flag();
  return encoding;
}

}  // namespace xlogistic::detail
