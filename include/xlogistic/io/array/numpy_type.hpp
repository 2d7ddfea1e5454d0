#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <tuple>

#include "xlogistic/core/number.hpp"

namespace xlogistic::detail {

/// "f8", "i4", "u1"
template <Number T>
std::string numpy_type() {
  return {std::floating_point<T> ? 'f' : std::signed_integral<T> ? 'i' : 'u', static_cast<char>('0' + sizeof(T))};
}

/// Calls visit(T{}) with the type of that name. False if it is none that is read.
template <std::invocable<double> Visit>
bool with_numpy_type(const std::string& type, const Visit& visit) {
  const auto visit_if = [&]<Number T>(T value) {
    const bool is_it = type == numpy_type<T>();
    if (is_it) visit(value);
    return is_it;
  };
  return std::apply([&](auto... values) { return (visit_if(values) || ...); },
                    std::tuple<double, float, std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, std::uint32_t,
                               std::int32_t, std::uint64_t, std::int64_t>{});
}

}  // namespace xlogistic::detail
