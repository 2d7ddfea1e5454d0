#pragma once

// A Summary as text.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "xlogistic/core/printable.hpp"
#include "xlogistic/stats/summary.hpp"

namespace xlogistic {

/// Given this, a table puts the name of its class before each term.
using ClassNames = std::function<std::string(std::int64_t)>;
using TextRow = std::vector<std::string>;

constexpr std::string_view to_string(Estimate kind) {
  constexpr std::string_view names[] = {"finite", "+inf", "-inf", "undetermined", "aliased", "constant"};
  return names[static_cast<std::size_t>(kind)];
}

/// The first column is flush left and the others flush right.
std::string text_table(const std::vector<TextRow>& rows);

/// Estimates, with their errors, p-values and intervals of this `level` where any term has them.
std::string coefficient_table(std::span<const Term> terms, double level, const ClassNames& class_name = {},
                              const char* heading = "estimate");

/// e to the power of each coefficient, with its p-value and interval.
std::string odds_ratio_table(std::span<const Term> terms, double level, const ClassNames& class_name = {});

std::string odds_ratio_table(const Summary& summary);

/// The lines under the table: the kind of errors, the likelihood and the test against the null model.
std::string fit_statistics(const Summary& summary);

std::string to_string(const Summary& summary);

inline std::ostream& operator<<(std::ostream& out, const Summary& summary) { return out << to_string(summary); }

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/stats/print.ipp"
#endif
