// Times a fit on a mapped npy file, mapping included, against the same fit in memory.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>
#include <xlogistic/io/read_array.hpp>
#include <xlogistic/xlogistic.hpp>

#include "arguments.hpp"
#include "memory.hpp"
#include "reply.hpp"
#include "timing.hpp"

namespace {

namespace xl = xlogistic;

/// The labels are the last column.
template <xl::Expression Table>
xl::LogisticRegression<double> fitted(const Table& table) {
  const auto last = static_cast<std::ptrdiff_t>(table.shape(1)) - 1;
  xl::LogisticRegression<double> model({.l2 = 1 / static_cast<double>(table.shape(0))});
  model.fit(xt::view(table, xt::all(), xt::range(0, last)), xt::view(table, xt::all(), last));
  return model;
}

}  // namespace

int main(int count, char** words) {
  const bench::Arguments arguments(count, words);
  const auto fit_mapped = [&] { return fitted(xl::map_array(arguments.folder).dense()); };
  bench::Reply reply;
  double own_bytes = 0;
  std::jthread watcher([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(1)))
      own_bytes = std::max(own_bytes, bench::resident_bytes("RssAnon:"));
  });
  const auto from_file = fit_mapped();
  watcher = {};
  reply.add("own_bytes", own_bytes).add("seconds", bench::best_of_several(arguments.seconds, fit_mapped));

  const xl::DataMatrix mapped = xl::map_array(arguments.folder);
  xl::Vector copy(mapped.rows() * mapped.columns());
  std::copy_n(mapped.dense().data(), copy.size(), copy.data());
  const auto table =
      xt::adapt(copy.data(), copy.size(), xt::no_ownership(), std::array{mapped.rows(), mapped.columns()});
  reply.add("in_memory_seconds", bench::best_of_several(arguments.seconds, [&] { return fitted(table); }));
  reply.add("difference", xt::amax(xt::abs(fitted(table).coefficients() - from_file.coefficients()))()).print();
}
