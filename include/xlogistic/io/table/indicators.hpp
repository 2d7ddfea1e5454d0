#pragma once

// From rows with one number for each input to the matrix of features.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "xlogistic/io/cells/text.hpp"
#include "xlogistic/io/encoding.hpp"
#include "xlogistic/io/input/sparse_rows.hpp"

namespace xlogistic::detail {

/// Calls put(feature, value) for each input of a row, but for a reference level.
template <std::invocable<std::size_t, double> Put>
void for_each_feature(const double* row, const std::vector<Input>& inputs, const Put& put) {
  std::size_t first = 0;
  for (const Input& input : inputs) {
    const double cell = *row++;
    if (!input.is_categorical()) {
      put(first, cell);
    } else if (const auto level = static_cast<std::size_t>(static_cast<std::int64_t>(cell));
               level >= input.levels.size()) {
      fail("column ", shown(input.name), " has no level number ", double{cell});
    } else if (level >= input.first_level()) {
      put(first + level - input.first_level(), 1.0);
    }
    first += input.width();
  }
}

/// A category's cell holds the place of its level.
inline DataMatrix with_indicators(Growing<double> cells, std::size_t rows, const std::vector<Input>& inputs) {
  std::size_t width = 0;
  for (const Input& input : inputs) width += input.width();
  // From here on, skipping the zeros is faster than multiplying by them.
  if (width > 32 && width > 5 * inputs.size()) {
    SparseRows sparse;
    for (std::size_t i = 0; i < rows; ++i) {
      for_each_feature(cells.data() + i * inputs.size(), inputs, [&](std::size_t feature, double value) {
        if (value != 0) sparse.add(feature, value);
      });
      sparse.end_row(sparse.values.size());
    }
    return sparse.release(width);
  }

  // In place, starting from the end at which no row overwrites another that is still to be read.
  const auto is_its_feature = [](const Input& input) {
    return !input.is_categorical() || (input.levels.size() == 2 && input.has_reference);
  };
  cells.resize(rows * std::max(width, inputs.size()));
  std::vector<double> row(inputs.size());
  for (std::size_t n = std::ranges::all_of(inputs, is_its_feature) ? rows : 0; n < rows; ++n) {
    const std::size_t i = width > inputs.size() ? rows - 1 - n : n;
    std::copy_n(cells.data() + i * row.size(), row.size(), row.data());
    double* const features = cells.data() + i * width;
    std::fill_n(features, width, 0.0);
    for_each_feature(row.data(), inputs, [&](std::size_t feature, double value) { features[feature] = value; });
  }
  const auto held = std::make_shared<Growing<double>>(std::move(cells));
  return {Grid<double>{held->data(), rows, width}, held};
}

}  // namespace xlogistic::detail
