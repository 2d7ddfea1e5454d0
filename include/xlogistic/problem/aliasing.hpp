#pragma once

// Which unpenalised columns are combinations of earlier ones, and which are only nearly so.
//
// A Gram matrix squares the columns, so its pivots cannot tell a residual of 1e-8 from none. They only pick out the
// suspects. Each suspect's residual against the earlier columns is then formed from X itself. A negligible residual
// makes the column aliased. Any other takes the column's place, which gives the same model in columns that are safe to
// square. Repeating this refines the residuals, as in Gram-Schmidt with reorthogonalisation (Daniel, Gragg, Kaufman and
// Stewart, "Reorthogonalization and stable algorithms for updating the Gram-Schmidt QR factorization", 1976).

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "xlogistic/matrix/cholesky.hpp"
#include "xlogistic/matrix/replaced_columns.hpp"
#include "xlogistic/problem/centred_gram.hpp"

namespace xlogistic::detail {

/// Finds the aliased columns of an objective, and replaces the nearly dependent ones by their residuals.
/// Penalised and bounded columns are left alone: their coefficients must keep their meaning.
class Aliasing {
 public:
  /// `origins` holds what has been subtracted from each column, or nothing. Sets the objective's aliased columns.
  Aliasing(Conditioned& original, Vector origins) : original_(original), origins_(std::move(origins)) {
    for (const std::size_t j : original.movable_columns()) {
      if (original.penalty().is_free(j)) columns_.push_back(j);
    }
    if (columns_.size() < 2 || columns_.size() >= largest_matrix) return;
    if (!settle_by_spanning() && !is_independent_on_a_sample()) settle();
    std::sort(aliased_.begin(), aliased_.end());
    original.set_aliased(aliased_);
    if (replaced_) replaced_->objective.set_aliased(aliased_);
  }

  /// The original objective, unless some columns were replaced.
  [[nodiscard]] Conditioned& objective() const { return replaced_ ? replaced_->objective : original_; }
  /// In the order in which they were made.
  [[nodiscard]] const std::vector<Replacement>& replacements() const { return replacements_; }

 private:
  /// A column is suspect if its squared residual is below this share of its squared length. That is a variance
  /// inflation of a million: ordinary data stay far below it, and a Hessian keeps ten digits up to it.
  static constexpr double suspect_pivot = 1e-6;
  /// A residual is negligible below this share of the column's spread. It is the tolerance of R's glm.
  static constexpr double negligible_in_spread = 1e-11;
  /// The same for the column's distance from 0. It is tighter than R's, so that a quartic in ten calendar years fits.
  static constexpr double negligible_in_size = 1e-12;
  /// The same for all the terms that cancel in the residual, since a text file keeps only 15 digits of each.
  static constexpr double negligible_in_terms = 1e-14;
  /// A round settles at least one more degree of a polynomial, and no polynomial survives this many in double.
  static constexpr int most_rounds = 32;

  struct Replaced {
    Replaced(const Conditioned& source, std::span<const Replacement> replacements)
        : copy(together(source.ranks().team(), [&] { return replace_columns(source.matrix(), replacements); })),
          objective(*copy, source.observations(), source.penalty(), source.has_intercept(),
                    column_statistics(*copy, source.observations())) {}

    std::unique_ptr<Matrix> copy;
    Conditioned objective;
  };

  /// Root mean squares that describe one column, in its current units.
  struct Lengths {
    /// About the centre of the Gram matrix.
    double centred = 0;
    /// Of the user's values that went into the column, before any of them cancelled.
    double gross = 0;
    double negligible = 0;
  };

  /// Once some columns span all the rows, the later ones are aliased and need not be looked at.
  bool settle_by_spanning() {
    constexpr std::size_t spare_columns = 16;  // in case a few of the first are aliased themselves
    const std::size_t enough = original_.rows() + spare_columns;
    if (enough >= columns_.size()) return false;
    const std::vector<std::size_t> later(columns_.begin() + static_cast<std::ptrdiff_t>(enough), columns_.end());
    columns_.resize(enough);
    settle();
    const bool spans = columns_.size() + (original_.has_intercept() ? 1 : 0) >= original_.rows();
    std::vector<std::size_t>& list = spans ? aliased_ : columns_;
    list.insert(list.end(), later.begin(), later.end());
    if (!spans) undo_replacements();
    return spans;
  }

  /// Columns that are independent on some rows are independent on all, and ordinary data end here.
  [[nodiscard]] bool is_independent_on_a_sample() const {
    // Four rows for each column keep independent columns far from suspicion. A larger share of X would save little.
    constexpr std::size_t least_step = 3;
    const std::size_t step = original_.rows() / (4 * columns_.size() + 64);
    return step >= least_step && !factorise(gram(step)).is_singular();
  }

  void settle() {
    for (int round = 0; round < most_rounds; ++round) {
      const std::size_t aliased_before = aliased_.size();
      const std::vector<Replacement> next = examine();
      if (aliased_.size() > aliased_before && !replacements_.empty()) {
        // An earlier replacement may use a column that is now aliased, and would give it a coefficient.
        const bool was_only_refining = std::ranges::all_of(replacements_, [&](const Replacement& replacement) {
          return !std::ranges::binary_search(columns_, replacement.column);
        });
        undo_replacements();
        if (was_only_refining && next.empty()) return;
        continue;
      }
      if (next.empty()) return;
      replaced_ = std::make_unique<Replaced>(objective(), next);
      replacements_.insert(replacements_.end(), next.begin(), next.end());
    }
  }

  void undo_replacements() {
    replaced_.reset();
    replacements_.clear();
  }

  /// One round: moves the aliased columns out of `columns_`, and returns the residuals of the other suspects.
  std::vector<Replacement> examine() {
    Symmetric products = gram(1);
    const auto rows = static_cast<double>(original_.ranks().total(weighted_rows(1).size()));
    measure(products, rows);
    const Cholesky factor = factorise(std::move(products));
    std::vector<Replacement> kept;
    std::vector<std::size_t> aliased;
    constexpr std::size_t batch = 32;  // residuals formed in one pass over X
    for (std::size_t first = 0; first < factor.dropped().size(); first += batch) {
      std::vector<Replacement> suspects;
      for (const std::size_t index :
           Indices(factor.dropped()).subspan(first, std::min(batch, factor.dropped().size() - first)))
        suspects.push_back(residual_of(factor, index));
      const Vector squares = sums_of_squares(suspects);
      for (std::size_t s = 0; s < suspects.size(); ++s) {
        const double length = std::sqrt(squares[s] / rows);
        if (length >
            std::max(lengths_[suspects[s].column].negligible, negligible_in_terms * gross_length(suspects[s]))) {
          kept.push_back(adopt(std::move(suspects[s]), length));
        } else {
          aliased.push_back(suspects[s].column);
        }
      }
    }
    std::erase_if(columns_, [&](std::size_t j) { return std::ranges::binary_search(aliased, j); });
    aliased_.insert(aliased_.end(), aliased.begin(), aliased.end());
    return kept;
  }

  /// Those with positive weight among every `step`-th own row.
  [[nodiscard]] std::vector<std::size_t> weighted_rows(std::size_t step) const {
    std::vector<std::size_t> rows;
    for (std::size_t i = 0; i < original_.own_rows(); i += step) {
      if (original_.observations().weight(i) > 0) rows.push_back(i);
    }
    return rows;
  }

  [[nodiscard]] Symmetric gram(std::size_t step) const {
    const std::vector<std::size_t> rows = weighted_rows(step);
    return centred_gram(objective(), rows, Vector(rows.size(), 1), columns_);
  }

  [[nodiscard]] Cholesky factorise(Symmetric products) const {
    return {std::move(products), original_.execution().simd, suspect_pivot};
  }

  /// What is negligible is decided on the user's columns, and carried along when they are replaced.
  void measure(const Symmetric& products, double rows) {
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      const std::size_t j = columns_[c];
      Lengths& lengths = lengths_[j];
      const double mean_square = products[c + 1][c + 1] / rows;
      lengths.centred = std::sqrt(mean_square);
      if (replaced_) continue;
      const double mean = products[0][c + 1] / rows;
      const double spread = std::sqrt(std::max(mean_square - mean * mean, 0.0));
      lengths.gross = std::hypot(spread, mean + gram_centre(original_, j) + (origins_.empty() ? 0 : origins_[j]));
      lengths.negligible = std::max(negligible_in_spread * spread, negligible_in_size * lengths.gross);
    }
  }

  /// The column in a dropped index, less its regression on the earlier columns that were not dropped.
  [[nodiscard]] Replacement residual_of(const Cholesky& factor, std::size_t index) const {
    Vector weights(columns_.size() + 1);
    factor.dependency(index, weights.data());
    Replacement residual{.column = columns_[index - 1], .constant = weights[0]};
    for (std::size_t c = 0; c < index; ++c) {
      residual.constant -= weights[c + 1] * gram_centre(objective(), columns_[c]);
      if (c + 1 < index && weights[c + 1] != 0) residual.others.emplace_back(columns_[c], weights[c + 1]);
    }
    return residual;
  }

  [[nodiscard]] double gross_length(const Replacement& residual) const {
    double sum = lengths_.at(residual.column).gross;
    for (const auto& [j, weight] : residual.others) sum += std::abs(weight) * lengths_.at(j).gross;
    return sum;
  }

  /// Of each residual over the rows with weight, in one pass.
  [[nodiscard]] Vector sums_of_squares(const std::vector<Replacement>& residuals) const {
    const Matrix& matrix = objective().matrix();
    const std::size_t count = residuals.size();
    Vector coefficients(matrix.columns() * count);
    for (std::size_t s = 0; s < count; ++s) {
      coefficients[residuals[s].column * count + s] = 1;
      for (const auto& [j, weight] : residuals[s].others) coefficients[j * count + s] = weight;
    }
    std::vector<Vector> sums(matrix.parts(count), Vector(count));
    run_parts(sums.size(), [&](std::size_t part) {
      const auto add = [&](const Block& block) {
        for (std::size_t s = 0; s < count; ++s) {
          double sum = 0;
          for (std::size_t r = 0; r < block.count; ++r) {
            const double value = block.values[s][r] + residuals[s].constant;
            sum += original_.observations().weight(block.first + r) > 0 ? value * value : 0;
          }
          sums[part][s] += sum;
        }
      };
      matrix.run({count, coefficients.data(), add}, matrix.rows_of(part, sums.size()));
    });
    for (std::size_t part = 1; part < sums.size(); ++part)
      add_scaled(original_.execution(), sums[0], 1, sums[part], sums[0].data());
    original_.ranks().sum(sums[0]);
    return std::move(sums[0]);
  }

  /// Makes a residual of the given length ready to replace its column. Terms that together are no longer than the
  /// residual are left out, so that it stays sparse where it can and involves only the columns that it resembles.
  Replacement adopt(Replacement residual, double length) {
    const double least = length / std::sqrt(static_cast<double>(columns_.size()));
    std::erase_if(residual.others, [&](const std::pair<std::size_t, double>& term) {
      const bool is_small = std::abs(term.second) * lengths_[term.first].centred < least;
      if (is_small) residual.constant += term.second * gram_centre(objective(), term.first);
      return is_small;
    });
    if (std::abs(residual.constant) < least) residual.constant = 0;
    residual.scale = taming_scale(length);
    Lengths& lengths = lengths_[residual.column];
    lengths.gross = residual.scale * gross_length(residual);
    lengths.negligible *= residual.scale;
    return residual;
  }

  Conditioned& original_;
  Vector origins_;
  /// The unpenalised columns that are not known to be aliased, ascending.
  std::vector<std::size_t> columns_;
  std::vector<std::size_t> aliased_;
  /// By column. A map, since few of a wide matrix's columns are unpenalised.
  std::unordered_map<std::size_t, Lengths> lengths_;
  std::vector<Replacement> replacements_;
  std::unique_ptr<Replaced> replaced_;
};

}  // namespace xlogistic::detail
