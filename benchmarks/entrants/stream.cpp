// Times one pass of partial_fit with its defaults, in batches of 1,000 rows and as one batch.

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "arguments.hpp"
#include "problem.hpp"
#include "reply.hpp"
#include "timing.hpp"

namespace {

namespace xl = xlogistic;

template <xl::Expression X, class Use>
void with_rows(const X& x, std::size_t first, std::size_t last, const Use& use) {
  use(xt::view(x, xt::range(first, last), xt::all()));
}

template <class Use>
void with_rows(const xl::CsrView<double, int>& x, std::size_t first, std::size_t last, const Use& use) {
  std::vector<int> offsets;
  for (std::size_t i = first; i <= last; ++i) offsets.push_back(x.offsets()[i] - x.offsets()[first]);
  const std::size_t count = x.start(last) - x.start(first);
  use(xl::CsrView<double, int>(last - first, x.columns(), x.values().subspan(x.start(first), count),
                               x.indices().subspan(x.start(first), count), offsets));
}

}  // namespace

int main(int count, char** words) {
  const bench::Arguments arguments(count, words);
  const bench::Problem problem(arguments.folder);
  const std::vector<int> y = problem.list<int>("labels");
  std::vector<int> classes;
  for (int label = *std::ranges::max_element(y); label >= 0; --label) classes.push_back(label);
  xl::LogisticRegression<double> model;
  bench::Reply reply;
  problem.with_matrix([&](const auto& x) {
    const auto pass = [&](std::size_t size) {
      model = {};
      for (std::size_t first = 0; first < y.size(); first += size) {
        const std::size_t last = std::min(y.size(), first + size);
        const auto labels = std::span(y).subspan(first, last - first);
        with_rows(x, first, last, [&](const auto& batch) { model.partial_fit(batch, labels, classes); });
      }
    };
    reply.add("whole_seconds", bench::best_of_several(arguments.seconds, [&] { pass(y.size()); }));
    reply.add("seconds", bench::best_of_several(arguments.seconds, [&] { pass(1000); }));
  });
  bench::write_coefficients(arguments.answer_file, std::vector{model});
  reply.print();
}
