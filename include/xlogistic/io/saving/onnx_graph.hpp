#pragma once

// Builds an ONNX graph in the wire format of protocol buffers. The numbers of the fields are those of onnx.proto.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xlogistic/core/error.hpp"

namespace xlogistic::detail {

class ProtoMessage {
 public:
  ProtoMessage& integer(unsigned field, std::int64_t value) {
    varint(field << 3U);
    varint(static_cast<std::uint64_t>(value));
    return *this;
  }

  ProtoMessage& text(unsigned field, std::string_view value) {
    varint(field << 3U | 2U);
    varint(value.size());
    bytes_ += value;
    return *this;
  }

  ProtoMessage& message(unsigned field, const ProtoMessage& value) { return text(field, value.bytes_); }

  /// Packed, and little-endian on any machine.
  ProtoMessage& doubles(unsigned field, std::span<const double> values) {
    std::string packed(values.size() * sizeof(double), '\0');
    for (std::size_t p = 0; p < packed.size(); ++p)
      packed[p] = static_cast<char>(std::bit_cast<std::uint64_t>(values[p / 8]) >> (p % 8 * 8));
    return text(field, packed);
  }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  void varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) bytes_ += static_cast<char>(value | 0x80U);
    bytes_ += static_cast<char>(value);
  }

  std::string bytes_;
};

enum class OnnxType { int64 = 7, text = 8, flag = 9, real = 11 };

/// The attributes of a node.
namespace onnx_attribute {

inline ProtoMessage named(std::string_view name, int type) { return ProtoMessage().text(1, name).integer(20, type); }

inline ProtoMessage integer(std::string_view name, std::int64_t value) { return named(name, 2).integer(3, value); }

inline ProtoMessage integers(std::string_view name, std::span<const std::int64_t> values) {
  ProtoMessage attribute = named(name, 7);
  for (const std::int64_t value : values) attribute.integer(8, value);
  return attribute;
}

inline ProtoMessage texts(std::string_view name, std::span<const std::string> values) {
  ProtoMessage attribute = named(name, 8);
  for (const std::string& value : values) attribute.text(9, value);
  return attribute;
}

}  // namespace onnx_attribute

/// Values are known by name. Inputs and outputs have a row for each of any number of rows.
class OnnxGraph {
 public:
  using Name = std::string;
  using Shape = std::vector<std::size_t>;

  /// `wanted`, with underscores added until nothing else has that name.
  Name reserve(Name wanted) {
    while (wanted.empty() || !names_.insert(wanted).second) wanted += '_';
    return wanted;
  }

  void input(const Name& name, OnnxType type, std::optional<std::size_t> width = {}) {
    graph_.message(11, value_info(name, type, width));
  }

  void output(const Name& name, const Name& value, OnnxType type, std::optional<std::size_t> width = {}) {
    graph_.message(1, ProtoMessage().text(1, value).text(2, name).text(4, "Identity"));
    graph_.message(12, value_info(name, type, width));
  }

  Name reals(std::span<const double> values, const Shape& shape) {
    return constant(ProtoMessage().doubles(10, values), OnnxType::real, shape);
  }

  Name integers(const std::vector<std::int64_t>& values) {
    ProtoMessage tensor;
    for (const std::int64_t value : values) tensor.integer(7, value);
    return constant(std::move(tensor), OnnxType::int64, {values.size()});
  }

  Name texts(std::span<const std::string> values) {
    ProtoMessage tensor;
    for (const std::string& value : values) tensor.text(6, value);
    return constant(std::move(tensor), OnnxType::text, {values.size()});
  }

  /// Adds a node, and returns its result.
  Name apply(std::string_view operation, const std::vector<Name>& operands,
             const std::vector<ProtoMessage>& attributes = {}, std::string_view domain = {}) {
    Name result = fresh_name();
    ProtoMessage node;
    for (const Name& operand : operands) node.text(1, operand);
    node.text(2, result).text(4, operation).text(7, domain);
    for (const ProtoMessage& attribute : attributes) node.message(5, attribute);
    graph_.message(1, node);
    if (!domain.empty()) uses_ml_domain_ = true;
    return result;
  }

  /// The whole file: IR version 7 and operator set 13, which date from 2020.
  ProtoMessage model() {
    ProtoMessage model;
    model.integer(1, 7).text(2, "xlogistic").message(7, graph_.text(2, "logistic_regression"));
    model.message(8, ProtoMessage().text(1, "").integer(2, 13));
    if (uses_ml_domain_) model.message(8, ProtoMessage().text(1, ml_domain).integer(2, 2));
    if (model.bytes().size() >> 31U != 0)
      fail("an ONNX file holds less than 2 GiB, but the model needs ", model.bytes().size(), " bytes");
    return model;
  }

  static constexpr std::string_view ml_domain = "ai.onnx.ml";

 private:
  Name fresh_name() { return reserve("value_" + std::to_string(names_.size())); }

  Name constant(ProtoMessage tensor, OnnxType type, const Shape& shape) {
    Name name = fresh_name();
    for (const std::size_t extent : shape) tensor.integer(1, static_cast<std::int64_t>(extent));
    graph_.message(5, tensor.integer(2, static_cast<int>(type)).text(8, name));
    return name;
  }

  static ProtoMessage value_info(const Name& name, OnnxType type, std::optional<std::size_t> width) {
    ProtoMessage shape;
    shape.message(1, ProtoMessage().text(2, "rows"));
    if (width) shape.message(1, ProtoMessage().integer(1, static_cast<std::int64_t>(*width)));
    const ProtoMessage tensor = ProtoMessage().integer(1, static_cast<int>(type)).message(2, shape);
    return ProtoMessage().text(1, name).message(2, ProtoMessage().message(1, tensor));
  }

  ProtoMessage graph_;
  std::set<Name> names_;
  bool uses_ml_domain_ = false;
};

}  // namespace xlogistic::detail
