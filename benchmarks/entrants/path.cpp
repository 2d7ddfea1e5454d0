// Times a lasso path with default settings, cross-validated if the problem has folds.

#include <cstddef>
#include <optional>
#include <vector>

#include "arguments.hpp"
#include "problem.hpp"
#include "reply.hpp"
#include "timing.hpp"

int main(int count, char** words) {
  namespace xl = xlogistic;
  const bench::Arguments arguments(count, words);
  const bench::Problem problem(arguments.folder);
  const auto y = problem.array<int>("labels");
  const auto folds = problem.list<std::size_t>("folds");
  const xl::PathOptions options{
      .l1_ratio = 1, .strengths = problem.list<double>("l1"), .standardize = problem.scalar<bool>("standardize")};
  bench::Reply reply;
  problem.with_matrix([&](const auto& x) {
    // Under cross-validation the path on all rows is only for the evaluator, so it is not timed.
    std::optional<decltype(xl::fit_path<double>(x, y, options))> path;
    const double path_seconds = bench::best_of_several(folds.empty() ? arguments.seconds : 0,
                                                       [&] { path = xl::fit_path<double>(x, y, options); });
    std::vector<xl::LogisticRegression<double>> models(path->size());
    for (std::size_t i = 0; i < models.size(); ++i) models[i] = path->model(i);

    std::vector<double> held_out;
    const auto cross_validate = [&] {
      const auto result = xl::cross_validate<double>(x, y, options, {.fold_of_row = folds});
      held_out.assign(result.scores.begin(), result.scores.end());
      models[result.best] = result.model;
    };
    reply.add("seconds", folds.empty() ? path_seconds : bench::best_of_several(arguments.seconds, cross_validate));
    reply.add("held_out", held_out);
    bench::write_coefficients(arguments.answer_file, models);
  });
  reply.print();
}
