#pragma once

// The headers of the two binary formats.
//
// IDX, the format of MNIST, has two zero bytes, a type code, the number of dimensions and a 32-bit size for each; every
// number is big-endian. NumPy's npy has a magic string, a version, a length, and a Python dict of that length.

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "xlogistic/io/array/numpy_type.hpp"
#include "xlogistic/io/cells/text.hpp"
#include "xlogistic/io/input/foreign_formats.hpp"
#include "xlogistic/io/input/source.hpp"

namespace xlogistic::detail {

template <Number T>
T load_number(const char* source, std::endian order) {
  std::array<char, sizeof(T)> bytes{};
  std::copy_n(source, bytes.size(), bytes.begin());
  if (order != std::endian::native) std::ranges::reverse(bytes);
  return std::bit_cast<T>(bytes);
}

struct ArrayHeader {
  /// As NumPy spells it: "f8", "i4", "u1".
  std::string type;
  std::endian order = std::endian::big;
  bool is_column_major = false;
  std::vector<std::size_t> shape;

  template <Number T>
  [[nodiscard]] bool holds() const {
    return type == numpy_type<T>();
  }

  [[nodiscard]] std::size_t value_bytes() const { return static_cast<std::size_t>(type[1] - '0'); }
  [[nodiscard]] std::size_t rows() const { return shape[0]; }
  /// All the later dimensions: an image is one row.
  [[nodiscard]] std::size_t columns() const {
    std::size_t count = 1;
    for (std::size_t d = 1; d < shape.size(); ++d) count *= shape[d];
    return count;
  }
  [[nodiscard]] std::size_t bytes() const { return rows() * columns() * value_bytes(); }

  [[nodiscard]] std::string shape_text() const {
    std::string text;
    for (const std::size_t size : shape) text += (text.empty() ? "" : " x ") + std::to_string(size);
    return text;
  }

  /// `found` is the number of bytes after the header.
  void require_length(std::size_t found, const std::string& file) const {
    if (found == bytes()) return;
    fail(
        file, ": the header promises ", shape_text(), " values (", bytes(), " bytes), but ",
        found < bytes() ? join("only ", found, " bytes follow it; the file may be truncated") : "more bytes follow it");
  }
};

inline std::string_view idx_type(char code) {
  constexpr std::string_view types[] = {"u1", "i1", "", "i2", "i4", "f4", "f8"};
  return code >= 0x08 && code <= 0x0E ? types[code - 0x08] : "";
}

inline bool is_idx(Source& source) {
  const std::string_view start = source.peek(4);
  return start.size() == 4 && start[0] == 0 && start[1] == 0 && !idx_type(start[2]).empty() && start[3] != 0;
}

inline bool is_npy(Source& source) { return source.peek(6) == "\x93NUMPY"; }

inline std::string take_header_bytes(Source& source, std::size_t count) {
  std::string bytes(count, '\0');
  if (source.read(bytes.data(), count) < count) fail(source.name(), ": the file is truncated inside its header");
  return bytes;
}

inline ArrayHeader read_idx_header(Source& source) {
  const std::string start = take_header_bytes(source, 4);
  ArrayHeader header{std::string(idx_type(start[2])), std::endian::big, false, {}};
  for (unsigned d = 0; d < static_cast<unsigned char>(start[3]); ++d)
    header.shape.push_back(load_number<std::uint32_t>(take_header_bytes(source, 4).data(), std::endian::big));
  return header;
}

inline ArrayHeader read_npy_header(Source& source) {
  const std::string& file = source.name();
  const int version = static_cast<unsigned char>(take_header_bytes(source, 8)[6]);
  if (version < 1 || version > 3) fail(file, ": npy version ", version, " is not known");
  const std::string length = take_header_bytes(source, version == 1 ? 2 : 4) + std::string(2, '\0');
  const auto size = load_number<std::uint32_t>(length.data(), std::endian::little);
  if (size > 1U << 16U) fail(file, ": the npy header is too long for an array of numbers");
  std::string dict = take_header_bytes(source, size);
  std::erase(dict, ' ');
  std::ranges::replace(dict, '"', '\'');
  const auto value_of = [&](const std::string& key) {
    const std::size_t at = dict.find('\'' + key + "':");
    if (at == std::string::npos) fail(file, ": the npy header has no ", key);
    return std::string_view(dict).substr(at + key.size() + 3);
  };

  const std::string_view type = value_of("descr").substr(0, 5);
  ArrayHeader header{type.size() == 5 && type[4] == '\'' ? std::string(type.substr(2, 2)) : "",
                     type.starts_with("'>") ? std::endian::big : std::endian::little,
                     value_of("fortran_order").starts_with("True"),
                     {}};
  if (header.type == "b1") header.type = "u1";
  if (!with_numpy_type(header.type, [](auto) {}))
    fail(file, ": the values are of the type ", shown(type), "; save them as float32, float64, integers or bool");
  std::string_view shape = value_of("shape");
  while (shape.size() > 1 && (shape[0] == '(' || shape[0] == ',') && is_digit(shape[1])) {
    // A size that overflows is left at this value.
    header.shape.push_back(SIZE_MAX);
    shape = {std::from_chars(&shape[1], shape.data() + shape.size(), header.shape.back()).ptr,
             shape.data() + shape.size()};
  }
  if (header.shape.empty() || (!shape.starts_with(")") && !shape.starts_with(",)")))
    fail(file, ": the npy header's shape is not that of a list or a table");
  return header;
}

/// Leaves the source at the first value. The shape is safe to multiply out, but may still be a lie.
inline ArrayHeader read_array_header(Source& source) {
  if (!is_npy(source) && !is_idx(source)) {
    refuse_foreign_binary(source);
    fail(source.name(), ": this is neither an npy nor an IDX file");
  }
  ArrayHeader header = is_npy(source) ? read_npy_header(source) : read_idx_header(source);
  std::size_t bytes = sizeof(double);
  for (const std::size_t size : header.shape) {
    if (size > (std::size_t{1} << 62U) / bytes)
      fail(source.name(), ": the header's shape is impossibly large: ", header.shape_text());
    bytes *= std::max<std::size_t>(size, 1);
  }
  if (source.is_plain_file())
    header.require_length(std::filesystem::file_size(source.path()) - source.position(), source.name());
  return header;
}

}  // namespace xlogistic::detail
