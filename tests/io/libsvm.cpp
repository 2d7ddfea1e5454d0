#include "io/reading.hpp"

namespace libsvm_tests {

using namespace test;

TEST_CASE("LIBSVM: comments, qid, unsorted indices and empty rows") {
  const std::string text = "# a comment\r\n+1 qid:3 3:-2.5\t1:+1e2 # more\r\n\r\n-1.0\r\n1 2:0.125";
  for (const std::string& form : {text, gzipped(text), "\xEF\xBB\xBF" + text}) {
    const xl::Dataset data = read_text(form);
    CHECK(values_of(data.X) == Doubles{100, 0, -2.5, 0, 0, 0, 0, 0.125, 0});
    CHECK(data.y == Wholes{1, -1, 1});
    CHECK(names_of(data) == Texts{"x1", "x2", "x3"});
  }
  CHECK(read_text("1 1:1\n2 1:1\n3 1:1\n", {.positive = "2"}).y == Wholes{0, 1, 0});
}

TEST_CASE("LIBSVM: a test file has the training file's columns, whatever its own indices") {
  const xl::Dataset from_zero = read_text("0 0:1 2:1\n1 1:1\n");
  CHECK(values_of(read_text_for(from_zero, "1 1:7\n").X) == Doubles{0, 7, 0});
  CHECK(values_of(read_text_for(from_zero, "1\n").X) == Doubles{0, 0, 0});
  const xl::Dataset wider = read_text_for(from_zero, "1 2:7 3:8 9:1\n0 0:5\n");
  CHECK(values_of(wider.X) == Doubles{0, 0, 7, 5, 0, 0});
  CHECK(has_note(wider, "2 values beyond them"));
  CHECK(values_of(read_text_for(from_zero, "1:7\n", {.labelled = false}).X) == Doubles{0, 7, 0});

  const xl::Dataset from_one = read_text("0 1:1\n1 2:1\n");
  CHECK_REFUSED("line 2: there is an index 0", read_text_for(from_one, "1 1:7\n0 0:1\n"));
  CHECK(values_of(read_text_for(from_one, "0 0:3\n", {.first_index = 0}).X) == Doubles{3, 0});
  CHECK_REFUSED("the label '5' is not one of", read_text_for(from_one, "5 1:7\n"));
}

TEST_CASE("LIBSVM: a bad line is refused with its number") {
  const std::string good = repeated("1 1:0.5 7:2\n0 3:1\n", 20'000);
  const auto after_good = [&](const std::string& line) { return read_text(good + line); };
  CHECK_REFUSED("line 40001: the index 2 is repeated", after_good("1 2:1 5:1 2:3"));
  CHECK_REFUSED("line 40001: '1000000000000:1' has an index above the limit", after_good("1 1000000000000:1"));
  CHECK_REFUSED("above the limit", after_good("1 18446744073709551617:1"));
  CHECK_REFUSED("'-1:1' is not index:value", after_good("1 -1:1"));
  CHECK_REFUSED("the label '0.5' is not a whole number", after_good("0.5 1:1"));
  CHECK_REFUSED("the row has no label", after_good("1:1"));
  for (const std::string value : {"", "nan", "1e999", "1,5", "1:2"})
    CHECK_REFUSED("is not a finite number", after_good("1 2:" + value));
  CHECK_REFUSED("--weights does not apply", read_text(good, {.weights = "2"}));
}

}  // namespace libsvm_tests
