#pragma once

// A model together with how to read data for it, and the check that the two agree.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xlogistic/io/cells/text.hpp"
#include "xlogistic/io/encoding.hpp"
#include "xlogistic/model/logistic_regression.hpp"

namespace xlogistic {

struct SavedModel {
  LogisticRegression<double> model{};
  Encoding encoding{};
};

namespace detail {

inline void require_distinct_texts(const std::string& member, std::vector<std::string_view> texts) {
  std::ranges::sort(texts);
  const auto repeated = std::ranges::adjacent_find(texts);
  if (repeated != texts.end()) fail(member, " has ", shown(*repeated), " twice");
}

inline void require_valid_input(const Input& input, std::size_t place) {
  const auto member = [&](const char* name) { return join("encoding.inputs[", place, "].", name); };
  if (input.levels.size() > limits::levels) fail(member("levels"), " has more than ", limits::levels, " levels");
  if (input.is_categorical()) require_distinct_texts(member("levels"), {input.levels.begin(), input.levels.end()});
  if (!input.fill) return;
  const double fill = *input.fill;
  if (!is_finite(fill)) fail(member("fill"), " must be finite, but is ", fill);
  if (input.is_categorical() &&
      (fill < 0 || fill >= static_cast<double>(input.levels.size()) || fill != std::floor(fill)))
    fail(member("fill"), " must be the place of one of the ", input.levels.size(), " levels, but is ", fill);
}

inline void require_valid_inputs(const Encoding& encoding, std::size_t features) {
  if (encoding.format != Format::table) {
    if (!encoding.inputs.empty()) fail("encoding.inputs must be empty unless encoding.format is table");
    return;
  }
  if (std::max(encoding.inputs.size(), encoding.columns.size()) > limits::table_columns)
    fail("encoding has more than ", limits::table_columns, " columns");
  std::vector<std::string_view> names;
  std::size_t width = 0;
  for (const Input& input : encoding.inputs) {
    require_valid_input(input, names.size());
    names.emplace_back(input.name);
    width += input.width();
  }
  require_distinct_texts("encoding.inputs", std::move(names));
  if (width != features) fail("encoding.inputs make ", width, " features, but the coefficients are for ", features);
}

inline void require_valid_class_names(const Encoding& encoding, std::span<const std::int64_t> classes) {
  const std::vector<std::string>& names = encoding.class_names;
  if (encoding.against_rest && names.size() != 2)
    fail("encoding.against_rest needs 2 class_names, but there are ", names.size());
  if (!encoding.against_rest && !encoding.pooled_labels.empty()) fail("encoding.pooled_labels needs against_rest");
  require_distinct_texts("encoding.pooled_labels", {encoding.pooled_labels.begin(), encoding.pooled_labels.end()});
  if (names.empty()) return;
  if (!encoding.against_rest) require_distinct_texts("encoding.class_names", {names.begin(), names.end()});
  for (const std::int64_t label : classes) {
    if (static_cast<std::uint64_t>(label) >= names.size()) fail("encoding.class_names has no name for class ", label);
  }
}

/// Whatever is written or read passes through this, so a file that could be saved can be loaded.
template <Real Scalar>
void require_consistent(const LogisticRegression<Scalar>& model, const Encoding& encoding) {
  const auto all_finite = [](const auto& table) {
    return std::all_of(table.data(), table.data() + table.size(), is_finite);
  };
  if (!all_finite(model.coefficients()) || !all_finite(model.intercepts()))
    fail("the model's coefficients and intercepts must be finite");
  const std::size_t features = model.coefficients().shape()[1];
  const std::span classes(model.classes().data(), model.classes().size());
  try {
    read_penalty(model.options(), features);
  } catch (const Error& error) {
    fail("options: ", error.what());
  }
  require_valid_inputs(encoding, features);
  require_valid_class_names(encoding, classes);
  if (encoding.decimal != 0 && encoding.decimal != '.' && encoding.decimal != ',')
    fail("encoding.decimal must be a point, a comma or empty");
  if (encoding.first_index > 1) fail("encoding.first_index must be 0 or 1, but is ", encoding.first_index);
  if (!encoding.offset.empty() && classes.size() != 2)
    fail("encoding.offset needs two classes, but the model has ", classes.size());
}

}  // namespace detail
}  // namespace xlogistic
