#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "xlogistic/solver/stochastic/row_task.hpp"

namespace xlogistic::detail {

/// Changes the parameters row by row, at a rate for each column: AdaGrad on u = x/a, where a is the mean size of the
/// column's values so far, zeros aside. With g = s·(y - p), the coefficient v of u takes the step
///
///     root² += g²·u²·Σⱼ min(uⱼ², 1)        v += rate·g·u/root
///
/// What is kept is not v but pull = root·v (follow-the-regularised-leader). The penalty of all rows so far then
/// applies in closed form when v is read, so a row touches only its own columns.
class AdaptiveSteps {
 public:
  /// A column's record: these, then one pull for each output.
  enum Field : std::size_t { count, sum_of_sizes, root, pulls };

  /// `records` has one for each column and one for the intercepts. `start` holds the parameters that the steps are
  /// added to, or is empty for zeros. `seen` is the weight of all rows so far.
  AdaptiveSteps(const RowTask& task, double rate, std::vector<double>& records, const std::vector<double>& start,
                double& seen)
      : task_(task),
        outputs_(task.outputs()),
        rate_(rate),
        records_(records.data()),
        origin_(start),
        seen_(seen),
        residuals_(outputs_) {}

  /// Returns false if a score overflows.
  bool run(Vector& parameters) && {
    const Indices order = task_.order;
    if (!order.empty()) task_.matrix.read_entries(order[0], next_);
    for (std::size_t n = 0; n < order.size(); ++n) {
      std::swap(x_, next_);
      task_.matrix.read_entries(order[std::min(n + 1, order.size() - 1)], next_);
      if (step(order[n])) continue;
      task_.matrix.require_finite();
      return false;
    }
    constexpr std::size_t chunk = 256;
    for (std::size_t first = 0; first < task_.changed.size(); first += chunk)
      write({first, std::min(first + chunk, task_.changed.size())}, parameters);
    return true;
  }

 private:
  // A row's records are copied to lines, one for each field, so that the arithmetic runs in vectors across columns.
  enum Line : std::size_t { counts, sums, roots, ridges, lassos, inverse_sizes, shared_lines };
  /// Each output has these. A move is how far v is from the origin.
  enum OutputLine : std::size_t { pull, origin, move, v, output_lines };

  [[nodiscard]] XLOGISTIC_KERNEL double* line(Line which) const { return lines_[which]; }
  [[nodiscard]] XLOGISTIC_KERNEL double* line(OutputLine which, std::size_t k) const {
    return lines_[shared_lines + k * output_lines + which];
  }
  [[nodiscard]] double* record(std::size_t j) const { return records_ + j * (pulls + outputs_); }

  bool step(std::size_t row) {
    const double weight = task_.observations.weight(row);
    if (weight == 0) return std::all_of(x_.values.data(), x_.values.data() + x_.count, is_finite);
    if (task_.intercept) x_.append(1, task_.columns);
    const Simd simd = task_.matrix.execution().simd;
    gather<true>();
    const double length = XLOGISTIC_AT_WIDTH(simd, score<W>(weight));
    fetch_next_records();
    if (!task_.to_residuals(row, outputs_, residuals_.data())) return false;
    XLOGISTIC_AT_WIDTH(simd, update<W>(length));
    scatter();
    seen_ += weight;
    return true;
  }

  XLOGISTIC_KERNEL void fetch_next_records() const {
    const std::size_t bytes = (pulls + outputs_) * sizeof(double);
    if (task_.columns * bytes < 256'000) return;
    for (std::size_t p = 0; p < next_.count; ++p) {
      const double* column = record(next_.columns[p]);
      for (std::size_t byte = 0; byte < bytes; byte += 64) prefetch(column, byte);
      prefetch(column, bytes - 1);
    }
  }

  /// Finds v for the gathered columns. A column's first value starts its root at that row's `weight`, so that the
  /// unit of the weights does not matter. Turns x into u, writes the scores, and returns Σ min(u², 1).
  template <std::size_t W>
  XLOGISTIC_KERNEL double score(double weight) {
    using P = Pack<W>;
    const double time = rate_ * seen_;
    double* u = x_.values.data();
    P length{};
    for (std::size_t p = 0; p < x_.count; p += W) {
      const P inverse_size = P::load(line(counts) + p) / P::load(line(sums) + p);
      inverse_size.store(line(inverse_sizes) + p);
      const P scaled = P::load(u + p) * inverse_size;
      scaled.store(u + p);
      length += smaller(scaled * scaled, P::all(1));
      const P known = P::load(line(roots) + p);
      const P now = if_equal(known, P{}, P::all(weight), known);
      now.store(line(roots) + p);
      const P threshold = P::load(line(lassos) + p) * time * inverse_size;
      const P give = P::all(1) / (now + (P::load(line(ridges) + p) * time * inverse_size).settled() * inverse_size);
      for (std::size_t k = 0; k < outputs_; ++k) {
        const P start = origin_.empty() ? P{} : P::load(line(origin, k) + p) / inverse_size;
        const P total = multiply_add(now, start, P::load(line(pull, k) + p));
        const P coefficient = (total - smaller(larger(total, -threshold), threshold)) * give;
        coefficient.store(line(v, k) + p);
        (coefficient - start).store(line(move, k) + p);
      }
    }
    for (std::size_t k = 0; k < outputs_; ++k) {
      P sum{};
      for (std::size_t p = 0; p < x_.count; p += W) sum = multiply_add(P::load(line(v, k) + p), P::load(u + p), sum);
      const bool has_fixed_intercept = !task_.intercept && !origin_.empty();
      residuals_[k] = lane_sum(sum) + (has_fixed_intercept ? origin_[task_.columns * outputs_ + k] : 0);
    }
    return lane_sum(length);
  }

  template <std::size_t W>
  XLOGISTIC_KERNEL void update(double length) {
    using P = Pack<W>;
    double squares = 0;
    for (const double residual : residuals_) squares += residual * residual;
    // A softmax has each mistake in two of its residuals.
    const double growth = length * (outputs_ == 1 ? squares : squares / 2);
    for (std::size_t p = 0; p < x_.count; p += W) {
      const P u = P::load(&x_.values[p]);
      const P before = P::load(line(roots) + p);
      const P after = square_root(multiply_add(u * growth, u, before * before));
      after.store(line(roots) + p);
      for (std::size_t k = 0; k < outputs_; ++k) {
        const P change = (after - before) * P::load(line(move, k) + p) - u * (rate_ * residuals_[k]);
        (P::load(line(pull, k) + p) + change).store(line(pull, k) + p);
      }
    }
  }

  /// Copies the records of x's columns to the lines, after counting x's values in them if asked to.
  template <bool Counts>
  void gather() {
    const std::size_t size = x_.count;
    if (lines_.stride < size + line_width) {
      // An odd number of cache lines, so that the lines do not collide in the cache.
      const std::size_t stride = 2 * round_up(size) + line_width;
      memory_ = Vector((shared_lines + outputs_ * output_lines) * stride);
      lines_ = {memory_.data(), stride};
    }
    const std::size_t* columns = x_.columns.data();
    for (std::size_t p = 0; p < size; ++p) {
      double* column = record(columns[p]);
      line(counts)[p] = column[count] += Counts ? 1 : 0;
      line(sums)[p] = column[sum_of_sizes] += Counts ? std::abs(x_.values[p]) : 0;
      line(roots)[p] = column[root];
      line(pull, 0)[p] = column[pulls];
      for (std::size_t k = 1; k < outputs_; ++k) line(pull, k)[p] = column[pulls + k];
    }
    for (std::size_t p = 0; (task_.penalty.l1 > 0 || task_.penalty.l2 > 0) && p < size; ++p) {
      line(ridges)[p] = task_.penalty.ridge(task_.penalty_place(columns[p]));
      line(lassos)[p] = task_.penalty.lasso(task_.penalty_place(columns[p]));
    }
    for (std::size_t p = 0; !origin_.empty() && p < size; ++p) {
      for (std::size_t k = 0; k < outputs_; ++k) line(origin, k)[p] = origin_[columns[p] * outputs_ + k];
    }
    // The last vector is filled with zeros of harmless columns.
    std::fill_n(&x_.values[size], line_width, 0.0);
    for (const Line which : {counts, sums, roots}) std::fill_n(line(which) + size, line_width, 1.0);
  }

  void scatter() {
    for (std::size_t p = 0; p < x_.count; ++p) {
      double* column = record(x_.columns[p]);
      column[root] = line(roots)[p];
      column[pulls] = line(pull, 0)[p];
      for (std::size_t k = 1; k < outputs_; ++k) column[pulls + k] = line(pull, k)[p];
    }
  }

  /// w = v/a, for those in a stretch of the changed columns that have had a value.
  void write(Range stretch, Vector& parameters) {
    const auto column = [&](std::size_t n) { return task_.changed[stretch.begin + n]; };
    const auto is_seen = [&](std::size_t n) { return record(column(n))[count]; };
    x_.take(stretch.size(), is_seen, column);
    gather<false>();
    XLOGISTIC_AT_WIDTH(task_.matrix.execution().simd, score<W>(1));
    for (std::size_t p = 0; p < x_.count; ++p) {
      for (std::size_t k = 0; k < outputs_; ++k)
        parameters[x_.columns[p] * outputs_ + k] = line(v, k)[p] * line(inverse_sizes)[p];
    }
  }

  const RowTask& task_;
  std::size_t outputs_;
  double rate_;
  double* records_;
  const std::vector<double>& origin_;
  double& seen_;
  RowEntries x_;
  /// Read a row early, so that its records can be fetched: those of a wide model do not fit the cache.
  RowEntries next_;
  Vector memory_;
  Rows<double> lines_;
  Vector residuals_;
};

}  // namespace xlogistic::detail
