#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "xlogistic/core/array.hpp"
#include "xlogistic/core/execution.hpp"
#include "xlogistic/core/rows.hpp"
#include "xlogistic/matrix/column_statistics.hpp"
#include "xlogistic/matrix/footprint.hpp"
#include "xlogistic/matrix/indices.hpp"
#include "xlogistic/matrix/row_stream.hpp"
#include "xlogistic/matrix/symmetric.hpp"

namespace xlogistic::detail {

/// Keeps a matrix's arrays alive when they are not the user's.
using Owner = std::shared_ptr<const void>;

/// One value for each output and each of `count` rows from `first`: values[output][row - first].
/// `first` is a multiple of `line_width`, and there is room up to the next multiple after the last row.
struct Block {
  std::size_t first;
  std::size_t count;
  Rows<double> values;
};

/// One reading of X. For each block B of rows: values = B·coefficients; visit(values); sums += Bᵀ·values.
/// Both arrays are columns × outputs, in padded storage. A null one skips its product.
struct Pass {
  std::size_t outputs;
  const double* coefficients;
  Callback<const Block&> visit;
  double* sums = nullptr;
  /// Read each x as x².
  bool squared = false;
};

/// Asks for Σ weights[r]·z·zᵀ, where z = (1, X[rows[r], columns] - centres). `columns` ascend.
struct GramRequest {
  Indices rows;
  const double* weights;
  Indices columns;
  /// One for each of `columns`; all zero for a sparse matrix.
  const double* centres;
  /// Single precision will do.
  bool rough = false;
};

/// X behind a non-template boundary, so that storage and element types do not multiply the code above it.
/// Each operation runs on the calling thread; callers share out the rows.
class Matrix {
 public:
  Matrix(std::size_t rows, std::size_t columns, std::size_t stored, bool sparse, Execution execution)
      : rows_(rows), columns_(columns), stored_(stored), sparse_(sparse), execution_(execution) {}
  Matrix(const Matrix&) = delete;
  Matrix& operator=(const Matrix&) = delete;
  virtual ~Matrix() = default;

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::size_t stored() const { return stored_; }
  [[nodiscard]] bool is_sparse() const { return sparse_; }
  [[nodiscard]] const Execution& execution() const { return execution_; }

  void set_threads(std::size_t threads) { execution_.threads = threads; }

  virtual void run(const Pass& pass, Range rows) const = 0;

  /// Row i counts scale·weights[i], or `scale` when `weights` is null.
  [[nodiscard]] virtual std::vector<ColumnStatistics> statistics(Range rows, const double* weights,
                                                                 double scale) const = 0;

  [[nodiscard]] virtual Symmetric gram(const GramRequest& request) const = 0;

  /// Calls visit(column, value) for each stored value.
  virtual void read_row(std::size_t row, Callback<std::size_t, double> visit) const = 0;

  /// For sparse X, over the rows with weight: squares[i] = ‖x‖², and each value but 0 adds 1 to counts[its column].
  virtual void survey(Range /*rows*/, const double* /*weights*/, double* /*squares*/, std::uint32_t* /*counts*/) const {
    fail("only a sparse matrix can be surveyed");
  }

  virtual void read_entries(std::size_t row, RowEntries& entries) const = 0;

  /// Whether single rows can be read in any order at no extra cost.
  [[nodiscard]] virtual bool reads_rows_quickly() const { return true; }
  /// This matrix, or a copy of it for which that is true.
  [[nodiscard]] virtual const Matrix& by_rows() const { return *this; }

  /// The columns with a stored value. Where those are few among many, a column may repeat.
  [[nodiscard]] virtual std::vector<std::size_t> used_columns() const { return all_indices(columns_); }

  [[nodiscard]] virtual Layout stream_layout(std::size_t outputs) const = 0;
  virtual void run(const RowStream& stream) const = 0;

  /// A copy of some rows and some ascending columns.
  [[nodiscard]] virtual std::unique_ptr<Matrix> select(Indices rows, Indices columns) const = 0;

  /// For sparse X: a matrix `width` wide in which column j moves to places[j], counted from 1; place 0 drops it.
  /// Past the first `kept` places, a row's values all have one place, and it gets their sum weighted by `factors`.
  [[nodiscard]] virtual std::unique_ptr<Matrix> combined(const Array<std::uint32_t>& /*places*/,
                                                         const Vector& /*factors*/, std::size_t /*kept*/,
                                                         std::size_t /*width*/) const {
    fail("only the columns of a sparse matrix can be combined");
  }

  /// (X - shifts)·scales, by column. It may borrow from this matrix, which must itself be unshifted.
  [[nodiscard]] virtual std::unique_ptr<Matrix> shifted(const Vector& shifts, const Vector& scales) const = 0;

  /// Throws at the first NaN or infinity. Either one makes every sum that it enters non-finite, so callers check only
  /// after they see such a sum, and clean data is never read just to be checked.
  XLOGISTIC_COLD void require_finite() const {
    for (std::size_t i = 0; i < rows_; ++i) {
      read_row(i, [i](std::size_t j, double value) {
        if (!is_finite(value)) fail("X has ", is_nan(value) ? "NaN" : "an infinity", " at row ", i, ", column ", j);
      });
    }
  }

  /// The rows that one of `parts` threads takes in a pass.
  [[nodiscard]] virtual Range rows_of(std::size_t part, std::size_t parts) const { return share(rows_, part, parts); }

  /// How many threads share a pass.
  [[nodiscard]] XLOGISTIC_OUT_OF_LINE std::size_t parts(std::size_t outputs) const {
    // The costs are in multiply-adds.
    constexpr std::size_t exponential_cost = 16;
    constexpr std::size_t index_cost = 4;
    const std::size_t work = (stored_ + exponential_cost * rows_) * outputs + (sparse_ ? index_cost * stored_ : 0);
    // Adding a thread's sums to the total costs about as much as this many rows.
    const std::size_t fewest_rows = outputs == 1 ? 16 : 128;
    return Footprint(*this, outputs).pass_parts(std::min(parts_for(execution_, work), rows_ / fewest_rows + 1));
  }

 private:
  std::size_t rows_;
  std::size_t columns_;
  std::size_t stored_;
  bool sparse_;
  Execution execution_;
};

/// Matrix::gram, with the rows shared out.
inline Symmetric gram_on_threads(const Matrix& matrix, const GramRequest& request) {
  const std::size_t width = request.columns.size();
  // In the multiply-adds of a pass: half the products are needed, at four times the speed, and each value is copied.
  const std::size_t row_cost = width * (width / 8 + 2);
  const std::size_t parts = parts_for(matrix.execution(), request.rows.size() * row_cost);
  std::vector<Symmetric> grams(Footprint(matrix).gram_parts(parts, width));
  run_shares(request.rows.size(), grams.size(), [&](std::size_t part, Range range) {
    grams[part] = matrix.gram({request.rows.subspan(range.begin, range.size()), request.weights + range.begin,
                               request.columns, request.centres, request.rough});
  });
  return total_of(std::move(grams), matrix.execution().simd);
}

}  // namespace xlogistic::detail
