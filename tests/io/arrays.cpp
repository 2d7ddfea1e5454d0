// IDX and npy files.

#include <initializer_list>
#include <xlogistic/io/read_array.hpp>

#include "io/reading.hpp"

namespace array_tests {

using namespace test;

std::string bytes(std::initializer_list<unsigned char> values) { return {values.begin(), values.end()}; }

std::string two_by_three() { return bytes({0, 0, 0x08, 2, 0, 0, 0, 2, 0, 0, 0, 3, 1, 2, 3, 4, 5, 255}); }

/// As numpy.lib.format describes version 1.0.
template <xl::Number T>
std::string npy(const std::string& type, const std::string& shape, const std::vector<T>& values,
                const std::string& fortran = "False") {
  std::string dict = "{'descr': '" + type + "', 'fortran_order': " + fortran + ", 'shape': " + shape + ", }";
  dict.resize(117, ' ');
  return "\x93NUMPY" + bytes({1, 0, 118, 0}) + dict + '\n' +
         std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

template <xl::Number Element = std::uint8_t>
auto read(const std::string& contents) {
  return xl::read_array<Element>(TemporaryFile(contents).path());
}

TEST_CASE("IDX: shape and values are read, gzipped or not") {
  for (const std::string& form : {two_by_three(), gzipped(two_by_three())}) {
    const auto values = read(form);
    CHECK(values.shape(1) == 3);
    CHECK(distance(values, {1, 2, 3, 4, 5, 255}) == 0);
  }
  const std::string longer = bytes({0, 0, 0x08, 1, 0, 3, 0, 1}) + std::string(0x30000, 'a') + 'z';
  CHECK(read(gzipped(longer))(0x30000) == 'z');
  CHECK(read(bytes({0, 0, 0x08, 2, 0, 0, 0, 0, 0, 0, 0, 7})).shape(1) == 7);
}

TEST_CASE("IDX: every type is big-endian") {
  CHECK(read<double>(bytes({0, 0, 0x09, 1, 0, 0, 0, 1, 0xFE}))(0) == -2);
  CHECK(read<double>(bytes({0, 0, 0x0B, 1, 0, 0, 0, 2, 0, 0, 0xFE, 0xFF}))(1) == -257);
  CHECK(read<double>(bytes({0, 0, 0x0C, 1, 0, 0, 0, 1, 1, 2, 3, 4}))(0) == 0x01020304);
  CHECK(read<double>(bytes({0, 0, 0x0D, 1, 0, 0, 0, 1, 0x3F, 0xC0, 0, 0}))(0) == 1.5);
  CHECK(read<double>(bytes({0, 0, 0x0E, 1, 0, 0, 0, 1, 0xC0, 0x04, 0, 0, 0, 0, 0, 0}))(0) == -2.5);
}

TEST_CASE("npy: each type and order gives the same rows, mapped or read") {
  for (const std::string& file :
       {npy<double>("<f8", "(2, 3)", {1, 2, 0, 4, 5, 1}), npy<float>("<f4", "(2, 3)", {1, 4, 2, 5, 0, 1}, "True"),
        npy<std::int64_t>("<i8", "(2, 3)", {1, 2, 0, 4, 5, 1}), npy<std::uint8_t>("|u1", "(2, 3)", {1, 2, 0, 4, 5, 1}),
        npy<std::uint16_t>(">u2", "(2, 3)", {0x100, 0x400, 0x200, 0x500, 0, 0x100}, "True")}) {
    for (const std::string& form : {file, gzipped(file)}) {
      CHECK(distance(read<double>(form), {1, 2, 0, 4, 5, 1}) == 0);
      CHECK(values_of(xl::map_array(TemporaryFile(form).path())) == Doubles{1, 2, 0, 4, 5, 1});
      const xl::Dataset data = read_text(form);
      CHECK(values_of(data.X) == Doubles{1, 2, 4, 5});
      CHECK(data.y == Wholes{0, 1});
      CHECK(values_of(read_text(form, {.label = "1"}).X) == Doubles{2, 0, 5, 1});
    }
  }
}

TEST_CASE("npy: three dimensions in Fortran order give what they give in C order") {
  // numpy.arange(12).reshape(2, 2, 3).ravel(order="F")
  const std::string file = npy<double>("<f8", "(2, 2, 3)", {0, 6, 3, 9, 1, 7, 4, 10, 2, 8, 5, 11}, "True");
  const Doubles counted{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  const TemporaryFile labels(npy<std::uint8_t>("|u1", "(2,)", {0, 1}));
  for (const std::string& form : {file, gzipped(file)}) {
    const auto array = read<double>(form);
    CHECK(array.shape(2) == 3);
    CHECK(Doubles(array.begin(), array.end()) == counted);
    CHECK(values_of(read_text(form, {.labels = labels.path()}).X) == counted);
  }
}

TEST_CASE("npy: a fit on a mapped file is the fit in memory") {
  const xt::xtensor<double, 2> x{{0, 1}, {0, 2}, {0, 4}, {1, 3}, {1, 1}, {1, 7}};
  const TemporaryFile features(npy<double>("<f8", "(6, 2)", {x.begin(), x.end()}));
  const TemporaryFile labels(npy<std::uint8_t>("|b1", "(6,)", {0, 1, 0, 1, 0, 1}));
  const xl::Dataset data = xl::read_data(features.path(), {.labels = labels.path()});
  Model mapped({.l2 = 0.1});
  Model in_memory({.l2 = 0.1});
  mapped.fit(data.X.dense(), data.y);
  in_memory.fit(x, std::vector{0, 1, 0, 1, 0, 1});
  CHECK(distance(mapped, in_memory) == 0);
  CHECK_REFUSED("give the file that holds the labels", xl::read_data(features.path(), model_for(data)));
  CHECK_REFUSED("there are 6 labels, but", read_text(two_by_three(), {.labels = labels.path()}));
}

TEST_CASE("an array that is cut at any byte is refused") {
  for (const std::string& whole : {two_by_three(), gzipped(two_by_three()), npy<double>("<f8", "(2,)", {1, 2})}) {
    for (std::size_t length = 0; length < whole.size(); ++length) {
      CAPTURE(length);
      CHECK_THROWS_AS(read<double>(whole.substr(0, length)), xl::Error);
    }
  }
  CHECK_REFUSED("truncated inside its header", read(two_by_three().substr(0, 9)));
  CHECK_REFUSED("2 x 3 values (6 bytes), but only 5 bytes follow", read(two_by_three().substr(0, 17)));
  CHECK_REFUSED("gzip stream is truncated", read(gzipped(two_by_three()).substr(0, 20)));
}

TEST_CASE("an array's header that does not fit the file is refused before memory is taken") {
  const std::string lying = npy<double>("<f8", "(1000000000000, 50)", {1, 2});
  for (const std::string& form : {lying, gzipped(lying)}) CHECK_REFUSED("but only 16 bytes follow", read_text(form));
  for (const std::string& form : {two_by_three() + 'x', gzipped(two_by_three() + 'x')})
    CHECK_REFUSED("but more bytes follow", read(form));
  // 65536 to the fourth power wraps round to zero, which is the length of what follows.
  CHECK_REFUSED("impossibly large", read(bytes({0, 0, 0x08, 4, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0})));
  CHECK_REFUSED("impossibly large", read(npy<double>("<f8", "(99999999999999999999999,)", {})));
}

TEST_CASE("an array's other faults are named") {
  CHECK_REFUSED("neither an npy nor an IDX file", read("<html>Not found</html>"));
  CHECK_REFUSED("neither an npy nor an IDX file", read(bytes({0, 0, 0x07, 1, 0, 0, 0, 0})));
  CHECK_REFUSED("type u1, but another was asked for", read<float>(two_by_three()));
  CHECK_REFUSED("save them as float32", read(npy<double>("<c16", "(1,)", {1, 2})));
  CHECK_REFUSED("not that of a list or a table", read(npy<double>("<f8", "()", {1})));
  CHECK_REFUSED("the label of row 1, counted from 0, is 0.5", read_text(npy<double>("<f8", "(2, 2)", {1, 0, 2, 0.5})));
  std::string damaged = gzipped(two_by_three());
  damaged[damaged.size() - 8] ^= 1;  // the checksum's first byte
  CHECK_REFUSED("gzip stream is damaged", read(damaged));
}

}  // namespace array_tests
