#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

#include "xlogistic/matrix/dense_kernels.hpp"

namespace xlogistic::detail {

/// Element (i, j) is scale·data[i·row_stride + j·column_stride].
template <Number Element>
struct DenseStorage {
  const Element* data;
  std::size_t rows;
  std::size_t columns;
  std::ptrdiff_t row_stride;
  std::ptrdiff_t column_stride;
  double scale = 1;
  Owner owner{};

  [[nodiscard]] const Element* at(std::size_t i, std::size_t j) const {
    return data + static_cast<std::ptrdiff_t>(i) * row_stride + static_cast<std::ptrdiff_t>(j) * column_stride;
  }

  /// Reads `count` columns as doubles: those in `chosen`, or all when it is null.
  void read(Simd simd, Indices chosen_rows, const std::size_t* chosen, std::size_t count, Rows<double> out) const {
    if (column_stride == 1) {
      XLOGISTIC_AT_WIDTH(simd, read_rows<W>(chosen_rows, chosen, count, out));
      return;
    }
    std::size_t c = 0;
    for (; c + line_width <= count; c += line_width) read_columns<line_width>(chosen_rows, chosen, {c, count}, out);
    for (; c < count; ++c) read_columns<1>(chosen_rows, chosen, {c, count}, out);
  }

  /// A row-major copy of some rows and columns.
  [[nodiscard]] DenseStorage select(const Execution& execution, Indices chosen_rows, Indices chosen) const {
    auto copy = std::make_shared<Array<Element>>(chosen_rows.size() * chosen.size());
    run_shares(chosen_rows.size(), parts_for(execution, copy->size()), [&](std::size_t /*part*/, Range range) {
      const std::ptrdiff_t stride = column_stride;
      Element* out = copy->data() + range.begin * chosen.size();
      for (const std::size_t i : chosen_rows.subspan(range.begin, range.size())) {
        const Element* row = at(i, 0);
        for (const std::size_t j : chosen) *out++ = row[static_cast<std::ptrdiff_t>(j) * stride];
      }
    });
    const auto width = static_cast<std::ptrdiff_t>(chosen.size());
    return {copy->data(), chosen_rows.size(), chosen.size(), width, 1, scale, copy};
  }

 private:
  /// Reads the first `Count` columns of the range `left`, and prefetches later ones.
  template <std::size_t Count>
  void read_columns(Indices chosen_rows, const std::size_t* chosen, Range left, Rows<double> out) const {
    const auto column = [&](std::size_t c) { return at(0, chosen != nullptr ? chosen[c] : c); };
    const double factor = scale;  // a copy, which the stores cannot alias
    const std::ptrdiff_t stride = row_stride;
    const Element* now[Count];
    const Element* next[Count];
    for (std::size_t c = 0; c < Count; ++c) {
      now[c] = column(left.begin + c);
      next[c] = column(std::min(left.begin + 2 * Count + c, left.end - 1));
    }
    for (std::size_t r = 0; r < chosen_rows.size(); ++r) {
      const std::ptrdiff_t place = static_cast<std::ptrdiff_t>(chosen_rows[r]) * stride;
      prefetch(next[r % Count] + place);
      XLOGISTIC_UNROLL
      for (std::size_t c = 0; c < Count; ++c) out[r][left.begin + c] = factor * static_cast<double>(now[c][place]);
    }
  }

  template <std::size_t W>
  XLOGISTIC_KERNEL void read_rows(Indices chosen_rows, const std::size_t* chosen, std::size_t count,
                                  Rows<double> out) const {
    const double factor = scale;  // a copy, which the stores cannot alias
    const std::size_t bytes = columns * sizeof(Element);
    // The hardware cannot predict scattered rows, so they are prefetched, unless most of their cache lines go unread.
    constexpr std::size_t bytes_ahead = 4096;
    const bool scattered = !chosen_rows.empty() && chosen_rows.back() - chosen_rows.front() >= chosen_rows.size();
    const std::size_t distance =
        scattered && line_width * count > columns ? 1 + bytes_ahead / (bytes + 64) : chosen_rows.size();
    for (std::size_t r = 0; r < chosen_rows.size(); ++r) {
      if (r + distance < chosen_rows.size()) {
        for (std::size_t byte = 0; byte < bytes + 63; byte += 64) prefetch(at(chosen_rows[r + distance], 0), byte);
      }
      const Element* row = at(chosen_rows[r], 0);
      if (chosen == nullptr) {
        widen<W>(row, factor, count, out[r]);
      } else {
        for (std::size_t c = 0; c < count; ++c) out[r][c] = factor * static_cast<double>(row[chosen[c]]);
      }
    }
  }
};

}  // namespace xlogistic::detail
