// gzip, pipes and standard input.

#include <cstdio>
#include <thread>
#include <xlogistic/io/input/source.hpp>

#include "io/reading.hpp"

#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>
#endif

namespace source_tests {

using namespace test;

TEST_CASE("all that follows a gzip member is another member, or is refused") {
  const std::string rows = repeated("1,0\n2,1\n", 50);
  const std::string first = gzipped("x,y\n" + rows);
  const std::string second = gzipped(rows);
  CHECK(read_text(first + gzipped("") + second).rows_used == 200);
  CHECK(read_text(first + second + std::string(70'000, '\0')).rows_used == 200);
  for (const std::string& tail : {rows, std::string("\n"), second.substr(1), std::string(70'000, '\0') + second})
    CHECK_REFUSED("other data follows the end of the gzip stream", read_text(first + tail));
  for (std::size_t size = 1; size < second.size(); ++size)
    CHECK_REFUSED("gzip stream", read_text(first + second.substr(0, size)));
  std::string damaged = second;
  damaged[damaged.size() - 6] ^= 1;
  CHECK_REFUSED("damaged", read_text(first + damaged));
  // Members of an odd length come to straddle the blocks in which the file is read.
  CHECK(read_text(first + repeated(gzipped("1,0\n") + gzipped("12,1\n"), 70'000)).rows_used == 140'100);
}

#ifndef _WIN32

/// Standard input is a pipe with these bytes, for as long as the object lasts.
class PipedInput {
 public:
  explicit PipedInput(std::string bytes) : original_(dup(0)) {
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    dup2(ends[0], 0);
    close(ends[0]);
    std::clearerr(stdin);
    writer_ = std::thread([bytes = std::move(bytes), file = fdopen(ends[1], "wb")] {
      std::fwrite(bytes.data(), 1, bytes.size(), file);
      std::fclose(file);
    });
  }
  PipedInput(const PipedInput&) = delete;
  PipedInput& operator=(const PipedInput&) = delete;
  ~PipedInput() {
    while (std::getchar() != EOF) {
    }
    writer_.join();
    dup2(original_, 0);
    close(original_);
    std::clearerr(stdin);
  }

 private:
  int original_;
  std::thread writer_;
};

TEST_CASE("standard input stays open after it is read") {
  const PipedInput input(gzipped("x,y\n1,0\n2,1\n"));
  CHECK(xl::read_data("-").rows_used == 2);
  CHECK(fcntl(0, F_GETFD) != -1);
}

TEST_CASE("the limit on gzip's expansion holds on a pipe") {
  const PipedInput input(repeated(gzipped(std::string(1U << 22U, '0')), 70));
  xl::detail::Source source("-");
  std::string block(1U << 20U, '\0');
  const auto read_all = [&] {
    while (source.read(block.data(), block.size()) > 0) {
    }
  };
  CHECK_REFUSED("unpacks to over 500 times its size", read_all());
}

#endif

}  // namespace source_tests
