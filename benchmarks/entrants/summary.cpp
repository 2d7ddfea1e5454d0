// Times an unpenalised fit with its standard errors.

#include <cstddef>

#include "arguments.hpp"
#include "problem.hpp"
#include "reply.hpp"
#include "timing.hpp"

int main(int count, char** words) {
  const bench::Arguments arguments(count, words);
  const bench::Problem problem(arguments.folder);
  const auto x = problem.array<double>("matrix");
  const auto y = problem.array<int>("labels");
  xlogistic::Summary summary;
  bench::Reply reply;
  reply.add("seconds", bench::best_of_several(arguments.seconds, [&] { summary = xlogistic::summarize(x, y); }));
  auto answer = xt::xtensor<double, 2>::from_shape({2, summary.terms.size()});
  for (std::size_t t = 0; t < summary.terms.size(); ++t) {
    answer(0, t) = summary.terms[t].estimate.value_or(0);
    answer(1, t) = summary.terms[t].std_error.value_or(0);
  }
  xt::dump_npy(arguments.answer_file, answer);
  reply.print();
}
