#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "xlogistic/matrix/csr.hpp"
#include "xlogistic/matrix/footprint.hpp"
#include "xlogistic/matrix/matrix.hpp"
#include "xlogistic/matrix/sparse_gram.hpp"
#include "xlogistic/matrix/sparse_kernels.hpp"

namespace xlogistic::detail {

/// The most rows in a block of a sparse pass. Their scores stay in the first-level cache.
inline constexpr std::size_t sparse_block_rows = 16 * line_width;

template <Number Value, std::integral Index>
class SparseMatrix final : public Matrix {
 public:
  /// The indices must be valid. `owner` keeps the arrays alive when they are not the user's.
  SparseMatrix(const CsrView<Value, Index>& x, Execution execution, Owner owner = {})
      : Matrix(x.rows(), x.columns(), x.values().size(), true, execution), x_(x), owner_(std::move(owner)) {}

  void run(const Pass& pass, Range range) const override {
    // A block of this many values is still in the second-level cache for its second product.
    constexpr std::size_t block_values = 6000;
    const std::size_t block_rows =
        std::clamp(block_values * rows() / (stored() + 1) / line_width * line_width, line_width, sparse_block_rows);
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

  /// Gives each thread equal work, not equal rows, because long rows often come together.
  [[nodiscard]] Range rows_of(std::size_t part, std::size_t parts) const override {
    // A row's loss costs about as much as this many stored values.
    constexpr std::size_t row_cost = 8;
    const std::span<const Index> offsets = x_.offsets();
    const auto work_before = [&](const Index& offset) {
      return static_cast<std::size_t>(offset) + row_cost * static_cast<std::size_t>(&offset - offsets.data());
    };
    const auto edge = [&](std::size_t n) {
      const auto found = std::ranges::lower_bound(offsets, work_before(offsets.back()) / parts * n, {}, work_before);
      return n == parts ? rows() : static_cast<std::size_t>(found - offsets.begin()) / line_width * line_width;
    };
    return {edge(part), edge(part + 1)};
  }

  [[nodiscard]] std::vector<ColumnStatistics> statistics(Range range, const double* weights,
                                                         double scale) const override {
    std::vector<ColumnStatistics> result;
    resize_quickly(result, columns());
    std::size_t counted_rows = 0;
    for (std::size_t i = range.begin; i < range.end; ++i) {
      if (weights != nullptr && weights[i] == 0) continue;
      ++counted_rows;
      const double weight = weights != nullptr ? scale * weights[i] : scale;
      const Row x = row(i);
      for (std::size_t p = 0; p < x.count; ++p) result[x.index(p)].add_stored(x.value(p), weight);
    }
    for (ColumnStatistics& column : result) column.add_zeros_up_to(counted_rows);
    return result;
  }

  [[nodiscard]] Symmetric gram(const GramRequest& request) const override {
    const Array<std::uint32_t> places = places_of(request.columns);
    SparseGram sum(request.columns.size(), request.rows.size());
    for (std::size_t r = 0; r < request.rows.size(); ++r) {
      row(request.rows[std::min(r + 1, request.rows.size() - 1)]).fetch();
      sum.add(request.weights[r], [&](double* values, std::uint32_t* indices) {
        return pick(row(request.rows[r]), places, values, indices);
      });
    }
    return std::move(sum).finish();
  }

  void read_row(std::size_t i, Callback<std::size_t, double> visit) const override {
    const Row x = row(i);
    for (std::size_t p = 0; p < x.count; ++p) visit(x.index(p), x.value(p));
  }

  void survey(Range range, const double* weights, double* squares, std::uint32_t* counts) const override {
    for (std::size_t i = range.begin; i < range.end; ++i) {
      if (weights != nullptr && weights[i] == 0) continue;
      const Row x = row(i);
      for (std::size_t p = 0; p < x.count; ++p) counts[x.index(p)] += magnitude_bits(x.value(p)) != 0 ? 1U : 0U;
      squares[i] = x.squared_length();
    }
  }

  void read_entries(std::size_t i, RowEntries& entries) const override {
    const Row x = row(i);
    row(std::min(i + 2, rows() - 1)).fetch();
    entries.take(
        x.count, [x](std::size_t p) { return x.value(p); }, [x](std::size_t p) { return x.index(p); });
  }

  [[nodiscard]] std::vector<std::size_t> used_columns() const override {
    if (x_.is_mostly_empty()) return {x_.indices().begin(), x_.indices().end()};
    Array<std::uint8_t> is_used(columns());
    for (const Index j : x_.indices()) is_used[static_cast<std::size_t>(j)] = 1;
    std::vector<std::size_t> used(std::min(stored(), columns()) + 1);
    std::size_t count = 0;
    for (std::size_t j = 0; j < is_used.size(); ++j) {
      used[count] = j;
      count += is_used[j];
    }
    used.resize(count);
    return used;
  }

  [[nodiscard]] Layout stream_layout(std::size_t outputs) const override { return {outputs, 1, columns() * outputs}; }

  void run(const RowStream& stream) const override { XLOGISTIC_AT_WIDTH(execution().simd, stream_at<W>(stream)); }

  [[nodiscard]] std::unique_ptr<Matrix> select(Indices chosen_rows, Indices chosen) const override {
    const Array<std::uint32_t> places = places_of(chosen);
    const auto write = [&](std::size_t r, double* values, std::uint32_t* indices) {
      return pick(row(chosen_rows[r]), places, values, indices);
    };
    const auto count = [&](std::size_t r, double* /*values*/, std::uint32_t* /*indices*/) {
      const Row x = row(chosen_rows[r]);
      std::size_t kept = 0;
      for (std::size_t p = 0; p < x.count; ++p) kept += places[x.index(p)] != 0 ? 1U : 0U;
      return kept;
    };
    return build(chosen_rows.size(), chosen.size(), 1, count, write);
  }

  [[nodiscard]] std::unique_ptr<Matrix> combined(const Array<std::uint32_t>& places, const Vector& factors,
                                                 std::size_t kept, std::size_t width) const override {
    const auto write = [&](std::size_t i, double* values, std::uint32_t* indices) {
      const Row x = row(i);
      std::size_t count = 0;
      double sum = 0;
      std::uint32_t shared = 0;
      for (std::size_t p = 0; p < x.count; ++p) {
        const std::uint32_t place = places[x.index(p)];
        if (place > kept) {
          sum += factors[x.index(p)] * x.value(p);
          shared = place;
        } else if (place != 0) {
          values[count] = x.value(p);
          indices[count++] = place;
        }
      }
      values[count] = sum;
      indices[count] = shared;
      return shared != 0 ? count + 1 : count;
    };
    return build(rows(), width, 1, write, write);
  }

  /// Copies: a shifted column needs its zeros written out. Only columns that are nearly full get a shift.
  [[nodiscard]] std::unique_ptr<Matrix> shifted(const Vector& shifts, const Vector& scales) const override {
    std::vector<std::size_t> filled;
    for (std::size_t j = 0; j < columns(); ++j) {
      if (shifts[j] != 0) filled.push_back(j);
    }
    const Array<std::uint32_t> places = places_of(filled);
    const auto write = [&](std::size_t i, double* values, std::uint32_t* indices) {
      std::size_t count = 0;
      for (const std::size_t j : filled) {
        values[count] = -shifts[j] * scales[j];
        indices[count++] = static_cast<std::uint32_t>(j);
      }
      read_row(i, [&](std::size_t j, double value) {
        const std::size_t at = places[j] != 0 ? places[j] - 1 : count++;
        values[at] = (value - shifts[j]) * scales[j];
        indices[at] = static_cast<std::uint32_t>(j);
      });
      return count;
    };
    return build(rows(), columns(), 0, write, write);
  }

 private:
  using Row = StoredValues<Value, Index>;

  /// Given a row's number, writes its values and indices, and returns how many.
  using Writer = Borrowed<std::size_t, std::size_t, double*, std::uint32_t*>;

  /// A new matrix, whose indices `write` counts from `base`. `count` returns the same, but need not write.
  [[nodiscard]] std::unique_ptr<Matrix> build(std::size_t height, std::size_t width, std::uint32_t base, Writer count,
                                              Writer write) const {
    using Wide = WideIndex<Index>;
    struct Copy {
      Vector values;
      Array<Wide> indices;
      Array<Wide> offsets;
    };
    const auto copy = std::make_shared<Copy>(Copy{{}, {}, Array<Wide>(height + 1)});
    const std::size_t parts =
        Footprint(*this).parts_with(parts_for(execution(), stored()), width * (sizeof(double) + sizeof(std::uint32_t)));
    const auto for_each_row = [&](Writer make, Callback<std::size_t, StoredValues<double, std::uint32_t>> use) {
      run_shares(height, parts, [&](std::size_t /*part*/, Range range) {
        Vector values(width);
        Array<std::uint32_t> indices(width);
        for (std::size_t i = range.begin; i < range.end; ++i)
          use(i, {values.data(), indices.data(), make(i, values.data(), indices.data())});
      });
    };
    for_each_row(count, [&](std::size_t i, const auto& x) { copy->offsets[i + 1] = static_cast<Wide>(x.count); });
    for (std::size_t i = 0; i < height; ++i) {
      if (copy->offsets[i + 1] > std::numeric_limits<Wide>::max() - copy->offsets[i])
        fail("sparse X is too large for its index type; use 64-bit indices");
      copy->offsets[i + 1] += copy->offsets[i];
    }
    copy->values = Vector(static_cast<std::size_t>(copy->offsets[height]));
    copy->indices = Array<Wide>(copy->values.size());
    for_each_row(write, [&](std::size_t i, const auto& x) {
      std::copy_n(x.values, x.count, copy->values.data() + copy->offsets[i]);
      std::transform(x.indices, x.indices + x.count, copy->indices.data() + copy->offsets[i],
                     [base](std::uint32_t j) { return static_cast<Wide>(j - base); });
    });
    return std::make_unique<SparseMatrix<double, Wide>>(
        CsrView<double, Wide>(height, width, copy->values, copy->indices, copy->offsets), execution(), copy);
  }

  [[nodiscard]] XLOGISTIC_KERNEL Row row(std::size_t i) const {
    return {x_.values().data() + x_.start(i), x_.indices().data() + x_.start(i), x_.start(i + 1) - x_.start(i)};
  }

  /// For each column, its place in `chosen` counted from 1, or 0.
  [[nodiscard]] Array<std::uint32_t> places_of(Indices chosen) const {
    Array<std::uint32_t> places(columns());
    for (std::size_t c = 0; c < chosen.size(); ++c) places[chosen[c]] = static_cast<std::uint32_t>(c + 1);
    return places;
  }

  /// Copies the values whose columns have a place. It has no branch, which the processor would often mispredict.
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
    const Simd simd = execution().simd;
    if (w != nullptr) XLOGISTIC_AT_WIDTH(simd, score_rows<W>(pass, block, row_at, one_row));
    pass.visit(block);
    if (pass.sums != nullptr) XLOGISTIC_AT_WIDTH(simd, sum_rows<W>(pass, block, row_at, one_row));
  }

  template <std::size_t W, std::invocable<std::size_t> RowAt>
  XLOGISTIC_KERNEL static void score_rows(const Pass& pass, const Block& block, const RowAt& row_at, double* one_row) {
    const double* w = pass.coefficients;
    for (std::size_t r = 0; r < block.count; ++r) {
      if (pass.outputs == 1) {
        block.values[0][r] = row_at(r).dot(w);
        continue;
      }
      row_at(r).template dot<W>(w, pass.outputs, row_at(std::min(r + 1, block.count - 1)),
                                pass.sums != nullptr ? pass.sums : w, one_row);
      for (std::size_t k = 0; k < pass.outputs; ++k) block.values[k][r] = one_row[k];
    }
  }

  template <std::size_t W, std::invocable<std::size_t> RowAt>
  XLOGISTIC_KERNEL static void sum_rows(const Pass& pass, const Block& block, const RowAt& row_at, double* one_row) {
    std::fill_n(one_row, round_up(pass.outputs), 0.0);
    for (std::size_t r = 0; r < block.count; ++r) {
      if (pass.outputs == 1) {
        row_at(r).add_to(block.values[0][r], pass.sums);
        continue;
      }
      for (std::size_t k = 0; k < pass.outputs; ++k) one_row[k] = block.values[k][r];
      row_at(r).template add_to<W>(one_row, pass.outputs, pass.sums);
    }
  }

  template <std::size_t W>
  XLOGISTIC_KERNEL void stream_at(const RowStream stream) const {
    // A row's values are prefetched this many rows ahead, and its offset earlier still, since it says where they are.
    constexpr std::size_t values_ahead = 2;
    constexpr std::size_t offset_ahead = 6;
    double* w = stream.coefficients;
    for (std::size_t n = 0; n < stream.order.size(); ++n) {
      const Row x = row(stream.order[n]);
      const Row upcoming = row(stream.upcoming(n, values_ahead));
      const bool is_shuffled = stream.upcoming(n, values_ahead) != stream.order[n] + values_ahead;
      if (is_shuffled) {
        prefetch(x_.offsets().data() + stream.upcoming(n, offset_ahead));
        upcoming.fetch(stream.outputs == 1 ? x.count / 8 * 8 : 0);  // the product fetches the rest
      }
      if (stream.outputs == 1) {
        const double factor = stream.lone_turn(n, is_shuffled ? x.dot(w, upcoming, 0, 0) : x.dot(w));
        if (factor != 0) x.add_to(factor, w);
      } else {
        x.template dot<W>(w, stream.outputs, upcoming, w, stream.values);
        std::fill(stream.values + stream.outputs, stream.values + round_up(stream.outputs), 0.0);
        // A NaN in x would spread to the neighbours of its column.
        const bool is_sound = is_finite(stream.values[0]);
        stream.turn(n);
        if (is_sound) x.template add_to<W>(stream.values, stream.outputs, w);
      }
    }
  }

  CsrView<Value, Index> x_;
  Owner owner_;
};

}  // namespace xlogistic::detail
