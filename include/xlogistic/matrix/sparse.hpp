#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "xlogistic/matrix/csr.hpp"
#include "xlogistic/matrix/matrix.hpp"
#include "xlogistic/matrix/sparse_kernels.hpp"

namespace xlogistic::detail {

template <Number Value, std::integral Index>
class SparseMatrix final : public Matrix {
 public:
  /// The indices must be valid. `owner` keeps the arrays alive when they are not the user's.
  SparseMatrix(const CsrView<Value, Index>& x, Execution execution, std::shared_ptr<const void> owner = {})
      : Matrix(x.rows(), x.columns(), x.values().size(), true, execution), x_(x), owner_(std::move(owner)) {}

  void run(const Pass& pass, Range range) const override {
    // Short enough that a block is still in the first-level cache for its second product.
    const std::size_t block_rows =
        std::clamp<std::size_t>(size_t(TUNE("sblock", 1500)) * rows() / (stored() + 1) / line_width, 1, 16) *
        line_width;
    Vector memory(pass.outputs * block_rows + round_up(pass.outputs));
    const Rows<double> values{memory.data(), block_rows};
    double* one_row = values[pass.outputs];
    Vector squares;
    for (std::size_t first = range.begin; first < range.end; first += block_rows) {
      const Block block{first, std::min(block_rows, range.end - first), values};
      if (pass.squared) {
        const std::size_t count = x_.start(first + block.count) - x_.start(first);
        if (squares.size() <= count) squares = Vector(2 * count + 1);
        const Row stored_values = row(first);
        for (std::size_t p = 0; p < count; ++p) squares[p] = stored_values.value(p) * stored_values.value(p);
        run_block(pass, block, squares.data(), one_row);
      } else {
        run_block(pass, block, row(first).values, one_row);
      }
    }
  }

  void add_moments(Range range, const double* weights, double scale, Moments& moments) const override {
    struct Tally {  // together, so that a stored value touches one line
      double sum = 0;
      double squares = 0;
      double lowest = std::numeric_limits<double>::max();
      double highest = std::numeric_limits<double>::lowest();
      std::size_t count = 0;
    };
    std::vector<Tally> tallies(columns());
    std::size_t counted_rows = 0;
    for (std::size_t i = range.begin; i < range.end; ++i) {
      if (weights != nullptr && weights[i] == 0) continue;
      ++counted_rows;
      const double weight = weights != nullptr ? scale * weights[i] : scale;
      const Row x = row(i);
      for (std::size_t p = 0; p < x.count; ++p) {
        Tally& tally = tallies[x.index(p)];
        const double value = x.value(p);
        tally = {tally.sum + weight * value, tally.squares + weight * value * value, std::min(tally.lowest, value),
                 std::max(tally.highest, value), tally.count + 1};
      }
    }
    for (std::size_t j = 0; j < columns(); ++j) {
      const Tally& tally = tallies[j];
      const bool has_zeros = tally.count < counted_rows;
      moments.sum[j] += tally.sum;
      moments.stored[j] += tally.count;
      moments.sum_of_squares[j] += tally.squares;
      moments.lowest[j] = std::min({moments.lowest[j], tally.lowest, has_zeros ? 0 : tally.lowest});
      moments.highest[j] = std::max({moments.highest[j], tally.highest, has_zeros ? 0 : tally.highest});
    }
  }

  [[nodiscard]] Symmetric gram(const GramRequest& request) const override {
    const Array<std::uint32_t> places = places_of(request.columns);
    Symmetric result(request.columns.size() + 1);
    Vector values(result.size());
    Array<std::uint32_t> indices(result.size());
    values[0] = 1;
    for (std::size_t r = 0; r < request.rows.size(); ++r) {
      const std::size_t count = 1 + pick(row(request.rows[r]), places, &values[1], &indices[1]);
      for (std::size_t a = 0; a < count; ++a) {
        StoredValues<double, std::uint32_t>{&values[a], &indices[a], count - a}.add_to(request.weights[r] * values[a],
                                                                                       result[indices[a]]);
      }
    }
    // Rows with unsorted indices have added to the lower triangle.
    for (std::size_t i = 0; i < result.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (result[i][j] != 0) result[j][i] += result[i][j];
      }
    }
    return result;
  }

  void read_row(std::size_t i, Callback<std::size_t, double> visit) const override {
    const Row x = row(i);
    for (std::size_t p = 0; p < x.count; ++p) visit(x.index(p), x.value(p));
  }

  [[nodiscard]] Layout step_layout(std::size_t outputs) const override { return {outputs, 1, columns() * outputs}; }

  void step(const RowStep& step) const override { XLOGISTIC_AT_WIDTH(execution().simd, step_at<W>(step)); }

  [[nodiscard]] std::unique_ptr<Matrix> select(Indices chosen_rows, Indices chosen) const override {
    const Array<std::uint32_t> places = places_of(chosen);
    Copy copy;
    for (const std::size_t i : chosen_rows) {
      const Row x = row(i);
      for (std::size_t p = 0; p < x.count; ++p) {
        if (places[x.index(p)] != 0) copy.add(places[x.index(p)] - 1, x.value(p));
      }
      copy.end_row();
    }
    return std::move(copy).as_matrix(chosen.size(), execution());
  }

  /// Copies: a shifted column needs its zeros written out. Only columns that are nearly full get a shift.
  [[nodiscard]] std::unique_ptr<Matrix> shifted(const Vector& shifts, const Vector& scales) const override {
    std::vector<std::size_t> filled;
    for (std::size_t j = 0; j < columns(); ++j) {
      if (shifts[j] != 0) filled.push_back(j);
    }
    Vector held(columns());
    Copy copy;
    for (std::size_t i = 0; i < rows(); ++i) {
      read_row(i, [&](std::size_t j, double value) {
        held[j] = value;
        if (shifts[j] == 0) copy.add(j, value * scales[j]);
      });
      for (const std::size_t j : filled) copy.add(j, (std::exchange(held[j], 0) - shifts[j]) * scales[j]);
      copy.end_row();
    }
    return std::move(copy).as_matrix(columns(), execution());
  }

 private:
  using Row = StoredValues<Value, Index>;

  /// A new matrix, row by row.
  struct Copy {
    using Wide = std::conditional_t<sizeof(Index) < sizeof(int), int, Index>;
    std::vector<double> values;
    std::vector<Wide> indices;
    std::vector<Wide> offsets{0};

    void add(std::size_t column, double value) {
      indices.push_back(static_cast<Wide>(column));
      values.push_back(value);
    }

    void end_row() {
      if (values.size() > static_cast<std::size_t>(std::numeric_limits<Wide>::max())) {
        fail("sparse X is too large for its index type; use 64-bit indices");
      }
      offsets.push_back(static_cast<Wide>(values.size()));
    }

    std::unique_ptr<Matrix> as_matrix(std::size_t width, Execution settings) && {
      const auto owner = std::make_shared<const Copy>(std::move(*this));
      const CsrView<double, Wide> view(owner->offsets.size() - 1, width, owner->values, owner->indices, owner->offsets);
      return std::make_unique<SparseMatrix<double, Wide>>(view, settings, owner);
    }
  };

  [[nodiscard]] XLOGISTIC_KERNEL Row row(std::size_t i) const {
    return {x_.values().data() + x_.start(i), x_.indices().data() + x_.start(i), x_.start(i + 1) - x_.start(i)};
  }

  /// For each column, its place in `chosen` counted from 1, or 0.
  [[nodiscard]] Array<std::uint32_t> places_of(Indices chosen) const {
    Array<std::uint32_t> places(columns());
    for (std::size_t c = 0; c < chosen.size(); ++c) places[chosen[c]] = static_cast<std::uint32_t>(c + 1);
    return places;
  }

  /// Keeps the values that have a place, without a branch to mispredict.
  static std::size_t pick(const Row& x, const Array<std::uint32_t>& places, double* values, std::uint32_t* indices) {
    std::size_t count = 0;
    for (std::size_t p = 0; p < x.count; ++p) {
      const std::uint32_t place = places[x.index(p)];
      values[count] = x.value(p);
      indices[count] = place;
      count += place != 0 ? 1 : 0;
    }
    return count;
  }

  /// `values` stands in for the block's stored values.
  template <Number Stored>
  void run_block(const Pass& pass, const Block& block, const Stored* values, double* one_row) const {
    const auto row_at = [&](std::size_t r) XLOGISTIC_INLINED {
      const Row x = row(block.first + r);
      return StoredValues<Stored, Index>{values + (x.indices - row(block.first).indices), x.indices, x.count};
    };
    const std::size_t outputs = pass.outputs;
    const double* w = pass.coefficients;
    if (w == nullptr || block.count < block.values.stride) std::fill(block.values[0], block.values[outputs], 0.0);
    if (w != nullptr) {
      dispatch(execution().simd, [&]<std::size_t W>() XLOGISTIC_INLINED {
        for (std::size_t r = 0; r < block.count; ++r) {
          if (outputs == 1) {
            block.values[0][r] = row_at(r).dot(w);
            continue;
          }
          const double* sums = pass.sums != nullptr ? pass.sums : w;
          row_at(r).template dot<W>(w, outputs, row_at(std::min(r + 1, block.count - 1)), sums, one_row);
          for (std::size_t k = 0; k < outputs; ++k) block.values[k][r] = one_row[k];
        }
      });
    }
    pass.visit(block);
    if (pass.sums == nullptr) return;
    std::fill_n(one_row, round_up(outputs), 0.0);
    dispatch(execution().simd, [&]<std::size_t W>() XLOGISTIC_INLINED {
      for (std::size_t r = 0; r < block.count; ++r) {
        if (outputs == 1) {
          row_at(r).add_to(block.values[0][r], pass.sums);
          continue;
        }
        for (std::size_t k = 0; k < outputs; ++k) one_row[k] = block.values[k][r];
        row_at(r).template add_to<W>(one_row, outputs, pass.sums);
      }
    });
  }

  template <std::size_t W>
  XLOGISTIC_KERNEL void step_at(const RowStep& step) const {
    const Row upcoming = row(step.upcoming);
    for (std::size_t byte = 0; byte < upcoming.count * sizeof(Value); byte += 64) prefetch(upcoming.values, byte);
    for (std::size_t byte = 0; byte < upcoming.count * sizeof(Index); byte += 64) prefetch(upcoming.indices, byte);
    double* w = step.coefficients;
    if (step.outputs == 1) {
      row(step.previous).add_to(step.factors[0], w);
      step.scores[0] = row(step.next).dot(w);
    } else {
      row(step.previous).template add_to<W>(step.factors, step.outputs, w);
      row(step.next).template dot<W>(w, step.outputs, upcoming, w, step.scores);
    }
  }

  CsrView<Value, Index> x_;
  std::shared_ptr<const void> owner_;
};

}  // namespace xlogistic::detail
