#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <variant>

#include "xlogistic/io/array/array_header.hpp"
#include "xlogistic/io/array/mapping.hpp"
#include "xlogistic/io/data_matrix.hpp"
#include "xlogistic/io/input/growing.hpp"

namespace xlogistic::detail {

/// Rows of an array. Bytes and floats stay as they are, and other types become double.
struct ArrayRows {
  std::variant<Grid<double>, Grid<float>, Grid<std::uint8_t>> grid;
  std::shared_ptr<const void> owner;

  [[nodiscard]] ArrayRows part(std::size_t row, std::size_t height, std::size_t column, std::size_t width) const {
    return std::visit([&](const auto& all) { return ArrayRows{all.part(row, height, column, width), owner}; }, grid);
  }
  [[nodiscard]] DataMatrix matrix() const {
    return std::visit([&](const auto& all) { return DataMatrix(all, owner); }, grid);
  }
  double operator()(std::size_t i, std::size_t j) const {
    return std::visit([&](const auto& all) { return static_cast<double>(all(i, j)); }, grid);
  }
};

/// Copies an array whose first index runs fastest, as in Fortran, to one whose last index does.
template <Number T>
void copy_to_row_major(const Growing<T>& values, const ArrayHeader& header, T* out) {
  const std::size_t rows = header.rows();
  const std::size_t columns = header.columns();
  for (std::size_t stored = 0; stored < columns && rows > 0; ++stored) {
    std::size_t column = 0;
    for (std::size_t d = 1, rest = stored; d < header.shape.size(); rest /= header.shape[d++])
      column = column * header.shape[d] + rest % header.shape[d];
    for (std::size_t i = 0; i < rows; ++i) out[i * columns + column] = values[stored * rows + i];
  }
}

/// The rows of an npy or IDX file, in order. A plain file is mapped, and never copied.
class ArraySource {
 public:
  explicit ArraySource(Source& source)
      : source_(source), header_(read_array_header(source)), start_(source.position()) {}

  [[nodiscard]] const ArrayHeader& header() const { return header_; }
  [[nodiscard]] const std::string& name() const { return source_.name(); }

  ArrayRows next(std::size_t rows) {
    if (header_.holds<std::uint8_t>()) return next<std::uint8_t>(rows);
    return header_.holds<float>() ? next<float>(rows) : next<double>(rows);
  }

  /// The next values, in the file's order. Memory is taken as they arrive, since the header may lie.
  template <Number T>
  Growing<T> read(std::size_t count) {
    Growing<T> values;
    Growing<char> bytes;
    for (values.resize(0); values.size() < count;) {
      const std::size_t part = std::min<std::size_t>(count - values.size(), 1U << 16U);
      bytes.resize(part * header_.value_bytes());
      if (source_.read(bytes.data(), bytes.size()) < bytes.size())
        header_.require_length(source_.position() - start_, name());
      T* const out = values.extend(part);
      with_numpy_type(header_.type, [&]<Number Stored>(Stored) {
        if constexpr (std::same_as<T, Stored> || std::same_as<T, double>) {
          for (std::size_t p = 0; p < part; ++p)
            out[p] = static_cast<T>(load_number<Stored>(&bytes[p * sizeof(Stored)], header_.order));
        }
      });
    }
    if (source_.position() - start_ == header_.bytes())
      header_.require_length(header_.bytes() + source_.peek(1).size(), name());
    return values;
  }

 private:
  template <Number T>
  ArrayRows next(std::size_t rows) {
    const std::size_t columns = header_.columns();
    const auto grid = [&](const void* data, std::size_t height) {
      const auto* const values = static_cast<const T*>(data);
      return header_.is_column_major ? Grid<T>{values, height, columns, 1, height} : Grid<T>{values, height, columns};
    };
    const bool is_usable =
        header_.holds<T>() && (sizeof(T) == 1 || header_.order == std::endian::native) && start_ % sizeof(T) == 0;
    if (!whole_.owner && header_.is_column_major && header_.shape.size() > 2) {
      // No stride gives an image's pixels in C order, and a model must get the same features from either layout.
      const Growing<T> stored = read<T>(header_.rows() * columns);
      const auto values = std::make_shared<Growing<T>>();
      copy_to_row_major(stored, header_, values->extend(stored.size()));
      whole_ = {Grid<T>{values->data(), header_.rows(), columns}, values};
    }
    if (!whole_.owner && is_usable && source_.is_plain_file()) {
      if (const auto mapped = map_file(source_.path(), start_ + header_.bytes()))
        whole_ = {grid(static_cast<const char*>(mapped.get()) + start_, header_.rows()), mapped};
    }
    if (!whole_.owner) {
      // No row of a column-major file is whole before its end.
      const std::size_t height = header_.is_column_major ? header_.rows() : rows;
      const auto values = std::make_shared<Growing<T>>(read<T>(height * columns));
      if (!header_.is_column_major) return {grid(values->data(), height), values};
      whole_ = {grid(values->data(), height), values};
    }
    return whole_.part(std::exchange(row_, row_ + rows), rows, 0, columns);
  }

  Source& source_;
  ArrayHeader header_;
  std::size_t start_;
  ArrayRows whole_;
  std::size_t row_ = 0;
};

}  // namespace xlogistic::detail
