// Times a lasso path with default settings, cross-validated if the problem has folds.

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "arguments.hpp"
#include "problem.hpp"
#include "reply.hpp"
#include "timing.hpp"

namespace {

namespace xl = xlogistic;

void describe(const xl::Path<double>& path, const std::string& answer_file, bench::Reply& reply) {
  std::vector<xl::LogisticRegression<double>> models(path.size());
  std::size_t iterations = 0;
  for (std::size_t i = 0; i < path.size(); ++i) {
    models[i] = path.model(i);
    iterations += path.report(i).iterations;
  }
  bench::write_coefficients(answer_file, models);
  const std::string status = path.converged() ? "converged" : "not all converged";
  reply.add("remark", status + ", " + std::to_string(iterations) + " iterations along the path");
}

}  // namespace

int main(int count, char** words) {
  const bench::Arguments arguments(count, words);
  const bench::Problem problem(arguments.folder);
  const auto y = problem.array<int>("labels");
  const auto folds = problem.list<std::size_t>("folds");
  const xl::PathOptions options{
      .l1_ratio = 1, .strengths = problem.list<double>("l1"), .standardize = problem.scalar<bool>("standardize")};
  bench::Reply reply;
  problem.with_matrix([&](const auto& x) {
    std::optional<xl::Path<double>> path;
    std::vector<double> held_out;
    const auto fit = [&] { path = xl::fit_path<double>(x, y, options); };
    const auto cross_validate = [&] {
      auto result = xl::cross_validate<double>(x, y, options, {.fold_of_row = folds});
      path = std::move(result.path);
      held_out = std::move(result.scores);
    };
    reply.add("seconds", bench::best_of_several(arguments.seconds, [&] { folds.empty() ? fit() : cross_validate(); }));
    reply.add("held_out", held_out);

    if (path) describe(*path, arguments.answer_file, reply);
  });
  reply.print();
}
