#pragma once

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "xlogistic/core/xtensor.hpp"

namespace xlogistic {

namespace detail {

/// What std::ranges::sized_range asks, without the time that <ranges> takes to compile.
template <class T>
concept List = requires(const T& list) {
  std::ranges::begin(list);
  std::ranges::end(list);
  std::ranges::size(list);
};

template <List T>
using ElementOf = std::iter_value_t<decltype(std::ranges::begin(std::declval<const T&>()))>;

}  // namespace detail

/// An xtensor expression, or a standard container or span, of numbers.
template <class T>
concept Numbers = Expression<T> || (detail::List<T> && Number<detail::ElementOf<T>>);

namespace detail {

/// Calls visit(index, value) for each number, in row-major order.
template <Numbers T, class Visit>
  requires std::invocable<Visit, std::size_t, double>
void for_each_number(const T& numbers, Visit visit) {
  std::size_t index = 0;
  if constexpr (Expression<T>) {
    const auto end = numbers.template end<xt::layout_type::row_major>();
    for (auto it = numbers.template begin<xt::layout_type::row_major>(); it != end; ++it) {
      visit(index++, static_cast<std::remove_cv_t<typename T::value_type>>(*it));
    }
  } else {
    for (const ElementOf<T> value : numbers) visit(index++, value);
  }
}

}  // namespace detail

/// A list of numbers in an option. It copies from a braced list, a container or an xtensor expression (row by row).
class Values {
 public:
  Values() = default;
  Values(std::initializer_list<double> values) : values_(values) {}

  template <Numbers T>
    requires(!std::same_as<T, Values>)
  Values(const T& numbers) : values_(static_cast<std::size_t>(std::size(numbers))) {
    detail::for_each_number(numbers, [this](std::size_t i, auto value) { values_[i] = static_cast<double>(value); });
    if constexpr (Expression<T>) {
      if (numbers.dimension() == 2) width_ = static_cast<std::size_t>(*std::next(numbers.shape().begin()));
    }
  }

  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] bool empty() const { return values_.empty(); }
  double operator[](std::size_t i) const { return values_[i]; }
  [[nodiscard]] auto begin() const { return values_.begin(); }
  [[nodiscard]] auto end() const { return values_.end(); }

  /// Throws if these came from a table of another shape, such as the transpose. A table of one row or column is a list.
  XLOGISTIC_OUT_OF_LINE void require_width(const char* name, std::size_t width, const char* layout) const {
    const bool is_list = width == 1 || width == size();
    if (width_ == 0 || width_ == width || (is_list && (width_ == 1 || width_ == size()))) return;
    detail::fail(name, " must be ", layout, ", with ", width, " columns, but the table is ", size() / width_, " × ",
                 width_);
  }

 private:
  std::vector<double> values_;
  /// 0 unless they came from a table.
  std::size_t width_ = 0;
};

}  // namespace xlogistic
