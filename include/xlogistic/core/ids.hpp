#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "xlogistic/core/weights.hpp"

namespace xlogistic {

/// A standard container, span or view of strings.
template <class T>
concept Texts =
    std::ranges::sized_range<const T> && std::convertible_to<std::ranges::range_reference_t<const T>, std::string_view>;

/// An id for each row, in an option. It copies numbers or texts from a braced list, a container or an xtensor
/// expression. Ids are compared exactly: 64-bit integers keep every digit, and the texts 1.1 and 1.10 differ.
///
/// As a list, it gives each row's place among the distinct ids in ascending order.
class Ids {
 public:
  Ids() = default;
  Ids(std::initializer_list<double> ids) { read_numbers<double>(ids); }
  Ids(std::initializer_list<std::string_view> ids) { read<std::string_view>(ids); }

  template <std::integral T>
  Ids(std::initializer_list<T> ids) {
    read_numbers<T>(ids);
  }

  template <Numbers T>
    requires(!std::same_as<T, Ids>)
  Ids(const T& ids) {
    if constexpr (Expression<T>) {
      read_numbers<std::remove_cv_t<typename T::value_type>>(ids);
    } else {
      read_numbers<std::ranges::range_value_t<const T>>(ids);
    }
  }

  template <Texts T>
    requires(!Numbers<T>)
  Ids(const T& ids) {
    std::vector<std::string> texts;
    for (const auto& id : ids) texts.emplace_back(std::string_view(id));
    read(texts);
  }

  [[nodiscard]] std::size_t size() const { return places_.size(); }
  [[nodiscard]] bool empty() const { return places_.empty(); }
  std::size_t operator[](std::size_t row) const { return places_[row]; }
  [[nodiscard]] auto begin() const { return places_.begin(); }
  [[nodiscard]] auto end() const { return places_.end(); }

  /// A row's id as text, by which the ranks of a team compare theirs.
  [[nodiscard]] const std::string& text(std::size_t row) const { return distinct_[places_[row]]; }

  /// The rows of each distinct id, by ascending id. `name` is the option's, for messages.
  [[nodiscard]] std::vector<std::vector<std::size_t>> rows_of_each(const char* name, std::size_t rows) const {
    detail::require_one_for_each_row(name, size(), rows);
    if (not_finite_) detail::fail(name, " has ", not_finite_->second, " at row ", not_finite_->first);
    std::vector<std::vector<std::size_t>> members(distinct_.size());
    for (std::size_t i = 0; i < rows; ++i) members[places_[i]].push_back(i);
    return members;
  }

 private:
  template <Number Element, Numbers T>
  void read_numbers(const T& ids) {
    using Integer = std::conditional_t<std::is_signed_v<Element>, std::int64_t, std::uint64_t>;
    using Exact = std::conditional_t<std::floating_point<Element>, double, Integer>;
    std::vector<Exact> numbers(static_cast<std::size_t>(std::size(ids)));
    detail::for_each_number(ids, [&](std::size_t row, auto id) {
      if (detail::is_finite(static_cast<double>(id))) {
        numbers[row] = static_cast<Exact>(id);
      } else if (!not_finite_) {
        not_finite_ = {row, static_cast<double>(id)};
      }
    });
    read(numbers);
  }

  template <std::totally_ordered Id>
  void read(const std::vector<Id>& ids) {
    std::vector<Id> distinct = ids;
    std::sort(distinct.begin(), distinct.end());
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    places_.reserve(ids.size());
    for (const Id& id : ids)
      places_.push_back(static_cast<std::size_t>(std::ranges::lower_bound(distinct, id) - distinct.begin()));
    distinct_.reserve(distinct.size());
    for (const Id& id : distinct) distinct_.push_back(text_of(id));
  }

  static std::string text_of(std::string_view id) { return std::string(id); }

  /// A whole number has one text, whatever its type.
  template <Number T>
  static std::string text_of(T id) {
    if constexpr (std::floating_point<T>) {
      if (std::abs(id) < 0x1p63 && id == std::floor(id)) return text_of(static_cast<std::int64_t>(id));
    }
    char digits[32];
    return {digits, std::to_chars(digits, digits + sizeof digits, id).ptr};
  }

  std::vector<std::size_t> places_;
  std::vector<std::string> distinct_;
  /// The first such row and its id. It is reported when the option's name is known.
  std::optional<std::pair<std::size_t, double>> not_finite_;
};

}  // namespace xlogistic
