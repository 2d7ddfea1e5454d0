#pragma once

#include <concepts>
#include <cstddef>

#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "xlogistic/core/team.hpp"

namespace xlogistic::detail {

/// Numbers, strings, vectors, and structs that list their members in `members()`.
template <class T>
concept Packable = std::is_trivially_copyable_v<T> || requires(T& value) { value.resize(0); } ||
                   requires(T& value) { value.members(); };

/// Calls move(address, size) on each run of bytes of a value, lengths first, so one walk both writes and reads it.
template <Packable T>
void walk(T& value, Callback<void*, std::size_t> move) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    move(&value, sizeof value);
  } else if constexpr (requires { value.members(); }) {
    std::apply([&](auto&... members) { (walk(members, move), ...); }, value.members());
  } else {
    std::size_t size = value.size();
    walk(size, move);
    value.resize(size);
    for (auto& element : value) walk(element, move);
  }
}

/// Every rank's value, in rank order. Without a team, just this one.
template <Packable T>
std::vector<T> gathered(const Team* team, T mine) {
  std::vector<T> all;
  if (team == nullptr) {
    all.push_back(std::move(mine));
    return all;
  }
  std::string bytes;
  walk(mine, [&](void* data, std::size_t size) { bytes.append(static_cast<const char*>(data), size); });
  for (std::string_view theirs : team->gather(bytes)) {
    walk(all.emplace_back(),
         [&](void* data, std::size_t size) { theirs.remove_prefix(theirs.copy(static_cast<char*>(data), size)); });
  }
  return all;
}

}  // namespace xlogistic::detail
