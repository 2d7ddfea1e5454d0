#pragma once

#include <cstddef>
#include <cstdint>

namespace xlogistic::detail {

/// The ways of choosing steps. A fit begins with one of the first four, and the driver may hand it over to a later one.
enum class Method : std::uint8_t { automatic, proximal_newton, lbfgs, newton, conjugate_gradients };

/// What a policy asks of the driver.
struct Plan {
  Method method = Method::automatic;
  /// The relative distance from the optimal objective at which the fit may stop.
  double tolerance = 1e-6;
  /// The most iterations of all methods together.
  std::size_t iterations = 30'000;
  /// How many steps L-BFGS remembers. 0 leaves that to the shape of the data.
  std::size_t memory = 0;
  /// The fit only supplies starting values, so an estimate of its gap is enough.
  bool is_rough = false;
  /// The driver will run again for many strengths of the penalty.
  bool follows_path = false;
  /// Unless 0, the allowed gap itself, in place of what `tolerance` gives.
  double gap = 0;
  /// The last exact step may move no margin by more than this. A move of δ leaves an error of about δ².
  double largest_move = 0.1;
};

}  // namespace xlogistic::detail
