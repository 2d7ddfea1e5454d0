// What the JSON of every command has in common.
#pragma once

#include <cstdint>
#include <optional>

#include <nlohmann/json.hpp>
#include <xlogistic/io/dataset.hpp>

namespace cli {

/// It writes a number that is not finite as null.
using Json = nlohmann::ordered_json;

inline Json or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

/// As the file has it: a number or a text.
inline Json json_label(const xlogistic::Encoding& encoding, std::int64_t label) {
  return encoding.class_names.empty() ? Json(label) : Json(encoding.class_name(label));
}

inline Json json_of(const xlogistic::ReadReport& data) {
  Json classes = Json::array();
  for (const std::int64_t label : data.classes) classes.push_back(json_label(data.encoding, label));
  return {{"rows", data.rows_used}, {"rows_dropped", data.rows_dropped}, {"classes", classes}, {"notes", data.notes}};
}

}  // namespace cli
