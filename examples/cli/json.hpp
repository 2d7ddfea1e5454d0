// What the JSON of every command has in common.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <nlohmann/json.hpp>
#include <xlogistic/io/dataset.hpp>
#include <xlogistic/model/weighting.hpp>

namespace cli {

/// It writes a number that is not finite as null.
using Json = nlohmann::ordered_json;

/// In ASCII, so that DEL and the C1 controls are escaped like the others.
inline std::string text_of(const Json& json) { return json.dump(-1, ' ', true, Json::error_handler_t::replace); }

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

inline Json json_of(const xlogistic::Weighting& weighting) {
  return {{"weight_kind", weighting.has_weights ? Json(to_string(weighting.kind())) : Json()},
          {"total_weight", weighting.total},
          {"balanced", weighting.has_class_weights}};
}

}  // namespace cli
