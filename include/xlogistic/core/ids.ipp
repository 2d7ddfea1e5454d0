#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>

#include "xlogistic/core/ids.hpp"
#include "xlogistic/core/weights.hpp"

namespace xlogistic {
namespace detail {

inline std::string id_text(const std::string& id) { return id; }

/// A whole number has one text, whatever its type.
template <Number T>
std::string id_text(T id) {
  if constexpr (std::floating_point<T>) {
    if (std::abs(id) < 0x1p63 && id == std::floor(id)) return id_text(static_cast<std::int64_t>(id));
  }
  char digits[32];
  return {digits, std::to_chars(digits, digits + sizeof digits, id).ptr};
}

/// Finds each id's place among the distinct ones in ascending order, and the texts of those.
template <std::totally_ordered Id>
void number_ids(const std::vector<Id>& ids, std::vector<std::size_t>& places, std::vector<std::string>& texts) {
  std::vector<Id> distinct = ids;
  std::sort(distinct.begin(), distinct.end());
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  places.reserve(ids.size());
  for (const Id& id : ids)
    places.push_back(static_cast<std::size_t>(std::ranges::lower_bound(distinct, id) - distinct.begin()));
  texts.reserve(distinct.size());
  for (const Id& id : distinct) texts.push_back(id_text(id));
}

}  // namespace detail

XLOGISTIC_ENGINE void Ids::read(const std::vector<double>& ids) { detail::number_ids(ids, places_, distinct_); }
XLOGISTIC_ENGINE void Ids::read(const std::vector<std::int64_t>& ids) { detail::number_ids(ids, places_, distinct_); }
XLOGISTIC_ENGINE void Ids::read(const std::vector<std::uint64_t>& ids) { detail::number_ids(ids, places_, distinct_); }
XLOGISTIC_ENGINE void Ids::read(const std::vector<std::string>& ids) { detail::number_ids(ids, places_, distinct_); }

XLOGISTIC_ENGINE std::vector<std::vector<std::size_t>> Ids::rows_of_each(const char* name, std::size_t rows) const {
  detail::require_one_for_each_row(name, size(), rows);
  if (not_finite_) detail::fail(name, " has ", not_finite_->second, " at row ", not_finite_->first);
  std::vector<std::vector<std::size_t>> members(distinct_.size());
  for (std::size_t i = 0; i < rows; ++i) members[places_[i]].push_back(i);
  return members;
}

}  // namespace xlogistic
