// How good a neighbour a fit is: its time alone and beside a second program, and its peak memory at 1 and 64 threads.
// Each figure comes from new processes, which make their own data. Linux only.
//
// Usage: bench_threads [time | memory] [JOB]      Fails if some number of threads more than doubles the memory.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string_view>
#include <tuple>
#include <vector>

#include "timing.hpp"
#include "xlogistic/core/random.hpp"
#include "xlogistic/xlogistic.hpp"

namespace {

namespace xl = xlogistic;

enum class Work { ridge, lasso, path, cross_validation, summary };

struct Job {
  const char* name;
  Work work;
  std::size_t rows;
  std::size_t columns;
  /// 0 for dense rows.
  std::size_t values_in_row = 0;
  std::size_t classes = 2;
};

constexpr Job jobs[] = {
    {"short-steps", Work::ridge, 8000, 60},
    {"dense-ridge", Work::ridge, 20'000, 400},
    {"dense-classes", Work::ridge, 10'000, 100, 0, 20},
    {"dense-path", Work::path, 600, 5000},
    {"dense-summary", Work::summary, 10'000, 400},
    {"dense-folds", Work::cross_validation, 20'000, 40},
    {"sparse-lasso", Work::lasso, 20'000, 1'000'000, 100},
    {"sparse-ridge", Work::ridge, 20'000, 1'000'000, 100},
    {"sparse-classes", Work::ridge, 10'000, 50'000, 50, 10},
    {"sparse-folds", Work::cross_validation, 5000, 100'000, 50},
};

using Run = std::function<void()>;

template <xl::Features X>
void run_job(const Job& job, const X& x, const std::vector<int>& y, std::size_t threads) {
  const xl::FitOptions options{.execution = {.threads = threads}};
  const xl::PathOptions path{.count = 10, .smallest_ratio = 0.1};
  if (job.work == Work::path) {
    std::ignore = xl::fit_path(x, y, path, options);
  } else if (job.work == Work::cross_validation) {
    std::ignore = xl::cross_validate(x, y, path, {.folds = 10}, options);
  } else if (job.work == Work::summary) {
    std::ignore = xl::summarize(x, y, {.covariance = xl::Covariance::hc0}, options);
  } else {
    xl::LogisticRegression<double> model(job.work == Work::lasso ? xl::ModelOptions{.l1 = 3e-4}
                                                                 : xl::ModelOptions{.l2 = 1e-3});
    model.fit(x, y, options);
  }
}

/// Makes the job's data, and passes `use` a way to run the job. Sparse columns are long-tailed, like words.
void with_data(const Job& job, std::size_t threads, const std::function<void(const Run&)>& use) {
  xl::detail::Random random(1);
  const bool is_sparse = job.values_in_row > 0;
  const std::size_t width = is_sparse ? job.values_in_row : job.columns;
  auto values = xt::xtensor<double, 2>::from_shape({job.rows, width});
  std::vector<int> indices(is_sparse ? values.size() : 0);
  std::vector<int> offsets{0};
  std::vector<int> y;
  for (std::size_t i = 0; i < job.rows; ++i) {
    y.push_back(static_cast<int>(random.below(job.classes)));
    std::size_t column = 0;
    for (std::size_t p = 0; p < width; ++p, ++column) {
      if (is_sparse) {
        const double place = (static_cast<double>(p) + random.uniform()) / static_cast<double>(width);
        column = std::max(column, static_cast<std::size_t>(std::pow(static_cast<double>(job.columns - 1), place)));
        indices[i * width + p] = static_cast<int>(column);
      }
      const bool tells_class = column < 200 && column % job.classes == static_cast<std::size_t>(y[i]);
      values(i, p) = random.uniform() - (tells_class ? 0.45 : 0.5);
    }
    offsets.push_back(static_cast<int>((i + 1) * width));
  }
  if (!is_sparse) return use([&] { run_job(job, values, y, threads); });
  const xl::CsrView<double, int> x(job.rows, job.columns, {values.data(), values.size()}, indices, offsets);
  use([&] { run_job(job, x, y, threads); });
}

/// The mean of measure(run) over `programs` processes that run at the same time.
double in_processes(int programs, const Job& job, std::size_t threads, double (*measure)(const Run&)) {
  int ends[2];
  if (pipe(ends) != 0) std::abort();
  for (int program = 0; program < programs; ++program) {
    if (fork() != 0) continue;
    with_data(job, threads, [&](const Run& run) {
      const double figure = measure(run);
      _exit(write(ends[1], &figure, sizeof figure) == sizeof figure ? 0 : 1);
    });
  }
  close(ends[1]);
  double total = 0;
  for (int program = 0; program < programs; ++program) {
    double figure = 0;
    if (read(ends[0], &figure, sizeof figure) != sizeof figure) std::abort();
    total += figure;
    wait(nullptr);
  }
  close(ends[0]);
  return total / programs;
}

/// The mean, since the best run would be the one that a neighbour happened not to disturb.
double mean_milliseconds(const Run& run) {
  constexpr double seconds_to_repeat = 0.7;
  const bench::Stopwatch stopwatch;
  double runs = 0;
  for (; stopwatch.seconds() < seconds_to_repeat; ++runs) run();
  return 1000 * stopwatch.seconds() / runs;
}

double peak_megabytes(const Run& run) {
  run();
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

void print_times(const Job& job) {
  const double one = in_processes(1, job, 1, mean_milliseconds);
  const double all = in_processes(1, job, 0, mean_milliseconds);
  const double pair_one = in_processes(2, job, 1, mean_milliseconds);
  const double pair_all = in_processes(2, job, 0, mean_milliseconds);
  std::printf("%-15s alone: %.2f ms on one thread, %.2f times faster on all; ", job.name, one, one / all);
  std::printf("two programs: %.2f ms on one thread each, %.2f times that on all\n", pair_one, pair_all / pair_one);
}

/// Returns the largest ratio to the memory on one thread.
double print_memory(const Job& job) {
  const double one = in_processes(1, job, 1, peak_megabytes);
  std::printf("%-15s peak memory: %.0f MB on one thread; times that on", job.name, one);
  double largest = 0;
  for (const std::size_t threads : {2U, 16U, 64U}) {
    const double ratio = in_processes(1, job, threads, peak_megabytes) / one;
    std::printf("  %zu: %.2f", threads, ratio);
    largest = std::max(largest, ratio);
  }
  std::printf("\n");
  return largest;
}

}  // namespace

int main(int count, char** words) {
  const std::string_view only = count > 1 ? words[1] : "";
  double largest = 0;
  for (const Job& job : jobs) {
    if (count > 2 && std::string_view(words[2]) != job.name) continue;
    if (only != "memory") print_times(job);
    if (only != "time") largest = std::max(largest, print_memory(job));
    std::fflush(stdout);
  }
  return largest <= 2 ? 0 : 1;
}
