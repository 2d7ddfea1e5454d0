// Times one fit with default settings.

#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "arguments.hpp"
#include "memory.hpp"
#include "problem.hpp"
#include "reply.hpp"
#include "timing.hpp"

namespace {

namespace xl = xlogistic;

/// What race/conditions.py asks for. None of these changes the objective.
std::string_view condition() {
  const char* const name = std::getenv("BENCH_CONDITION");
  return name == nullptr ? "" : name;
}

xl::FitOptions options_for(std::size_t rows) {
  xl::FitOptions options;
  if (condition() == "weights") options.weights = std::vector<double>(rows, 2);
  if (condition() == "avx2") options.execution.simd = xl::Simd::avx2;
  return options;
}

template <class Use>
void with_storage(const bench::Problem& problem, const Use& use) {
  if (condition() == "float") return use(xt::xtensor<float, 2>(problem.array<double>("matrix")));
  if (condition() == "column-major")
    return use(xt::xtensor<double, 2, xt::layout_type::column_major>(problem.array<double>("matrix")));
  if (condition() != "view") return problem.with_matrix(use);
  // Every second row of a table with more columns.
  const auto x = problem.array<double>("matrix");
  xt::xtensor<double, 2> larger = xt::zeros<double>({2 * x.shape(0), x.shape(1) + 3});
  auto view = xt::view(larger, xt::range(0, 2 * x.shape(0), 2), xt::range(1, x.shape(1) + 1));
  view = x;
  use(view);
}

}  // namespace

int main(int count, char** words) {
  const bench::Arguments arguments(count, words);
  const bench::Problem problem(arguments.folder);
  const auto y = problem.array<int>("labels");
  xl::LogisticRegression<double> model(problem.model_options());
  bench::Reply reply;
  xl::FitReport report;
  xl::FitOptions options = options_for(y.size());
  with_storage(problem, [&](const auto& x) {
    bench::forget_peak_memory();
    const double before = bench::resident_bytes("VmRSS:");
    reply.add("seconds", bench::best_of_several(arguments.seconds, [&] { report = model.fit(x, y, options); }));
    reply.add("extra_bytes", bench::resident_bytes("VmHWM:") - before);
    bench::write_coefficients(arguments.answer_file, std::vector{model});

    // The curve has a run of its own, so that the timed ones have no callback.
    std::vector<double> times;
    std::vector<double> objectives;
    const bench::Stopwatch stopwatch;
    options.progress = [&](const xl::Progress& progress) {
      times.push_back(stopwatch.seconds());
      objectives.push_back(progress.objective);
      return true;
    };
    model.fit(x, y, options);
    reply.add("curve_seconds", times).add("curve_objectives", objectives);
  });
  reply.add("remark", report.solver + ", " + std::string(to_string(report.status)) + ", " +
                          std::to_string(report.iterations) + " iterations, " + std::to_string(report.passes) +
                          " passes");
  reply.print();
}
