// Picks what to show when there is too much.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace examples {

/// The places of the `count` largest sizes, largest first. NaN is the smallest, and ties go to the earlier.
inline std::vector<std::size_t> places_of_largest(std::span<const double> sizes, std::size_t count) {
  std::vector<std::size_t> places(sizes.size());
  std::iota(places.begin(), places.end(), std::size_t{0});
  const auto rank = [&](std::size_t i) { return std::pair(std::isnan(sizes[i]) ? HUGE_VAL : -sizes[i], i); };
  const auto end = places.begin() + static_cast<std::ptrdiff_t>(std::min(count, places.size()));
  std::ranges::partial_sort(places, end, {}, rank);
  return {places.begin(), end};
}

}  // namespace examples
