// Reader of IDX, the format of MNIST and its relatives. Link zlib to use this header.
//
// A file holds two zero bytes, a type code, the number of dimensions, a 32-bit size for each, and then the values in
// row-major order. Every number is big-endian.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "xlogistic/core/error.hpp"
#include "xlogistic/core/xtensor.hpp"
#include "xlogistic/io/read_file.hpp"

namespace xlogistic {
namespace detail {

struct IdxType {
  char code = 0;
  std::string_view name;
};

template <class Element>
inline constexpr IdxType idx_type{};
template <>
inline constexpr IdxType idx_type<std::uint8_t>{0x08, "uint8_t"};
template <>
inline constexpr IdxType idx_type<std::int8_t>{0x09, "int8_t"};
template <>
inline constexpr IdxType idx_type<std::int16_t>{0x0B, "int16_t"};
template <>
inline constexpr IdxType idx_type<std::int32_t>{0x0C, "int32_t"};
template <>
inline constexpr IdxType idx_type<float>{0x0D, "float"};
template <>
inline constexpr IdxType idx_type<double>{0x0E, "double"};

/// Empty for a code that IDX does not have.
inline std::string_view idx_type_name(char code) {
  for (const IdxType& type : {idx_type<std::uint8_t>, idx_type<std::int8_t>, idx_type<std::int16_t>,
                              idx_type<std::int32_t>, idx_type<float>, idx_type<double>}) {
    if (type.code == code) return type.name;
  }
  return {};
}

template <class Value>
  requires std::is_arithmetic_v<Value>
Value load_big_endian(const char* source) {
  std::array<char, sizeof(Value)> bytes{};
  std::copy_n(source, bytes.size(), bytes.begin());
  if constexpr (std::endian::native == std::endian::little) std::reverse(bytes.begin(), bytes.end());
  return std::bit_cast<Value>(bytes);
}

struct IdxContents {
  std::vector<std::size_t> shape;
  std::string_view values;
};

/// Splits a file into shape and values. It checks the header against the file's length, so that a wrong header never
/// decides how much memory is taken.
inline IdxContents parse_idx(std::string_view bytes, IdxType wanted, std::size_t value_size, const std::string& name) {
  constexpr std::size_t word = 4;
  if (bytes.size() < word) fail(name, ": the file has ", bytes.size(), " bytes, too few for an IDX header");
  const std::string_view type = idx_type_name(bytes[2]);
  const std::size_t dimensions = static_cast<unsigned char>(bytes[3]);
  if (bytes[0] != 0 || bytes[1] != 0 || type.empty() || dimensions == 0) {
    fail(name, ": not an IDX file, which starts with two zero bytes, a type code and a number of dimensions");
  }
  if (type != wanted.name) fail(name, ": the file holds ", type, " values, but ", wanted.name, " was asked for");
  const std::size_t header_size = word * (1 + dimensions);
  if (bytes.size() < header_size) fail(name, ": the file is truncated inside its header");

  IdxContents contents{{}, bytes.substr(header_size)};
  std::string shape_text;
  std::size_t promised = value_size;
  for (std::size_t offset = word; offset < header_size; offset += word) {
    const std::size_t size = load_big_endian<std::uint32_t>(bytes.data() + offset);
    contents.shape.push_back(size);
    shape_text.append(shape_text.empty() ? "" : " x ").append(std::to_string(size));
    if (size != 0 && promised > std::numeric_limits<std::size_t>::max() / size) {
      fail(name, ": the header's shape is impossibly large: ", shape_text);
    }
    promised *= size;
  }
  if (contents.values.size() != promised) {
    fail(name, ": the header promises ", shape_text, " values (", promised, " bytes), but ", contents.values.size(),
         " bytes follow it", contents.values.size() < promised ? "; the file may be truncated" : "");
  }
  return contents;
}

}  // namespace detail

/// The six types that an IDX file can hold.
template <class Element>
concept IdxElement = (detail::idx_type<Element>.code != 0);

/// Reads an IDX file, gzipped or not, in its own shape: MNIST's images are 60000 x 28 x 28, and
/// `images.reshape({60000, 784})` makes them a matrix without a copy. `Element` must be the file's type.
/// Throws Error, naming the file, if it is unreadable, damaged, of another type, or not as long as its header says.
template <IdxElement Element = std::uint8_t>
xt::xarray<Element, xt::layout_type::row_major> read_idx(const std::filesystem::path& path) {
  const std::string bytes = detail::read_file(path);
  const auto [shape, values] = detail::parse_idx(bytes, detail::idx_type<Element>, sizeof(Element), path.string());
  auto array = xt::xarray<Element, xt::layout_type::row_major>::from_shape(shape);
  Element* const target = array.data();
  for (std::size_t i = 0; i < values.size() / sizeof(Element); ++i) {
    target[i] = detail::load_big_endian<Element>(values.data() + i * sizeof(Element));
  }
  return array;
}

}  // namespace xlogistic
