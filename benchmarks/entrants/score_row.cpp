// Times the scoring of one row of 32 features against a plain loop, and counts the scorer's allocations.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <new>
#include <random>
#include <span>
#include <vector>

#include <xlogistic/scorer.hpp>

#include "reply.hpp"
#include "timing.hpp"

namespace {

using Row = std::span<const double>;

std::size_t allocations = 0;

// Both are calls that the compiler cannot see through, as for a model loaded at run time.
[[gnu::noinline]] double by_plain_loop(Row weights, double intercept, Row row) {
  double score = intercept;
  for (std::size_t j = 0; j < row.size(); ++j) score += weights[j] * row[j];
  return 1 / (1 + std::exp(-score));
}

[[gnu::noinline]] double by_scorer(const xlogistic::Scorer<double>& scorer, Row row) { return scorer.probability(row); }

/// Seconds for each row of `table`.
template <class Score>
double time_rows(Row table, std::vector<double>& probabilities, const Score& score) {
  const std::size_t features = table.size() / probabilities.size();
  const auto score_all = [&] {
    for (std::size_t i = 0; i < probabilities.size(); ++i)
      probabilities[i] = score(table.subspan(i * features, features));
  };
  return bench::best_of_several(2, score_all) / static_cast<double>(probabilities.size());
}

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

int main() {
  const volatile std::size_t features = 32;
  constexpr std::size_t rows = 1000;  // few enough to stay in cache
  std::mt19937_64 random(1);
  const auto draw = [&](std::size_t count) {
    std::vector<double> values(count);
    std::ranges::generate(values, [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); });
    return values;
  };
  const auto weights = draw(features);
  const auto intercepts = draw(1);
  const auto table = draw(rows * features);
  const xlogistic::Scorer<double> scorer(weights, intercepts);

  std::vector<double> expected(rows);
  std::vector<double> scored(rows);
  const double plain = time_rows(table, expected, [&](Row row) { return by_plain_loop(weights, intercepts[0], row); });
  allocations = 0;
  const double ours = time_rows(table, scored, [&](Row row) { return by_scorer(scorer, row); });
  const auto counted = static_cast<double>(allocations);

  double difference = 0;
  for (std::size_t i = 0; i < rows; ++i) difference = std::max(difference, std::abs(scored[i] - expected[i]));
  bench::Reply reply;
  reply.add("seconds", ours).add("plain_seconds", plain).add("allocations", counted).add("difference", difference);
  reply.print();
}
