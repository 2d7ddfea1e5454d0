#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "xlogistic/core/engine.hpp"
#include "xlogistic/core/values.hpp"

namespace xlogistic {

/// A standard container, span or view of strings.
template <class T>
concept Texts = detail::List<T> && std::convertible_to<detail::ElementOf<T>, std::string_view>;

/// An id for each row, in an option. It copies numbers or texts from a braced list, a container or an xtensor
/// expression. Ids are compared exactly: 64-bit integers keep every digit, and the texts 1.1 and 1.10 differ.
///
/// As a list, it gives each row's place among the distinct ids in ascending order.
class Ids {
 public:
  Ids() = default;
  Ids(std::initializer_list<double> ids) { read_numbers<double>(ids); }
  Ids(std::initializer_list<std::string_view> ids) { read(std::vector<std::string>(ids.begin(), ids.end())); }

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
      read_numbers<detail::ElementOf<T>>(ids);
    }
  }

  template <Texts T>
    requires(!Numbers<T>)
  Ids(const T& ids) {
    std::vector<std::string> texts;
    texts.reserve(std::ranges::size(ids));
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
  [[nodiscard]] std::vector<std::vector<std::size_t>> rows_of_each(const char* name, std::size_t rows) const;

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

  void read(const std::vector<double>& ids);
  void read(const std::vector<std::int64_t>& ids);
  void read(const std::vector<std::uint64_t>& ids);
  void read(const std::vector<std::string>& ids);

  std::vector<std::size_t> places_;
  std::vector<std::string> distinct_;
  /// The first such row and its id. It is reported when the option's name is known.
  std::optional<std::pair<std::size_t, double>> not_finite_;
};

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/core/ids.ipp"
#endif
