#pragma once

// Seeded large problems with the structure of real tables and corpora, which take the routes that small ones never do.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include "support/problem.hpp"

namespace test {

class Structured : public Problem, Chance {
 public:
  /// Of each `kinds` seeds in a row, the first seven have set shapes, and the rest are tables of any shape.
  static constexpr std::size_t kinds = 24;

  /// `size` is 1 for tables of 10,000 to 120,000 rows and 8 to 150 columns. A lower one leaves out the largest.
  Structured(std::size_t seed, double size) : Chance(seed) {
    const std::size_t kind = seed % kinds;
    if (kind == 0) make_corpus(2, 1500, 900, 12);
    if (kind == 1) make_corpus(4, 120, 500, 4);
    if (kind == 2) make_corpus(2, 4000, 2200, 6);
    if (kind == 3) make_table(2, 600, 500);
    if (kind == 4) make_table(2, 120'000, 12);
    if (kind == 5) make_table(8, 2500, 130);
    if (kind == 6) make_table(2, 80, 400);
    if (kind > 6) {
      const std::size_t classes = one_in(2) ? 2 : 3 + random.below(4);
      const std::size_t rows = between(10'000, 10'000 * std::pow(12, size));
      make_table(classes, rows, between(8, 8 * std::pow(150.0 / 8, size)));
    }
    choose_penalty(kind);
    if (one_in(4)) {
      std::vector<double> weights(data.rows());
      for (double& weight : weights) weight = std::exp(random.normal());
      fit.weights = weights;
    }
    if (one_in(6)) fit.offsets = uniforms(data.rows() * (classes_ == 2 ? 1 : classes_), -2, 2, random.bits());
  }

  /// Whether to fit a path down to the model's penalty, and not that penalty alone.
  bool is_path = false;

 private:
  std::size_t between(double low, double high) {
    return static_cast<std::size_t>(power(std::log10(low), std::log10(high)));
  }

  /// Bell-shaped, with variance 1, and much quicker to draw than a normal number.
  double noise() { return (random.uniform() + random.uniform() + random.uniform() - 1.5) * 2; }

  template <std::invocable<std::size_t> Value>
  void fill(std::size_t column, const Value& value) {
    for (std::size_t i = 0; i < data.rows(); ++i) data.x(i, column) = value(i);
  }

  void make_table(std::size_t classes, std::size_t rows, std::size_t columns) {
    data.x = Table::from_shape({rows, columns});
    const double correlation = one_in(2) ? 0 : 1 - power(-2.5, 0);
    const double density = one_in(4) ? power(-1.2, -0.3) : 1;
    for (std::size_t i = 0; i < rows; ++i) {
      double value = noise();
      for (std::size_t j = 0; j < columns; ++j) {
        value = correlation * value + std::sqrt(1 - correlation * correlation) * noise();
        data.x(i, j) = density == 1 || random.uniform() < density ? value : 0;
      }
    }
    if (one_in(3)) add_levels(columns / 2, columns / 2 - 1);
    draw_labels(classes, power(-0.3, 0.6) / std::sqrt(static_cast<double>(columns) * density));
    if (one_in(4)) sort_by_label();
    add_awkward_columns();
    sparse = density < 1 ? !one_in(4) : one_in(8);
  }

  /// Words with Zipf's frequencies, in rows of about unit length.
  void make_corpus(std::size_t classes, std::size_t rows, std::size_t columns, std::size_t words) {
    data.x = xt::zeros<double>({rows, columns});
    for (std::size_t n = 0; n < rows * words; ++n) {
      const std::size_t word = one_in(2) ? between(1, static_cast<double>(columns)) : random.below(columns);
      data.x(n / words, word) = (0.5 + random.uniform()) / std::sqrt(static_cast<double>(words));
    }
    draw_labels(classes, 4);
    if (one_in(2)) add_twin(1, 2);
    if (one_in(4)) fill(3, [&](std::size_t i) { return data.x(i, 4); });
    sparse = true;
  }

  /// Indicators of a category with a long tail.
  void add_levels(std::size_t first, std::size_t levels) {
    for (std::size_t i = 0; i < data.rows(); ++i) {
      const std::size_t level = between(1, static_cast<double>(levels) + 1) - 1;
      for (std::size_t l = 0; l < levels; ++l) data.x(i, first + l) = l == level ? 1 : 0;
    }
  }

  void draw_labels(std::size_t classes, double size_of_coefficients) {
    classes_ = classes;
    std::vector<double> truth(classes * data.columns());
    for (double& w : truth) w = size_of_coefficients * noise();
    const double rarity = one_in(4) && data.rows() >= 10'000 ? 5 : 0;
    data.y = Labels::from_shape({data.rows()});
    for (std::size_t i = 0; i < data.rows(); ++i) {
      double highest = -1e300;
      for (std::size_t k = 0; k < classes; ++k) {
        const double gumbel = -std::log(-std::log(1 - random.uniform()));
        const double* row = &data.x(i, 0);
        const double score = std::inner_product(row, row + data.columns(), &truth[k * data.columns()],
                                                k == 1 ? gumbel - rarity : gumbel);
        if (score > highest) data.y(i) = static_cast<int>(k);
        highest = std::max(highest, score);
      }
      if (i < classes) data.y(i) = static_cast<int>(i);
    }
  }

  void sort_by_label() {
    std::vector<std::size_t> order = xl::detail::all_indices(data.rows());
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return data.y(i); });
    data = take_rows(data, order);
  }

  /// Makes `twin` equal `original` in all but 1 to 20 rows.
  void add_twin(std::size_t original, std::size_t twin) {
    fill(twin, [&](std::size_t i) { return data.x(i, original); });
    for (std::size_t n = between(1, 21); n > 0; --n) {
      double& value = data.x(random.below(data.rows()), twin);
      value = value == 0 ? 1 : 0;
    }
  }

  void add_awkward_columns() {
    if (one_in(3)) fill(0, [&](std::size_t i) { return std::exp(8 + data.x(i, 0)); });  // an amount
    if (one_in(2)) add_twin(0, 1);
    if (one_in(5)) fill(2, [&](std::size_t i) { return data.x(i, 3); });
    if (one_in(4)) fill(3, [&](std::size_t i) { return data.x(i, 3) / (0.01 + random.uniform()); });  // heavy tails
    if (one_in(3)) {
      fill(4, [](std::size_t /*row*/) { return 0.0; });
      for (std::size_t n = 3 + random.below(8); n > 0; --n) data.x(random.below(data.rows()), 4) = 1;
    }
    if (one_in(5)) fill(5, [&](std::size_t /*row*/) { return 1.7e9 + 3e7 * random.uniform(); });  // a time stamp
    if (one_in(5)) fill(6, [](std::size_t i) { return i % 16 == 0 ? 1.0 : 0.0; });
    if (!one_in(3)) return;
    std::vector<double> units = powers(data.columns(), 4);
    for (std::size_t p = 0; p < data.x.size(); ++p) data.x.data()[p] *= units[p % units.size()];
  }

  /// A ridge or a lasso with C from 0.01 to 10,000, both, a ridge that is next to none, or none.
  void choose_penalty(std::size_t kind) {
    const auto strength = [&](double low, double high) {
      return 1 / (power(low, high) * static_cast<double>(data.rows()));
    };
    model = {.intercept = !one_in(6), .standardize = kind > 2 && one_in(5)};
    if (kind < 2) model.l2 = strength(-0.5, one_in(4) ? 4 : 0.5);
    if (kind == 2) model.l1 = strength(0.7, 1.3);
    if (kind == 3) model.l1 = strength(-1.7, -1.3);
    if (kind == 6) model.l1 = strength(2.5, 3.5);
    is_path = kind == 3 || (kind > 6 && one_in(8));
    if (kind <= 3 || kind == 6) return;
    const std::size_t choice = kind <= 5 ? 0 : random.below(is_path ? 9 : 10);
    if (choice < 6) model.l2 = strength(-2, 4);
    if (choice > 4 && choice < 8) model.l1 = strength(-2, 1);
    if (choice == 8) model.l2 = 1e-12;
    if (kind > 6 && one_in(16)) model.lower_bounds = {0};
  }

  std::size_t classes_ = 2;
};

}  // namespace test
