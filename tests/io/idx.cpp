#include "xlogistic/io/idx.hpp"

#include <cstdint>
#include <fstream>
#include <initializer_list>
#include <iterator>
#include <string>

#include <doctest/doctest.h>
#include <zlib.h>

#include "io/temporary_file.hpp"

namespace idx_tests {

using doctest::Contains;
using xlogistic::Error;

std::string bytes(std::initializer_list<unsigned char> values) { return {values.begin(), values.end()}; }

std::string two_by_three() { return bytes({0, 0, 0x08, 2, 0, 0, 0, 2, 0, 0, 0, 3, 1, 2, 3, 4, 5, 255}); }

std::string gzipped(const std::string& plain) {
  const TemporaryFile file("");
  gzFile stream = gzopen(file.path().string().c_str(), "wb");
  gzwrite(stream, plain.data(), static_cast<unsigned>(plain.size()));
  gzclose(stream);
  std::ifstream packed(file.path(), std::ios::binary);
  return {std::istreambuf_iterator<char>(packed), {}};
}

template <xlogistic::IdxElement Element = std::uint8_t>
auto read(const std::string& contents) {
  return xlogistic::read_idx<Element>(TemporaryFile(contents).path());
}

TEST_CASE("IDX: shape and values are read, gzipped or not") {
  const xt::xarray<std::uint8_t> expected{{1, 2, 3}, {4, 5, 255}};
  CHECK((read(two_by_three()) == expected));
  CHECK((read(gzipped(two_by_three())) == expected));
}

TEST_CASE("IDX: a file longer than one read is whole") {
  const std::string contents = bytes({0, 0, 0x08, 1, 0, 3, 0, 1}) + std::string(0x30000, 'a') + 'z';
  for (const std::string& form : {contents, gzipped(contents)}) {
    const auto values = read(form);
    REQUIRE(values.size() == 0x30001);
    CHECK(values(0x30000) == 'z');
  }
}

TEST_CASE("IDX: every type is big-endian") {
  CHECK(read<std::int8_t>(bytes({0, 0, 0x09, 1, 0, 0, 0, 1, 0xFE}))(0) == -2);
  CHECK(read<std::int16_t>(bytes({0, 0, 0x0B, 1, 0, 0, 0, 2, 0, 0, 0xFE, 0xFF}))(1) == -257);
  CHECK(read<std::int32_t>(bytes({0, 0, 0x0C, 1, 0, 0, 0, 1, 1, 2, 3, 4}))(0) == 0x01020304);
  CHECK(read<float>(bytes({0, 0, 0x0D, 1, 0, 0, 0, 1, 0x3F, 0xC0, 0, 0}))(0) == 1.5F);
  CHECK(read<double>(bytes({0, 0, 0x0E, 1, 0, 0, 0, 1, 0xC0, 0x04, 0, 0, 0, 0, 0, 0}))(0) == -2.5);
}

TEST_CASE("IDX: a file of no rows keeps its shape") {
  const auto values = read(bytes({0, 0, 0x08, 2, 0, 0, 0, 0, 0, 0, 0, 7}));
  CHECK(values.shape(0) == 0);
  CHECK(values.shape(1) == 7);
}

TEST_CASE("IDX: a file cut at any byte is refused") {
  for (const std::string& whole : {two_by_three(), gzipped(two_by_three())}) {
    for (std::size_t length = 0; length < whole.size(); ++length) {
      CAPTURE(length);
      CHECK_THROWS_AS(read(whole.substr(0, length)), Error);
    }
  }
  CHECK_THROWS_WITH(read(two_by_three().substr(0, 9)), Contains("truncated inside its header"));
  CHECK_THROWS_WITH(read(two_by_three().substr(0, 17)), Contains("2 x 3 values (6 bytes), but 5 bytes follow"));
  CHECK_THROWS_WITH(read(gzipped(two_by_three()).substr(0, 20)), Contains("gzip stream is truncated"));
}

TEST_CASE("IDX: a header that does not fit the file is refused before memory is taken") {
  CHECK_THROWS_WITH(read(two_by_three() + 'x'), Contains("but 7 bytes follow"));
  CHECK_THROWS_WITH(read(bytes({0, 0, 0x08, 1, 255, 255, 255, 255, 1})), Contains("promises 4294967295 values"));
  // 65536 to the fourth power wraps round to zero, which is the length of what follows.
  CHECK_THROWS_WITH(read(bytes({0, 0, 0x08, 4, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0})),
                    Contains("impossibly large"));
}

TEST_CASE("IDX: other faults are named") {
  CHECK_THROWS_WITH(read("<html>Not found</html>"), Contains("not an IDX file"));
  CHECK_THROWS_WITH(read(bytes({0, 0, 0x07, 1, 0, 0, 0, 0})), Contains("not an IDX file"));
  CHECK_THROWS_WITH(read(bytes({0, 0, 0x08, 0, 1})), Contains("not an IDX file"));
  CHECK_THROWS_WITH(read<float>(two_by_three()), Contains("holds uint8_t values, but float was asked for"));
  CHECK_THROWS_WITH(xlogistic::read_idx("no-such-file"), Contains("no-such-file: cannot open"));
  CHECK_THROWS_WITH(xlogistic::read_idx("."), Contains("directory"));

  std::string damaged = gzipped(two_by_three());
  damaged[damaged.size() - 8] ^= 1;  // the checksum's first byte
  CHECK_THROWS_WITH(read(damaged), Contains("gzip stream is damaged"));
}

}  // namespace idx_tests
