#include "xlogistic/io/model_file.hpp"

#include <bit>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <iomanip>
#include <limits>
#include <locale>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "io/temporary_folder.hpp"
#include "support/checks.hpp"

namespace model_file_tests {

using test::Model;

std::filesystem::path version_1() { return std::filesystem::path(__FILE__).parent_path() / "models/version-1.json"; }

template <xl::Real Scalar>
std::string saved_text(const xl::LogisticRegression<Scalar>& model, const xl::Encoding& encoding = {}) {
  std::ostringstream out;
  xl::save_model(out, model, encoding);
  return out.str();
}

xl::SavedModel loaded(const std::string& text) {
  std::istringstream in(text);
  return xl::load_model(in);
}

/// Loads the file of version 1 with one change.
xl::SavedModel edited(const std::string& from, const std::string& to) {
  std::string text = contents_of(version_1());
  return loaded(text.replace(text.find(from), from.size(), to));
}

bool same_bits(const xl::Values& a, const xl::Values& b) {
  return std::ranges::equal(
      a, b, [](double x, double y) { return std::bit_cast<std::uint64_t>(x) == std::bit_cast<std::uint64_t>(y); });
}

TEST_CASE("a model file of version 1 loads, and loses nothing when it is saved again") {
  const auto [model, encoding] = xl::load_model(version_1());
  const double inf = std::numeric_limits<double>::infinity();
  CHECK(same_bits(model.coefficients(), {0.1, -1.0 / 3, 2, -0.0, 1e-300, 0.75}));
  CHECK(same_bits(model.intercepts(), {-1.5}));
  CHECK(same_bits(model.classes(), {0, 1}));
  CHECK(same_bits({model.options().l1, model.options().l2}, {0.001, 0.25}));
  CHECK(model.options().standardize);
  CHECK(same_bits(model.options().penalty_factors, {1, 0, 1, 1, 2, 2}));
  CHECK(same_bits(model.options().lower_bounds, {-inf, -1, -2, -2, -inf, -inf}));
  CHECK(same_bits(model.options().upper_bounds, {inf}));
  const xl::Encoding expected{.format = xl::Format::table,
                              .inputs = {{.name = "age", .fill = 29.5},
                                         {.name = "größe"},
                                         {.name = "rank", .levels = {"low", "mid", "top \"1\""}, .fill = 1},
                                         {.name = "town", .levels = {"Ayr", "Ely"}, .has_reference = false}},
                              .columns = {"id", "age", "größe", "rank", "town", "exposure", "outcome"},
                              .label = "outcome",
                              .offset = "exposure",
                              .missing = {"NA", "?"},
                              .merges_case = true,
                              .decimal = ',',
                              .class_names = {"other", "cured"},
                              .against_rest = true,
                              .levels_by_value = true};
  CHECK(encoding == expected);
  const xl::StreamState stream = model.stream_state();
  CHECK(stream.rows == 3);
  CHECK(same_bits({stream.weight, stream.loss, stream.accumulators.at(2), stream.origin.at(6)}, {2.5, 1.75, 0.5, -1}));
  const xl::SavedModel again = loaded(saved_text(model, encoding));
  CHECK(again.encoding == expected);
  CHECK(saved_text(again.model) == saved_text(model));
}

TEST_CASE("a model file of version 2 saves as the same bytes") {
  const std::filesystem::path path = version_1().replace_filename("version-2.json");
  const auto [model, encoding] = xl::load_model(path);
  CHECK(encoding.pooled_labels == std::vector<std::string>{"died", "ill"});
  CHECK(encoding.weights == "id");
  CHECK(!encoding.levels_by_value);
  CHECK(saved_text(model, encoding) == contents_of(path));
}

TEST_CASE("a model file has no character that a terminal would obey") {
  const xl::Encoding encoding{.class_names = {"\x1B[2J", "\x7F\u009B"}};
  const std::string text = saved_text(Model::from_coefficients({1}, {0}, std::vector{0, 1}), encoding);
  CHECK(text.find_first_of("\x1B\x7F\x9B") == std::string::npos);
  CHECK(loaded(text).encoding == encoding);
}

TEST_CASE("every bit of a model survives a file, on any number of threads") {
  using Limits = std::numeric_limits<double>;
  std::vector<double> numbers{Limits::max(),
                              Limits::lowest(),
                              Limits::denorm_min(),
                              -Limits::min(),
                              -0.0,
                              0,
                              0x1p63,
                              -0x1p63,
                              0x1p64,
                              0x1p62 + 1024,
                              1e22};
  std::mt19937_64 random(1);
  while (numbers.size() < std::size_t{3} * 35'001) {
    const auto number = std::bit_cast<double>(random());
    if (xl::detail::is_finite(number)) numbers.push_back(number);
  }
  const std::vector<std::int64_t> classes{INT64_MIN, 7, INT64_MAX};
  const Model model = Model::from_coefficients(numbers, {1e-5, -0.0, 3}, classes);
  const xl::Encoding encoding{.format = xl::Format::libsvm, .first_index = 0};
  const TemporaryFolder folder;
  xl::save_model(folder / "one", model, encoding, {.threads = 1});
  xl::save_model(folder / "two", model, encoding, {.threads = 2});
  CHECK((contents_of(folder / "one") == contents_of(folder / "two")));
  const xl::SavedModel saved = xl::load_model(folder / "two");
  CHECK(same_bits(saved.model.coefficients(), numbers));
  CHECK(same_bits(saved.model.intercepts(), model.intercepts()));
  CHECK(std::ranges::equal(saved.model.classes(), classes));
  CHECK(saved.encoding == encoding);
}

TEST_CASE("a float model and a model with no features survive a file") {
  const auto narrow =
      xl::LogisticRegression<float>::from_coefficients({0.1f, 1e-40f, -3e38f}, {0.7f}, std::vector{-1, 1});
  const Model wide = loaded(saved_text(narrow)).model;
  CHECK(same_bits(wide.coefficients(), narrow.coefficients()));
  CHECK(same_bits(wide.intercepts(), narrow.intercepts()));
  CHECK(loaded(saved_text(Model::from_coefficients({}, {2}, std::vector{0, 1}))).model.intercepts()(0) == 2);
}

TEST_CASE_TEMPLATE("a stream that is saved and loaded goes on as if unbroken", Scalar, double, float) {
  const test::Table first{{0.3, -1.7}, {2.1, 0}, {-0.9, 0.4}};
  const test::Table second{{1.1, 0.2}, {0, 3.3}, {-2.5, 0.7}};
  const std::vector classes{2, 0, 1};
  const std::vector sorted{0, 1, 2};
  const auto check = [&](const auto& solver) {
    auto unbroken = xl::LogisticRegression<Scalar>::from_coefficients({1, 0, 0, 1, 0.5, 0}, {}, sorted, {.l2 = 0.01});
    unbroken.partial_fit(first, classes, sorted, solver);
    Model resumed = loaded(saved_text(unbroken)).model;
    unbroken.partial_fit(second, classes, sorted, solver);
    resumed.partial_fit(second, classes, sorted, solver);
    CHECK(resumed.stream_state().rows == 6);
    CHECK(same_bits(xt::cast<Scalar>(resumed.coefficients()), unbroken.coefficients()));
    CHECK(saved_text(resumed) == saved_text(unbroken));
  };
  check(xl::AdaGrad{});
  check(xl::SgdAscent{});
}

TEST_CASE("a stream's locale and flags do not change a model file") {
  struct German : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const Model model = Model::from_coefficients(std::vector(1200, 1234.5), {0.5}, std::vector{1000, 2000});
  std::stringstream stream;
  stream.imbue(std::locale(std::locale::classic(), new German));
  stream << std::hex << std::setw(5000) << std::setfill('*');
  xl::save_model(stream, model);
  CHECK(stream.str() == saved_text(model));
  CHECK(same_bits(xl::load_model(stream).model.coefficients(), model.coefficients()));
}

TEST_CASE("a damaged model file is refused by the name of the member") {
  CHECK_REFUSED("version 3, which needs a newer", edited("\": 1,", "\": 3, \"new\": 0,"));
  CHECK_REFUSED("coefficients[0] has 6 items, but needs 1000000000000", edited(": 6", ": 1000000000000"));
  CHECK_REFUSED("intercepts has 1 items, but needs 3", edited("[0, 1]", "[0, 1, 2]"));
  CHECK_REFUSED("classes must be two or more distinct", edited("[0, 1]", "[1, 0]"));
  CHECK_REFUSED("classes must be two or more distinct", edited("[0, 1]", "[]"));
  CHECK_REFUSED("classes[1] must be a whole number", edited("[0, 1]", "[0, 9223372036854775808]"));
  CHECK_REFUSED("class_names has no name for class -1", edited("[0, 1]", "[-1, 1]"));
  CHECK_REFUSED("coefficients[0][4] must be finite", edited("1e-300", "1e999"));
  CHECK_REFUSED("coefficients[0][4] must be a finite number, but is null", edited("1e-300", "null"));
  CHECK_REFUSED("invalid JSON in coefficients[0][4]: parse error at line 41", edited("1e-300", "NaN"));
  CHECK_REFUSED("l2 must be finite and at least 0", edited("0.25", "-1"));
  CHECK_REFUSED("options: upper_bounds has -inf", edited("[\"inf\"]", "[\"-inf\"]"));
  CHECK_REFUSED("penalty_factors has 5 values", edited("[1, 0, ", "[1, "));
  CHECK_REFUSED("encoding.inputs make 7 features, but the coefficients are for 6", edited("\"Ayr\"", "\"A\", \"B\""));
  CHECK_REFUSED("encoding.inputs[3].levels has 'Ely' twice", edited("Ayr", "Ely"));
  CHECK_REFUSED("encoding.inputs has 'age' twice", edited("town", "age"));
  CHECK_REFUSED("encoding.inputs[2].fill is 'mid', which is not", edited("mid", "middle"));
  CHECK_REFUSED("encoding.format must be array, table or libsvm", edited("table", "csv"));
  CHECK_REFUSED("encoding.inputs must be empty", edited("table", "array"));
  CHECK_REFUSED("encoding.first_index must be 0 or 1", edited("index\": 1", "index\": 2"));
  CHECK_REFUSED("encoding has the unknown member 'ofset'", edited("offset", "ofset"));
  CHECK_REFUSED("stream state has 6 values in origin", edited("\"origin\": [\n      0,", "\"origin\": ["));
  CHECK_REFUSED("options.l1 is missing", edited("\"l1\": 0.001,", ""));
  CHECK_REFUSED("'l2' appears twice", edited("l1", "l2"));
  CHECK_REFUSED("UTF-8", edited("Ayr", "\xE4yr"));
  CHECK_REFUSED("more than 1048576 bytes", edited("Ayr", std::string(xl::limits::cell_bytes + 1, 'a')));
}

TEST_CASE("what is not a whole model file is refused") {
  const std::string whole = contents_of(version_1());
  for (std::size_t size = 1; size + 1 < whole.size(); ++size) CHECK_REFUSED("truncated", loaded(whole.substr(0, size)));
  CHECK_REFUSED("invalid JSON in the top level", loaded(whole + whole));
  CHECK_REFUSED("is empty", loaded(""));
  CHECK_REFUSED("not a JSON model file", loaded("age,rank\n1,2\n"));
  CHECK_REFUSED("not a model file", loaded("[1, 2]"));
  CHECK_REFUSED("nested more than 16 deep", loaded(std::string(1'000'000, '[')));

  const TemporaryFolder folder;
  std::ofstream(folder / "model.json") << "{}";
  CHECK_REFUSED("model.json: this is not a model file", xl::load_model(folder / "model.json"));
  CHECK_REFUSED("none: cannot open the file: No such", xl::load_model(folder / "none"));
  CHECK_REFUSED("directory", xl::load_model(folder / "."));
}

TEST_CASE("a model that could not be loaded is not saved") {
  const TemporaryFolder folder;
  xl::SavedModel saved = xl::load_model(version_1());
  const auto save = [&] { xl::save_model(folder / "model", saved.model, saved.encoding); };
  saved.encoding.inputs[3].levels[0] = "K\xF6ln";
  CHECK_REFUSED("encoding.inputs[3].levels has text that is not valid UTF-8: 'K?ln'", save());
  saved.encoding.inputs[2].fill = 3;
  CHECK_REFUSED("encoding.inputs[2].fill must be the place of one of the 3 levels", save());
  CHECK_REFUSED("not fitted", xl::save_model(folder / "model", Model()));
  CHECK(folder.entries() == 0);
  std::ofstream closed;
  CHECK_REFUSED("could not be written", xl::save_model(closed, saved.model));
}

}  // namespace model_file_tests
