// Files that are easy to misread. The estimates are those of R's glm on the same rows.

#include <filesystem>
#include <sstream>
#include <xlogistic/io/model_file.hpp>

#include "io/reading.hpp"

namespace reading_case_tests {

using namespace test;

std::filesystem::path case_file(const char* name) {
  return std::filesystem::path(__FILE__).parent_path().parent_path() / "cases/reading" / name;
}

xl::Dataset read_case(const char* name, const xl::ReadOptions& options = {}) {
  return xl::read_data(case_file(name), options);
}

xl::SavedModel fitted(const xl::Dataset& data) {
  xl::SavedModel saved{.encoding = data.encoding};
  saved.model.fit(data.X.dense(), data.y);
  return saved;
}

/// The intercept comes first.
void check_estimates(const xl::Dataset& data, const Doubles& expected) {
  const Model model = fitted(data).model;
  REQUIRE(model.coefficients().size() + 1 == expected.size());
  CHECK(model.intercepts()(0) == doctest::Approx(expected[0]).epsilon(1e-4).scale(0));
  for (std::size_t j = 1; j < expected.size(); ++j)
    CHECK(model.coefficients()(0, j - 1) == doctest::Approx(expected[j]).epsilon(1e-4).scale(0));
}

TEST_CASE("thousands are grouped where the rest of the file shows the decimal mark") {
  check_estimates(read_case("amounts-crash.csv"), {-1.32457, 0.000263576, 0.954497});
  check_estimates(read_case("amounts.csv"), {-0.387015, 0.000165736, 0.672644});
  check_estimates(read_case("amounts-large.csv"), {-0.885581, 0.000184129, 1.23612});
  CHECK(values_of(read_text("a\tb\ty\n2.500\t-0,5\t0\n750\t1\t1\n").X) == Doubles{2500, -0.5, 750, 1});
  CHECK(values_of(read_text("a,b,y\n\"2,500\",0.25,0\n750,1,1\n").X) == Doubles{2500, 0.25, 750, 1});
  CHECK_REFUSED("--decimal", read_text("a\tlist\ty\n2.500\t1,2\t0\n750\t2,3\t1\n"));
  CHECK_REFUSED("--decimal", read_text("a\tlist\ty\n2.500\t1,2\t0\n1.750\t2,3\t1\n"));
}

TEST_CASE("a number is never taken for the place of a level") {
  const std::string empty_at_first = "g,x,y\n" + repeated(",1,0\n,2,1\n", 600);
  CHECK_REFUSED("'a' is not a number", read_text(empty_at_first + "a,1,0\n750,2,1\n"));
  const TemporaryFile stream(empty_at_first + repeated("a,1,0\nb,2,1\n", 400'000) + "750,2,1\n");
  CHECK_REFUSED("has text, and later the number 750",
                xl::read_batches(stream.path(), {}, [](const xl::DataBatch&, const xl::ReadReport&) {}));
}

TEST_CASE("a level is the text as written") {
  const Doubles estimates{-1.51077, 1.87496, 2.76131, 1.32624};
  const xl::Dataset exponents = read_case("codes-exponent.csv", {.reference = {{"code", "1E2"}}});
  CHECK(names_of(exponents) == Texts{"code=10E1", "code=2B", "x"});
  check_estimates(exponents, estimates);
  const xl::Dataset decimals = read_case("codes-decimal.csv", {.categorical = {"code"}});
  CHECK(names_of(decimals) == Texts{"code=250.10", "code=V58.6", "x"});
  CHECK(has_note(decimals, "'250.1' and '250.10' are different levels"));
  check_estimates(decimals, estimates);
  CHECK(read_text_for(decimals, "code,x,y\n250.100,1,0\n").rows_dropped == 1);
  CHECK(read_text("x,y\n2,0\n2.0,1\n2.00,0\n+2,1\n02,0\n", {.categorical = {"x"}}).encoding.inputs[0].levels ==
        Texts{"+2", "02", "2", "2.00"});
  CHECK(read_text("x,y\n1,1E2\n2,10E1\n3,2B\n", {.categorical = {"y"}}).classes.size() == 3);
  CHECK(read_text("x,y\n1,1.000000e+00\n2,0.000000e+00\n3,1\n").y == Wholes{1, 0, 1});
}

TEST_CASE("digits with leading zeros are codes") {
  const xl::Dataset codes = read_case("codes-zeros.csv");
  CHECK(codes.encoding.inputs[0].levels == Texts{"00501", "02134", "10001"});
  CHECK(has_note(codes, "--numeric"));
  check_estimates(read_case("codes-zeros.csv", {.reference = {{"code", "02134"}}}),
                  {-1.51077, 1.87496, 2.76131, 1.32624});
  CHECK(read_case("codes-zeros.csv", {.numeric = {"code"}}).X(0, 0) == 2134);
  CHECK(values_of(read_text("x,y\n01.5,0\n12.0,1\n").X) == Doubles{1.5, 12});
  CHECK(names_of(read_text("x,y\n038.9,0\n250.10,1\n")) == Texts{"x=250.10"});
  const std::string late = "zip,x,y\n" + repeated("10001,1,0\n94110,2,1\n", 600) + "02134,1,0\n";
  CHECK_REFUSED("line 1202, column 1 ('zip'): '02134'", read_text(late));
  CHECK(read_text(late, {.categorical = {"zip"}}).X.columns() == 3);
  CHECK_REFUSED("'b' is not a number", read_text("x,y\n01,0\nb,1\nc,1\n", {.numeric = {"x"}}));
}

TEST_CASE("invisible characters make no second level") {
  check_estimates(read_case("lookalike.csv"), {1.16644, -1.65841, 1.17484});
  const xl::Dataset data = read_text("g\u00A0,x,y\n\u200Ba,1\u202F,0\nb\u3000 ,2,1\uFEFF\nNA\u00A0,3,0\na,4,1\n");
  CHECK(names_of(data) == Texts{"g=b", "x"});
  CHECK(values_of(data.X) == Doubles{0, 1, 1, 2, 0, 4});
  CHECK_REFUSED("invisible character", read_text("g,y\nNew York,0\nNew\u00A0York,1\n"));
}

TEST_CASE("a model file of version 1 matches cells as it always did") {
  // As version 1.0.0 wrote it for a header "# of visits", with --categorical code --positive high.
  std::istringstream file(R"({"xlogistic_model": 1, "classes": [0, 1], "features": 4,
    "options": {"l1": 0, "l2": 0, "intercept": true, "standardize": false, "penalty_factors": [], "lower_bounds": [],
                "upper_bounds": []},
    "encoding": {"format": "table",
      "inputs": [{"name": "of visits"}, {"name": "code", "levels": [".", "100", "250.1", "red\u00A0"]}],
      "columns": ["of visits", "code", "y"], "label": "y", "offset": "", "missing": ["NA"], "merges_case": false,
      "decimal": ".", "first_index": 1, "class_names": ["not high", "high"], "against_rest": true},
    "intercepts": [0], "coefficients": [[0, 0, 0, 0]]})");
  const xl::SavedModel old = xl::load_model(file);
  std::stringstream resaved;
  xl::save_model(resaved, old.model, old.encoding);
  const TemporaryFile rows("# of visits,code,y\n01,1E2,high\n2,250.10,low\n3,red\u00A0,other\n4,.,high\n5,red,low\n");
  for (const xl::SavedModel& saved : {old, xl::load_model(resaved)}) {
    const xl::Dataset data = xl::read_data(rows.path(), saved);
    CHECK(values_of(data.X) == Doubles{1, 1, 0, 0, 2, 0, 1, 0, 3, 0, 0, 1, 4, 0, 0, 0});
    CHECK(data.y == Wholes{1, 0, 0, 1});
  }
  xl::SavedModel amounts = old;
  amounts.encoding.inputs[1].levels[1] = "2.500";
  CHECK(xl::read_data(TemporaryFile("of visits;code;y\n0,25;2.500;high\n").path(), amounts).X(0, 1) == 1);
}

TEST_CASE("the labels that are pooled against the event are known and listed") {
  const xl::Dataset training = read_case("pooled-train.csv", {.positive = "high"});
  CHECK_REFUSED("is not one of the classes 'low', 'mid', 'high'",
                xl::read_data(case_file("pooled-test.csv"), model_for(training)));
  CHECK(read_text_for(training, "x,outcome\n1,mid\n2,high\n").y == Wholes{0, 1});
  CHECK(has_note(read_case("pooled-stops.csv", {.positive = ">9K"}), "'<=9K' (21), '<=9K.' (9), '>9K.' (11)"));
  const xl::Dataset sparse = read_text("1 1:1\n2 1:1\n3 1:1\n3 1:2\n", {.positive = "2"});
  CHECK(has_note(sparse, "'1' (1), '3' (2)"));
  CHECK_REFUSED("the label '4'", read_text_for(sparse, "4 1:1\n"));
  const TemporaryFile later("x,outcome\n1,top\n");
  CHECK(has_note(xl::read_data(later.path(), model_for(training), {.unseen = xl::Unseen::add}), "'top' (1)"));
}

TEST_CASE("an id is no feature") {
  const xl::Dataset data = read_case("customer-id.csv");
  CHECK(names_of(data) == Texts{"x"});
  CHECK(has_note(data, "'customer_id' is an id"));
}

TEST_CASE("lines above, among and below the rows are no rows") {
  for (const char* name : {"comments.csv", "row-names.txt", "footer.csv", "totals.csv", "two-headers.csv"}) {
    CAPTURE(name);
    const xl::Dataset data = read_case(name);
    CHECK(data.rows_used == 60);
    CHECK(data.rows_dropped == 0);
    check_estimates(data, {-1.33755, 1.34863, 1.38987});
  }
  CHECK(read_case("comment.csv").encoding.columns == Texts{"site", "arm", "result"});
  const std::string rows = repeated("1,a,0\n2,b,1\n", 4);
  for (const std::string& text : Texts{
           "#Source: a; b; c\n#1,2,3\n\nx,g,y\n" + rows,
           repeated("# a remark, and so on\n", 1500) + "x,g,y\n" + rows,
           "x,g,y\n# in cm\n" + rows + "# the end\n",
           "x,g,y\ncm,group,ill\n{id 1},{id 2},{id 3}\n" + rows,
           "x,g,y\n" + rows + "\nSource: a survey,,\n\"Made in May, 2020\"\n",
           "x,g,y\r\n" + rows + "\r\n(8 rows affected)\r\n\r\n",
           "x,g,y\n" + rows + "12,Total,4\n",
           "x,g,y\n" + rows + "12,,Total\n(8 rows)",
       }) {
    CAPTURE(text);
    const xl::Dataset data = read_text(text);
    CHECK(names_of(data) == Texts{"x", "g=b"});
    CHECK(data.y == Wholes{0, 1, 0, 1, 0, 1, 0, 1});
  }
  CHECK(read_text("x y\n1 0\n2 1\n3 1\n(3 rows)\n").rows_used == 3);
  CHECK(read_text("colour,x,y\n#f00,1,0\n# 2,2,1\n#f00,3,1\n").rows_used == 3);
  CHECK(read_text("#id,g,y\np1,a,no\np2,a,yes\np3,b,no\n", {.drop = {"#id"}}).rows_used == 3);
  const xl::Dataset codes = read_text("a,b,y\n1,2,0\nV1,K2,1\n", {.categorical = {"a", "b"}});
  CHECK(read_text_for(codes, "a,b\nV1,K2\n1,2\n1,2\n1,2\n", {.labelled = false}).rows_used == 4);
  CHECK(read_text("#f00,1,0\n#0f0,2,1\nred,3,1\nred,3,0\n").rows_used == 4);
  CHECK_REFUSED("line 2, column 3 ('y'): the label '4' shows a row of totals", read_text("x,g,y\n12,a,4\n" + rows));
  const std::string texts = repeated("a,p,no\nb,q,yes\nb,p,no\n", 10);
  const std::string numbers = repeated("1.5,a,0\n2.5,b,1\n", 10);
  CHECK_REFUSED("line 32, column 3 ('y'): no other line has this label",
                read_text("g,h,y\n" + texts + "Total,60,30\n"));
  CHECK_REFUSED("line 22, column 3 ('y'): no other line", read_text("x,g,y\n" + numbers + "40,a,10\n" + numbers));
  CHECK_REFUSED("line 1, column 3 ('column3'): no other line", read_text("0.5,a,2\n" + numbers));
  CHECK(read_text("x,g,y\n" + numbers + "3,a,2\n", {.categorical = {"y"}}).rows_used == 21);
  CHECK_REFUSED("line 22, column 3 ('y'): the line repeats the header", read_text(repeated("x,g,y\n" + numbers, 3)));
  CHECK_REFUSED("is a header or a row", read_text(repeated("g,h,y\n" + texts, 2)));
  CHECK_REFUSED("line 10: the row has 1 cell", read_text("g,x,y\n" + repeated("a,1,0\nb,2,1\n", 4) + "a"));
  // Prose at the very end of a chunk is no footer if the next chunk has rows.
  const std::string prose = "these words end a chunk exactly\n";
  const std::string filling = repeated("a,1,0\n", (xl::detail::Request{}.chunk_bytes() - prose.size()) / 6);
  CHECK_REFUSED("line 21842: the row has 1 cell", read_text("g,x,y\n" + filling + prose + "b,2,1\n"));
  CHECK_REFUSED("give --skip 1", read_text("a,b,y\nWhere?,Which?,Ill?\n" + repeated("p,u,no\nq,v,yes\n", 10)));
}

TEST_CASE("a header of numbers is not taken for a row unasked") {
  CHECK_REFUSED("give --header or --no-header", read_case("numbered-header.csv"));
  CHECK(read_case("numbered-header.csv", {.header = true}).classes == Wholes{0, 1});
  CHECK_REFUSED("give --header or --no-header", read_text("2000,2010,2020\n" + repeated("5,6,0\n8,9,1\n", 4)));
  CHECK(read_text("1,2,3\n" + repeated("1,3,2\n2,2,3\n", 4)).rows_used == 9);
}

TEST_CASE("cells that may or may not be missing are pointed out") {
  CHECK(read_case("dot.csv").rows_used == 6);
  CHECK(has_note(read_case("level-na.csv"),
                 "'NA' is taken for a missing cell in 20 rows. If it is a level, give --not-missing"));
  CHECK(read_case("level-na.csv", {.not_missing = {"NA"}}).rows_dropped == 0);
  CHECK(has_note(read_case("sentinel.csv"), "-999 in 3 rows"));
  CHECK(has_note(read_case("sentinel.csv"), "--missing=-999"));
  CHECK(!has_note(read_case("sentinel.csv", {.missing = {"-999"}}), "-999"));
}

TEST_CASE("a name that starts with # is found wherever its column is") {
  const xl::SavedModel saved = fitted(read_case("hash-train.csv"));
  CHECK(saved.encoding.inputs[0].name == "# of visits");
  const xl::Dataset rows = xl::read_data(case_file("hash-new.csv"), saved, {.labelled = false});
  CHECK(saved.model.predict_proba(rows.X.dense())(0, 1) == doctest::Approx(0.674067).epsilon(1e-5));
  const xl::Dataset training = read_text("# kids,x,y\n1,2,0\n3,4,1\n");
  CHECK(values_of(read_text_for(training, "x,# kids,y\n5,6,0\n").X) == Doubles{6, 5});
}

TEST_CASE("the last letter of a text survives its conversion") {
  CHECK(read_case("cp1258.csv", {.encoding = "cp1258"}).encoding.class_names == Texts{"no", "yes"});
}

TEST_CASE("a file of another kind is named as such") {
  using namespace std::string_literals;
  CHECK_REFUSED("ARFF", read_case("weka.arff"));
  CHECK_REFUSED("bzip2", read_case("packed.svm.bz2"));
  CHECK_REFUSED("line 1: the value of '2:' is not a finite number; in a LIBSVM file, no space", read_case("slip.svm"));
  CHECK_REFUSED("is not index:value", read_text("1 1 : 0.5 2 : 1\n0 1 : 2\n"));
  CHECK_REFUSED("'1:0,5' is not a finite number", read_text("1 1:0,5 2:1,5\n0 1:2,5\n"));
  CHECK_REFUSED("ARFF", read_text("% a comment\n\n@RELATION r\n@ATTRIBUTE x REAL\n@DATA\n1,0\n"));
  CHECK_REFUSED("xz", read_text("\xFD\x37zXZ\0\0\x04"s));
  CHECK_REFUSED("zip archive", read_text("PK\3\4\x14\0 data.csv"s));
  CHECK_REFUSED("npz", read_text("PK\3\4\x14\0 arr_0.npy"s));
  CHECK_REFUSED("xlsx", read_text("PK\3\4\x14\0 [Content_Types].xml"s));
  CHECK_REFUSED("Parquet", read_text("PAR1\x15\x04\x15"));
  CHECK_REFUSED("tar archive", read_text(gzipped("data.csv" + std::string(249, '\0') + "ustar\0"s)));
  CHECK_REFUSED("JSON", read_text("[\n {\"x\": 1, \"y\": 0}\n]\n"));
  CHECK(read_text("PAR1,y\n1,0\n2,1\n").rows_used == 2);
}

TEST_CASE("no message or note has a character that a terminal would obey") {
  const auto is_safe = [](const std::string& text) {
    return text.find_first_of("\x1B\x9B\xAE\a") == std::string::npos;
  };
  const std::string bad = "\x1B[2J\u009B\u202E\a";
  const auto check_refusal = [&](const auto& step) {
    try {
      step();
      FAIL("nothing was refused");
    } catch (const xl::Error& error) {
      CHECK(is_safe(error.what()));
    }
  };
  check_refusal([&] { xl::read_data(bad); });
  check_refusal([&] { xl::load_model(std::filesystem::path(bad)); });
  check_refusal([&] { const xl::OutputFile file(bad + "/absent/model"); });
  check_refusal([&] { read_text("x,y\n1,0\n", {.encoding = bad}); });
  check_refusal([&] { read_text(bad + ",y\n1,0\n2,1\n" + bad + ",1\n"); });
  const xl::Dataset data =
      read_text(bad + ",y\n" + bad + ",a\nb," + bad + "\nNA,a\nb,c\n", {.positive = bad, .header = true});
  CHECK(data.notes.size() >= 3);
  CHECK(std::ranges::all_of(data.notes, is_safe));
  CHECK(std::ranges::all_of(xl::describe_columns(data.columns), is_safe));
}

}  // namespace reading_case_tests
