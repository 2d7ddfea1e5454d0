#pragma once

#include <algorithm>
#include <chrono>
#include <concepts>
#include <functional>
#include <limits>

namespace bench {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// The shortest of several runs: five if they fit in `seconds`, more if they are quick, and always one.
/// Processes that run in step must make the same number of runs, so `agree` may replace each time by a common one.
template <std::invocable Run>
double best_of_several(double seconds, const Run& run, const std::function<void(double&)>& agree = {}) {
  double best = std::numeric_limits<double>::max();
  double spent = 0;
  for (int runs = 0; runs == 0 || spent < seconds / 6 || (runs < 5 && spent < seconds); ++runs) {
    const Stopwatch stopwatch;
    run();
    double elapsed = stopwatch.seconds();
    if (agree) agree(elapsed);
    best = std::min(best, elapsed);
    spent += elapsed;
  }
  return best;
}

}  // namespace bench
