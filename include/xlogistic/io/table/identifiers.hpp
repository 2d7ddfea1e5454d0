#pragma once

// Columns that only tell the rows apart. In a file that is sorted by its labels, such a column predicts them.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "xlogistic/io/table/cells.hpp"

namespace xlogistic::detail {

/// The words of a name in lower case: "customer" and "id" for "CustomerID" or "customer_id".
inline std::vector<std::string> words_of(std::string_view name) {
  const auto is_small = [](char c) { return (c >= 'a' && c <= 'z') || (c & 0x80) != 0; };
  std::vector<std::string> words;
  for (std::size_t end = 0; end < name.size();) {
    const std::size_t begin = end;
    while (end < name.size() && name[end] >= 'A' && name[end] <= 'Z') ++end;
    while (end < name.size() && is_small(name[end])) ++end;
    if (end > begin) words.push_back(lower_case(name.substr(begin, end - begin)));
    end = std::max(end, begin + 1);
  }
  return words;
}

inline bool is_named_as_id(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  if (words.empty()) return false;
  const auto is_among = [](std::string_view word, std::initializer_list<std::string_view> list) {
    return std::ranges::find(list, word) != list.end();
  };
  const std::string_view last = words.back();
  // "userid" is an id, but "paid" and "acid" are not.
  const bool is_joined =
      last.ends_with("id") &&
      is_among(last.substr(0, last.size() - 2),
               {"",           "u",      "p",      "account",     "case",      "client",      "cust",   "customer",
                "employee",   "member", "order",  "participant", "passenger", "patient",     "person", "record",
                "respondent", "row",    "sample", "student",     "subject",   "transaction", "user"});
  return is_joined || words.front() == "id" || is_among(last, {"identifier", "key"}) ||
         (words.size() == 1 ? is_among(last, {"index", "idx", "row", "no", "nr"})
                            : is_among(last, {"no", "nr", "number"}));
}

/// A quantity that goes up by one from row to row in a series or a life table.
inline bool is_named_as_series(std::string_view name) {
  constexpr std::string_view quantities[] = {"age",    "day",     "dose",        "hour", "minute", "month",
                                             "period", "quarter", "temperature", "time", "week",   "year"};
  return std::ranges::any_of(words_of(name), [&](std::string_view word) {
    if (word.ends_with('s')) word.remove_suffix(1);
    return std::ranges::find(quantities, word) != std::end(quantities);
  });
}

/// What the rows of one or more ranks say about whether a column of numbers identifies them.
struct IdEvidence {
  /// With fewer rows, a column such as a dose may well go up by one from row to row.
  static constexpr std::size_t fewest_counted_rows = 20;

  /// Each row has a whole number, above that of the row before.
  bool ascends = true;
  /// The cells of a column that is named as an id, if all are whole numbers.
  std::vector<double> ids;

  auto members() { return std::tie(ascends, ids); }

  IdEvidence() = default;
  IdEvidence(const Cells& cells, std::size_t slot, std::string_view name) {
    const bool is_named = is_named_as_id(name);
    for (std::size_t i = 0; i < cells.rows && (ascends || is_named); ++i) {
      const double cell = cells(i, slot);
      if (Cell::is_text(cell) || cell != std::floor(cell)) {
        ascends = false;
        ids.clear();
        return;
      }
      ascends = ascends && (i == 0 || cell > cells(i - 1, slot));
      if (is_named) ids.push_back(cell);
    }
  }

  void add(const IdEvidence& other) {
    ascends = ascends && other.ascends;
    ids.insert(ids.end(), other.ids.begin(), other.ids.end());
  }

  /// `span` is the highest number less the lowest.
  [[nodiscard]] bool counts(std::size_t rows, double span) const {
    return ascends && rows >= fewest_counted_rows && span < static_cast<double>(rows);
  }

  [[nodiscard]] bool has_new_id_in_each(std::size_t rows) {
    if (ids.size() != rows) return false;
    if (!std::ranges::is_sorted(ids)) std::ranges::sort(ids);
    // Different ids of over 15 digits may have been rounded to one double.
    return std::ranges::adjacent_find(ids, [](double a, double b) { return a == b && std::abs(a) < 0x1p53; }) ==
           ids.end();
  }
};

}  // namespace xlogistic::detail
