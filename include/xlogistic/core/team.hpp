#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <exception>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "xlogistic/core/attributes.hpp"
#include "xlogistic/core/error.hpp"
#include "xlogistic/core/execution.hpp"

namespace xlogistic {

/// Processes, called ranks, that each hold some rows of one fit. <xlogistic/mpi.hpp> has the one over MPI.
///
/// All ranks call each sum, maximum and gather together, in the same order, from the thread that called the library.
class Team {
 public:
  Team() = default;
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  virtual ~Team() = default;

  [[nodiscard]] virtual std::size_t rank() const = 0;
  [[nodiscard]] virtual std::size_t size() const = 0;

  /// Replaces each value by its sum over the ranks. Every rank gets the same bits.
  virtual void sum(std::span<double> values) const = 0;
  /// The same where only one rank needs the sums. The others' values are left unspecified.
  virtual void sum_for(std::size_t /*rank*/, std::span<double> values) const { sum(values); }
  /// Replaces each value, none of which is NaN, by its largest over the ranks. Every rank gets the same bits.
  virtual void maximum(std::span<double> values) const = 0;
  /// Every rank's bytes, in rank order.
  [[nodiscard]] virtual std::vector<std::string> gather(std::string_view bytes) const = 0;
};

namespace detail {

XLOGISTIC_COLD inline void run_together(const Team& team, Callback<> step) {
  std::optional<std::string> message;
  try {
    step();
  } catch (const std::exception& error) {
    message = error.what();
  } catch (...) {
    message = "an exception that is no std::exception";
  }
  double failures = message ? 1 : 0;
  team.sum({&failures, 1});
  if (failures == 0) return;
  // The mark tells an empty message from none.
  const std::vector<std::string> all = team.gather(message ? "!" + *message : "");
  const auto first = std::ranges::find_if(all, [](const std::string& text) { return !text.empty(); });
  if (std::ranges::count(all, *first) == std::ssize(all)) fail(first->substr(1));
  fail("rank ", first - all.begin(), ": ", first->substr(1));
}

}  // namespace detail

/// Runs a step that does not use the team, and returns its result. If it throws on any rank, every rank throws the same
/// Error: the lowest failing rank's message, after "rank N: " unless all ranks failed alike. `team` may be null.
template <std::invocable Step>
std::invoke_result_t<Step&> together(const Team* team, Step&& step) {
  using Result = std::invoke_result_t<Step&>;
  if (team == nullptr) return step();
  if constexpr (std::is_void_v<Result>) {
    detail::run_together(*team, [&] { step(); });
  } else {
    std::optional<Result> result;
    detail::run_together(*team, [&] { result.emplace(step()); });
    return std::move(*result);
  }
}

}  // namespace xlogistic
