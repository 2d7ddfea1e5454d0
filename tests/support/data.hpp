#pragma once

// Seeded data. tests/reference/make_values.py draws the same numbers.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/checks.hpp"

namespace test {

using xl::detail::Random;

struct Data {
  Table x;
  Labels y;
  [[nodiscard]] std::size_t rows() const { return x.shape()[0]; }
  [[nodiscard]] std::size_t columns() const { return x.shape()[1]; }
};

struct Recipe {
  std::size_t rows = 200;
  std::size_t columns = 6;
  std::size_t classes = 2;
  std::uint64_t seed = 1;
  /// The share of values that are not 0.
  double density = 1;
  /// Between neighbouring columns.
  double correlation = 0.4;
  /// About the spread of the true scores.
  double signal = 1;
};

/// Labels are drawn from a true softmax model; the first rows hold one of each class.
inline Data draw(const Recipe& recipe) {
  Random random(recipe.seed);
  Data data{Table::from_shape({recipe.rows, recipe.columns}), Labels::from_shape({recipe.rows})};
  std::vector<double> truth(recipe.classes * recipe.columns);
  for (double& w : truth)
    w = recipe.signal * random.normal() / std::sqrt(static_cast<double>(recipe.columns) * recipe.density);
  for (std::size_t i = 0; i < recipe.rows; ++i) {
    double value = random.normal();
    for (std::size_t j = 0; j < recipe.columns; ++j) {
      value = recipe.correlation * value + std::sqrt(1 - recipe.correlation * recipe.correlation) * random.normal();
      data.x(i, j) = random.uniform() < recipe.density ? value + 0.3 : 0;
    }
    double highest = -1e300;
    for (std::size_t k = 0; k < recipe.classes; ++k) {
      double score = -std::log(-std::log(1 - random.uniform()));  // Gumbel noise makes the argmax a softmax draw
      for (std::size_t j = 0; j < recipe.columns; ++j) score += truth[k * recipe.columns + j] * data.x(i, j);
      if (score > highest) data.y(i) = static_cast<int>(k);
      highest = std::max(highest, score);
    }
    if (i < recipe.classes) data.y(i) = static_cast<int>(i);
  }
  return data;
}

inline std::vector<double> uniforms(std::size_t count, double low, double high, std::uint64_t seed) {
  Random random(seed);
  std::vector<double> values(count);
  for (double& value : values) value = low + (high - low) * random.uniform();
  return values;
}

template <class Value = double, class Index = int>
xl::CsrMatrix<Value, Index> to_csr(const Table& x) {
  std::vector<Value> values;
  std::vector<Index> indices;
  std::vector<Index> offsets{0};
  for (std::size_t i = 0; i < x.shape()[0]; ++i) {
    for (std::size_t j = 0; j < x.shape()[1]; ++j) {
      if (xl::detail::magnitude_bits(x(i, j)) == 0) continue;  // under -ffast-math, NaN == 0
      values.push_back(static_cast<Value>(x(i, j)));
      indices.push_back(static_cast<Index>(j));
    }
    offsets.push_back(static_cast<Index>(values.size()));
  }
  return {x.shape()[0], x.shape()[1], values, indices, offsets};
}

inline Data take_rows(const Data& data, const std::vector<std::size_t>& rows) {
  Data part{Table::from_shape({rows.size(), data.columns()}), Labels::from_shape({rows.size()})};
  for (std::size_t r = 0; r < rows.size(); ++r) {
    for (std::size_t j = 0; j < data.columns(); ++j) part.x(r, j) = data.x(rows[r], j);
    part.y(r) = data.y(rows[r]);
  }
  return part;
}

/// x with one more column, whose value in row i is value(i).
template <std::invocable<std::size_t> Value>
Table with_column(const Table& x, const Value& value) {
  const std::size_t columns = x.shape()[1];
  Table wider = Table::from_shape({x.shape()[0], columns + 1});
  for (std::size_t i = 0; i < x.shape()[0]; ++i) {
    for (std::size_t j = 0; j < columns; ++j) wider(i, j) = x(i, j);
    wider(i, columns) = value(i);
  }
  return wider;
}

inline void transform_column(Table& x, std::size_t column, double scale, double shift) {
  for (std::size_t i = 0; i < x.shape()[0]; ++i) x(i, column) = x(i, column) * scale + shift;
}

/// At x = 0 one event in four, at x = 1 three in four: intercept -ln 3, slope ln 9.
inline Data table_a() { return {{{0}, {0}, {0}, {0}, {1}, {1}, {1}, {1}}, {0, 0, 0, 1, 0, 1, 1, 1}}; }

/// Table A with four events in four at x = 1.
inline Data table_q() { return {table_a().x, {0, 0, 0, 1, 1, 1, 1, 1}}; }

inline const double ln3 = std::log(3.0);
inline const double ln9 = std::log(9.0);

}  // namespace test
