#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "xlogistic/solver/stochastic/accumulators.hpp"
#include "xlogistic/solver/stochastic/centring.hpp"

namespace xlogistic::detail {

/// Changes the parameters row by row, at a rate for each column: AdaGrad (Duchi, Hazan and Singer, 2011) on u = x/a,
/// where a is the mean size of the column's values so far, zeros aside. With g = s·(y - p), the coefficient v of u
/// takes the step
///
///     root² += g²·u²·Σⱼ min(uⱼ², 1)        v += rate·g·u/root
///
/// What is kept is not v but z = root·v (follow-the-regularised-leader; McMahan, 2011). The penalty of all rows so far
/// then applies in closed form when v is read, so a row touches only its own columns.
///
/// A column far off centre enters as x - c, with c from Centring. The intercept's record then holds b + Σ c·(w - w₀),
/// where w₀ is the start, and the penalty is unchanged because the intercept has none.
class AdaptiveSteps : ColumnRecord {
 public:
  /// The state must have its records. The steps are added to its origin.
  AdaptiveSteps(const RowTask& task, double rate, StreamState& state)
      : task_(task),
        outputs_(task.outputs()),
        rate_(rate),
        accumulators_(state.accumulators),
        records_(state.accumulators.data()),
        origin_(state.origin),
        seen_(state.weight),
        centring_(centring_pairs(state, task.columns, outputs_)),
        // The intercept's record counts the rows.
        rows_before_centring_(
            static_cast<std::size_t>(std::max(Centring::first_rows - record(task.columns)[count], 0.0))),
        fixed_scores_(outputs_),
        residuals_(outputs_) {
    set_fixed_scores();
  }

  /// Returns false if a score overflows.
  bool run(Vector& parameters) && {
    const Indices order = task_.order;
    if (!order.empty()) task_.matrix.read_entries(order[0], next_);
    for (std::size_t n = 0; n < order.size(); ++n) {
      std::swap(x_, next_);
      task_.matrix.read_entries(order[std::min(n + 1, order.size() - 1)], next_);
      if (step(order[n], parameters)) continue;
      task_.matrix.require_finite();
      return false;
    }
    write(parameters);
    for (std::size_t k = 0; !centres().empty() && k < outputs_; ++k)
      parameters[task_.columns * outputs_ + k] -= learnt_at_centres(parameters, k);
    accumulators_.resize(end_of_records(task_.columns, outputs_));
    centring_.append_to(accumulators_);
    return true;
  }

 private:
  // A row's records are copied to lines, one for each field, so that the arithmetic runs in vectors across columns.
  enum Line : std::size_t { counts, sums, roots, ridges, lassos, inverse_sizes, shared_lines };
  /// Each output has these. A move is how far v is from the origin.
  enum OutputLine : std::size_t { z, origin, move, v, output_lines };

  /// Each function works on a copy of this, which its stores cannot alias.
  struct Lines {
    Rows<double> rows;
    XLOGISTIC_KERNEL double* operator()(Line which) const { return rows[which]; }
    XLOGISTIC_KERNEL double* operator()(OutputLine which, std::size_t k) const {
      return rows[shared_lines + k * output_lines + which];
    }
  };

  [[nodiscard]] double* record(std::size_t j) const { return records_ + j * width(outputs_); }
  [[nodiscard]] double start(std::size_t j, std::size_t k) const {
    return origin_.empty() ? 0 : origin_[j * outputs_ + k];
  }

  /// A model without an intercept has nothing to absorb a centre, and never chooses any.
  [[nodiscard]] XLOGISTIC_KERNEL std::span<const Centring::Entry> centres() const {
    return std::span(centring_.entries()).first(rows_before_centring_ > 0 ? 0 : centring_.entries().size());
  }

  /// Σ c·(w - w₀) for one output.
  [[nodiscard]] double learnt_at_centres(const Vector& parameters, std::size_t k) const {
    double sum = 0;
    for (const auto& [j, centre] : centres()) sum += centre * (parameters[j * outputs_ + k] - start(j, k));
    return sum;
  }

  void set_fixed_scores() {
    for (std::size_t k = 0; k < outputs_; ++k) {
      fixed_scores_[k] = task_.intercept ? 0 : start(task_.columns, k);
      for (const auto& [j, centre] : centres()) fixed_scores_[k] += centre * start(j, k);
    }
  }

  /// So far a column far off centre has only acted as a second intercept. The intercept takes that over, and the
  /// column starts afresh.
  XLOGISTIC_COLD void begin_centring(Vector& parameters) {
    centring_.choose();
    if (centres().empty()) return;
    write(parameters);
    double* intercept = record(task_.columns);
    for (std::size_t k = 0; k < outputs_; ++k)
      intercept[z_values + k] += intercept[root] * learnt_at_centres(parameters, k);
    for (const Centring::Entry& centre : centres()) {
      std::fill_n(record(centre.column), width(outputs_), 0.0);
      for (std::size_t k = 0; k < outputs_; ++k) parameters[centre.column * outputs_ + k] = start(centre.column, k);
    }
    set_fixed_scores();
  }

  bool step(std::size_t row, Vector& parameters) {
    const double weight = task_.observations.weight(row);
    if (weight == 0) return std::all_of(x_.values.data(), x_.values.data() + x_.count, is_finite);
    const bool is_among_first = task_.intercept && rows_before_centring_ > 0;
    if (is_among_first) centring_.note(x_);
    if (!centres().empty()) centring_.shift(x_);
    if (task_.intercept) x_.append(1, task_.columns);
    const Simd simd = task_.matrix.execution().simd;
    hold_records();
    const double length = XLOGISTIC_AT_WIDTH(simd, score<W>(weight));
    fetch_next_records();
    if (!task_.to_residuals(row, outputs_, residuals_.data())) return false;
    XLOGISTIC_AT_WIDTH(simd, update<W>(length));
    seen_ += weight;
    if (is_among_first && --rows_before_centring_ == 0) begin_centring(parameters);
    return true;
  }

  XLOGISTIC_KERNEL void fetch_next_records() const {
    const std::size_t bytes = width(outputs_) * sizeof(double);
    if (task_.columns * bytes < 256'000) return;
    for (std::size_t p = 0; p < next_.count; ++p) {
      const double* column = record(next_.columns[p]);
      for (std::size_t byte = 0; byte < bytes; byte += 64) prefetch(column, byte);
      prefetch(column, bytes - 1);
    }
  }

  /// Counts x in the held records, and finds their v. A column's first value starts its root at that row's `weight`, so
  /// that the unit of the weights does not matter. Turns x into u, writes the scores, and returns Σ min(u², 1).
  template <std::size_t W>
  XLOGISTIC_KERNEL double score(double weight) {
    using P = Pack<W>;
    const Lines line{lines_};
    const std::size_t size = x_.count;
    const std::size_t outputs = outputs_;
    const double time = rate_ * seen_;
    double* u = x_.values.data();
    const bool has_origin = !origin_.empty();
    P length{};
    for (std::size_t p = 0; p < size; p += W) {
      const P x = P::load(u + p);
      const P values = P::load(line(counts) + p) + if_equal(x, P{}, P{}, P::all(1));
      const P sizes = P::load(line(sums) + p) + magnitude(x);
      values.store(line(counts) + p);
      sizes.store(line(sums) + p);
      // A centred column may have had only zeros so far.
      const P inverse_size = larger(values, P::all(1)) / if_equal(values, P{}, P::all(1), sizes);
      inverse_size.store(line(inverse_sizes) + p);
      const P scaled = x * inverse_size;
      scaled.store(u + p);
      length += smaller(scaled * scaled, P::all(1));
      const P known = P::load(line(roots) + p);
      const P now = if_equal(known, P{}, P::all(weight), known);
      now.store(line(roots) + p);
      const P threshold = P::load(line(lassos) + p) * time * inverse_size;
      const P give = P::all(1) / (now + (P::load(line(ridges) + p) * time * inverse_size).settled() * inverse_size);
      for (std::size_t k = 0; k < outputs; ++k) {
        const P start = has_origin ? P::load(line(origin, k) + p) / inverse_size : P{};
        const P total = multiply_add(now, start, P::load(line(z, k) + p));
        const P coefficient = (total - smaller(larger(total, -threshold), threshold)) * give;
        coefficient.store(line(v, k) + p);
        (coefficient - start).store(line(move, k) + p);
      }
    }
    for (std::size_t k = 0; k < outputs; ++k) {
      P sum{};
      for (std::size_t p = 0; p < size; p += W) sum = multiply_add(P::load(line(v, k) + p), P::load(u + p), sum);
      residuals_[k] = lane_sum(sum) + fixed_scores_[k];
    }
    return lane_sum(length);
  }

  template <std::size_t W>
  XLOGISTIC_KERNEL void update(double length) {
    using P = Pack<W>;
    const Lines line{lines_};
    const std::size_t size = x_.count;
    const std::size_t outputs = outputs_;
    const double* scaled = x_.values.data();
    double squares = 0;
    for (const double residual : residuals_) squares += residual * residual;
    // A softmax has each mistake in two of its residuals.
    const double growth = length * (outputs_ == 1 ? squares : squares / 2);
    for (std::size_t p = 0; p < size; p += W) {
      const P u = P::load(scaled + p);
      const P before = P::load(line(roots) + p);
      const P after = square_root(multiply_add(u * growth, u, before * before));
      if_equal(P::load(line(counts) + p), P{}, P{}, after).store(line(roots) + p);
      for (std::size_t k = 0; k < outputs; ++k) {
        const P change = (after - before) * P::load(line(move, k) + p) - u * (rate_ * residuals_[k]);
        (P::load(line(z, k) + p) + change).store(line(z, k) + p);
      }
    }
  }

  /// Brings the records of x's columns into the lines. Dense rows often find them there already.
  void hold_records() {
    const std::size_t* columns = x_.columns.data();
    if (held_count_ != x_.count || !std::equal(columns, columns + held_count_, held_.data())) {
      scatter();
      gather();
    }
    // The last vector is filled with zeros, which change nothing.
    std::fill_n(&x_.values[x_.count], line_width, 0.0);
  }

  void gather() {
    const std::size_t size = held_count_ = x_.count;
    if (lines_.stride < size + line_width) {
      // An odd number of cache lines, so that the lines do not collide in the cache.
      const std::size_t stride = 2 * round_up(size) + line_width;
      memory_ = Vector((shared_lines + outputs_ * output_lines) * stride);
      lines_ = {memory_.data(), stride};
      held_ = Array<std::size_t>(stride);
    }
    const std::size_t* columns = x_.columns.data();
    const Lines line{lines_};
    std::copy_n(columns, size, held_.data());
    for (std::size_t p = 0; p < size; ++p) {
      const double* column = record(columns[p]);
      line(counts)[p] = column[count];
      line(sums)[p] = column[sum_of_sizes];
      line(roots)[p] = column[root];
      line(z, 0)[p] = column[z_values];
    }
    for (std::size_t p = 0; outputs_ > 1 && p < size; ++p) {
      const double* column = record(columns[p]);
      for (std::size_t k = 1; k < outputs_; ++k) line(z, k)[p] = column[z_values + k];
    }
    for (std::size_t p = 0; (task_.penalty.l1 > 0 || task_.penalty.l2 > 0) && p < size; ++p) {
      line(ridges)[p] = task_.penalty.ridge(task_.penalty_place(columns[p]));
      line(lassos)[p] = task_.penalty.lasso(task_.penalty_place(columns[p]));
    }
    for (std::size_t p = 0; !origin_.empty() && p < size; ++p) {
      for (std::size_t k = 0; k < outputs_; ++k) line(origin, k)[p] = origin_[columns[p] * outputs_ + k];
    }
    // Harmless columns fill the last vector.
    for (const Line which : {counts, sums, roots}) std::fill_n(line(which) + size, line_width, 1.0);
  }

  void scatter() {
    const std::size_t size = std::exchange(held_count_, 0);
    const Lines line{lines_};
    for (std::size_t p = 0; p < size; ++p) {
      double* column = record(held_[p]);
      column[count] = line(counts)[p];
      column[sum_of_sizes] = line(sums)[p];
      column[root] = line(roots)[p];
      column[z_values] = line(z, 0)[p];
    }
    for (std::size_t p = 0; outputs_ > 1 && p < size; ++p) {
      double* column = record(held_[p]);
      for (std::size_t k = 1; k < outputs_; ++k) column[z_values + k] = line(z, k)[p];
    }
  }

  /// w = v/a, for the changed columns that have had a value.
  void write(Vector& parameters) {
    scatter();
    constexpr std::size_t chunk = 256;
    for (std::size_t first = 0; first < task_.changed.size(); first += chunk)
      write({first, std::min(first + chunk, task_.changed.size())}, parameters);
  }

  void write(Range stretch, Vector& parameters) {
    const auto column = [&](std::size_t n) { return task_.changed[stretch.begin + n]; };
    const auto is_seen = [&](std::size_t n) { return record(column(n))[count]; };
    x_.take(stretch.size(), is_seen, column);
    gather();
    held_count_ = 0;
    // A row of zeros reads the coefficients and counts for nothing.
    std::fill_n(x_.values.data(), x_.count + line_width, 0.0);
    XLOGISTIC_AT_WIDTH(task_.matrix.execution().simd, score<W>(1));
    const Lines line{lines_};
    for (std::size_t p = 0; p < x_.count; ++p) {
      for (std::size_t k = 0; k < outputs_; ++k)
        parameters[x_.columns[p] * outputs_ + k] = line(v, k)[p] * line(inverse_sizes)[p];
    }
  }

  const RowTask& task_;
  std::size_t outputs_;
  double rate_;
  std::vector<double>& accumulators_;
  double* records_;
  const std::vector<double>& origin_;
  /// The weight of all rows so far.
  double& seen_;
  Centring centring_;
  std::size_t rows_before_centring_;
  /// What the start adds to each score besides the row's entries.
  Vector fixed_scores_;
  RowEntries x_;
  /// Read a row early, so that its records can be fetched: those of a wide model do not fit the cache.
  RowEntries next_;
  Vector memory_;
  Rows<double> lines_;
  /// The columns whose records are in the lines, and out of date in `records_`.
  Array<std::size_t> held_;
  std::size_t held_count_ = 0;
  Vector residuals_;
};

}  // namespace xlogistic::detail
