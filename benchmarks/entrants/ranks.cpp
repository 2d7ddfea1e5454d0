// Times one fit with default settings on the ranks of an MPI job, each with an equal share of the rows.

#include <cstddef>
#include <vector>
#include <xlogistic/mpi.hpp>

#include "arguments.hpp"
#include "problem.hpp"
#include "reply.hpp"
#include "timing.hpp"

namespace {

namespace xl = xlogistic;

bench::Reply time_fit(const bench::Arguments& arguments, const xl::MpiTeam& team) {
  const bench::Problem problem(arguments.folder);
  const auto all_x = problem.array<double>("matrix");
  const auto all_y = problem.array<int>("labels");
  const std::size_t first = all_y.size() * team.rank() / team.size();
  const std::size_t last = all_y.size() * (team.rank() + 1) / team.size();
  const auto x = xt::view(all_x, xt::range(first, last), xt::all());
  const xt::xtensor<int, 1> y = xt::view(all_y, xt::range(first, last));
  xl::LogisticRegression<double> model(problem.model_options());
  const xl::FitReport report = model.fit(x, y, {.team = &team});
  if (team.rank() == 0) bench::write_coefficients(arguments.answer_file, std::vector{model});

  bench::Reply reply;
  reply.add("messages", static_cast<double>(team.messages())).add("bytes", static_cast<double>(team.bytes()));
  reply.add("passes", static_cast<double>(report.passes));
  const auto slowest = [&](double& seconds) { team.maximum({&seconds, 1}); };
  const auto fit = [&] { model.fit(x, y, {.team = &team}); };
  reply.add("seconds", bench::best_of_several(arguments.seconds, fit, slowest));
  return reply;
}

}  // namespace

int main(int count, char** words) {
  MPI_Init(&count, &words);
  const xl::MpiTeam team(MPI_COMM_WORLD);
  const bench::Reply reply = time_fit({count, words}, team);
  MPI_Finalize();
  if (team.rank() == 0) reply.print();
}
