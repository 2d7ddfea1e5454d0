// Times one fit with default settings.

#include <fstream>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "problem.hpp"
#include "reply.hpp"
#include "timing.hpp"

namespace {

namespace xl = xlogistic;

/// A size from Linux's account of this process: "VmRSS:" now, or "VmHWM:" at its peak.
double resident_bytes(const std::string& key) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != key) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

void forget_peak_memory() { std::ofstream("/proc/self/clear_refs") << 5; }

}  // namespace

int main(int count, char** words) {
  const bench::Arguments arguments(count, words);
  const bench::Problem problem(arguments.folder);
  const auto y = problem.array<int>("labels");
  xl::LogisticRegression<double> model(problem.model_options());
  bench::Reply reply;
  xl::FitReport report;
  problem.with_matrix([&](const auto& x) {
    forget_peak_memory();
    const double before = resident_bytes("VmRSS:");
    reply.add("seconds", bench::best_of_several(arguments.seconds, [&] { report = model.fit(x, y); }));
    reply.add("extra_bytes", resident_bytes("VmHWM:") - before);
    bench::write_coefficients(arguments.answer_file, std::vector{model});

    // The curve has a run of its own, so that the timed ones have no callback.
    std::vector<double> times;
    std::vector<double> objectives;
    const bench::Stopwatch stopwatch;
    xl::FitOptions options;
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
