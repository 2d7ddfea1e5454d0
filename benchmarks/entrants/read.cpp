// Times reading a table into a matrix.

#include <xlogistic/io/read_data.hpp>

#include "arguments.hpp"
#include "memory.hpp"
#include "reply.hpp"
#include "timing.hpp"

int main(int count, char** words) {
  const bench::Arguments arguments(count, words);
  const auto read = [&] { return xlogistic::read_data(arguments.folder); };
  bench::Reply reply;
  reply.add("seconds", bench::best_of_several(arguments.seconds, read));
  reply.add("peak_bytes", bench::resident_bytes("VmHWM:"));
  const xlogistic::Dataset data = read();
  double sum = 0;
  for (std::size_t i = 0; i < data.X.rows(); ++i) {
    for (std::size_t j = 0; j < data.X.columns(); ++j) sum += data.X(i, j);
  }
  reply.add("sum", sum)
      .add("matrix_bytes", static_cast<double>(data.X.rows() * data.X.columns() * sizeof(double)))
      .print();
}
