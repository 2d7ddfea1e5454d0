// From a table's cells to features and labels.

#include <xlogistic/io/add_levels.hpp>

#include "io/reading.hpp"

namespace table_encoding_tests {

using namespace test;

/// A column `x` with these cells, beside alternating labels.
template <std::invocable<std::size_t> Cell>
std::string column_of(std::size_t rows, const Cell& cell) {
  std::string text = "x,y\n";
  for (std::size_t i = 0; i < rows; ++i) text += cell(i) + (i % 2 == 0 ? ",0\n" : ",1\n");
  return text;
}

constexpr const char* houses = "rooms,town,size,y\n10,Oslo,1,no\n2,Bern,2,yes\n2.0,Rome,6,no\n";

TEST_CASE("levels are sorted, and the first is the reference unless another is chosen") {
  const xl::Dataset data = read_text(houses, {.categorical = {"rooms"}});
  CHECK(names_of(data) == Texts{"rooms=10", "town=Oslo", "town=Rome", "size"});
  CHECK(values_of(data.X) == Doubles{1, 1, 0, 1, 0, 0, 0, 2, 0, 0, 1, 6});
  CHECK(names_of(read_text(houses, {.features = {"3", "town"}, .reference = {{"town", "rome"}}})) ==
        Texts{"size", "town=Bern", "town=Oslo"});
  CHECK(names_of(read_text(houses, {.features = {"town"}, .intercept = false})).size() == 3);
  CHECK(names_of(read_text("x,y\n01,0\n1,1\n02,0\n", {.categorical = {"x"}})) == Texts{"x=1", "x=02"});
  CHECK(values_of(read_text("x,same,y\n4,a,0\n5,a,1\n").X) == Doubles{4, 5});
  CHECK_REFUSED("--reference names the level 'Ulm'", read_text(houses, {.reference = {{"town", "Ulm"}}}));
  CHECK_REFUSED("--drop names 'colour', but the columns are 'rooms', 'town'", read_text(houses, {.drop = {"colour"}}));
  CHECK_REFUSED("named by both --label and --features", read_text(houses, {.label = "y", .features = {"y"}}));
}

TEST_CASE("many levels are stored sparsely") {
  const xl::Dataset data =
      read_text(column_of(300, [](std::size_t i) { return "level" + std::to_string(100 + i % 100); }));
  REQUIRE(data.X.is_sparse());
  CHECK(data.X.sparse().values().size() == 297);
  CHECK(data.X(107, 6) == 1);
}

TEST_CASE("weights, offsets and clusters are no features") {
  const xl::Dataset data = read_text("x,y,w,o,who\n1,0,2,0.5,b\n2,1,3,-1,a\n3,1,,0,c\n4,0,1,0,b\n",
                                     {.weights = "w", .offset = "o", .cluster = "who"});
  CHECK(values_of(data.X) == Doubles{1, 2, 4});
  CHECK(data.encoding.label == "y");
  CHECK(data.weights == Doubles{2, 3, 1});
  CHECK(data.offsets == Doubles{0.5, -1, 0});
  CHECK(data.clusters == Wholes{1, 0, 1});
  CHECK_REFUSED("line 3, column 2 ('w'): the weight '-1' is negative",
                read_text("x,w,y\n1,1,0\n2,-1,1\n", {.weights = "w"}));
  CHECK_REFUSED("line 3, column 2 ('w'): 'big' is not a number",
                read_text("x,w,y\n1,1,0\n2,big,1\n", {.weights = "w"}));
}

TEST_CASE("labels are the model's own numbers, or else have names") {
  const auto labels = [](const std::string& cells, const xl::ReadOptions& options = {}) {
    std::string text = "x,y\n";
    std::istringstream words(cells);
    for (std::string word; words >> word;) text += "1," + word + '\n';
    const xl::Dataset data = read_text(text, options);
    std::string found;
    for (const std::int64_t label : data.y)
      found += std::to_string(label) + ':' + data.encoding.class_name(label) + ' ';
    return found;
  };
  CHECK(labels("+1 -1 1.0") == "1:1 -1:-1 1:1 ");
  CHECK(labels("Yes no Yes YES") == "1:Yes 0:no 1:Yes 1:Yes ");
  CHECK(labels("1 2", {.positive = "1"}) == "1:1 0:2 ");
  CHECK(labels("a b c", {.positive = "b"}) == "0:not b 1:b 0:not b ");
  CHECK_REFUSED("the label 0.3 is not a whole number", labels("0.3 0.7"));
  CHECK_REFUSED("--positive is 'c', but the labels are 'a', 'b'", labels("a b", {.positive = "c"}));
  CHECK_REFUSED("line 5, column 2 ('y'): the label 'l' is not a number", labels("0 1 0 l"));
  const auto ids = [](std::size_t rows) { return column_of(rows, [](std::size_t i) { return std::to_string(i); }); };
  CHECK_REFUSED("100 labels in 100 rows", read_text(ids(100), {.label = "x"}));
  CHECK_REFUSED("over 10000 distinct labels", read_text(ids(30'000), {.label = "x"}));
}

TEST_CASE("a column that is not plainly numbers or levels is never made into levels unasked") {
  const auto stray = [](std::size_t at) {
    return column_of(40'000, [=](std::size_t i) { return i == at ? "ca. 7" : std::to_string(i % 50); });
  };
  CHECK_REFUSED("line 5, column 1 ('x'): 'ca. 7' is not a number", read_text(stray(3)));
  CHECK_REFUSED("line 39002, column 1 ('x'): 'ca. 7' is not a number", read_text(stray(39'000)));
  CHECK(read_text(stray(3), {.missing = {"ca. 7"}}).rows_dropped == 1);
  CHECK(read_text(stray(3), {.categorical = {"x"}}).X.columns() == 50);
  for (const std::string cell : {"inf", "1e999", "#DIV/0!", "(5)"})
    CHECK_REFUSED("'" + cell + "' is not a number", read_text("x,y\n1,0\n2,1\n" + cell + ",0\n4,1\n"));
  CHECK_REFUSED("'$0' is not a number",
                read_text(column_of(50, [](std::size_t i) { return '$' + std::to_string(i % 5); })));
  for (const std::string date : {"2024-01-0", "31/01/202", "1.2.202", "3 Jan 202", "12:0"})
    CHECK_REFUSED("is a date or a time",
                  read_text(column_of(50, [&](std::size_t i) { return date + std::to_string(1 + i % 3); })));
  CHECK_REFUSED("ids or free text.\nTo leave it out, give --drop x",
                read_text(column_of(50, [](std::size_t i) { return "p" + std::to_string(i); })));
  CHECK(read_text(column_of(50, [](std::size_t i) {
          return i % 3 == 0 ? std::string("10-19") : "20-29";
        })).X.columns() == 1);
  CHECK(read_text("x,y\nmarket1,0\ndecile3,1\n").X.columns() == 1);
  CHECK(has_note(read_text(column_of(50, [](std::size_t i) { return std::to_string(i); })), "'x' counts the rows"));
}

TEST_CASE("levels that differ only in case are neither merged nor split silently") {
  const std::string genes = "x,y\nAA,0\nAa,1\nAA,1\naa,0\n";
  CHECK_REFUSED("line 3, column 1 ('x'): 'Aa' differs from 'AA' (line 2) only in letter case", read_text(genes));
  CHECK(names_of(read_text(genes, {.letter_case = xl::LetterCase::keep})) == Texts{"x=Aa", "x=aa"});
  const xl::Dataset merged = read_text("x,y\nÉvry,0\névry,1\nÉvry,1\nAlbi,0\n", {.letter_case = xl::LetterCase::merge});
  CHECK(names_of(merged) == Texts{"x=Évry"});
  CHECK(values_of(read_text_for(merged, "x,y\nÉVRY,0\n").X) == Doubles{1});
  CHECK_REFUSED("Unicode forms", read_text("x,y\ncaf\u00E9,0\ncafe\u0301,1\n"));
}

TEST_CASE("rows with missing cells are dropped and counted, or imputed") {
  const std::string text = "x,town,w,y\n1,a,1,0\nNA,b,1,1\n4,?,2,1\nnan,NULL,1,0\n7,b,3,1\n5,c,1,\n";
  const xl::Dataset dropped = read_text(text, {.weights = "w"});
  CHECK(values_of(dropped.X) == Doubles{1, 0, 7, 1});
  CHECK(dropped.dropped_rows == std::vector<std::size_t>{1, 2, 3, 5});
  CHECK(has_note(dropped, "2 in 'x', 2 in 'town', 1 in 'y'"));
  const xl::Dataset imputed = read_text(text, {.reference = {{"town", "b"}}, .weights = "w", .impute = true});
  CHECK(values_of(imputed.X) == Doubles{1, 1, 5, 0, 4, 0, 5, 0, 7, 0});
  CHECK(values_of(read_text_for(imputed, "x,town,y\n,new,0\n").X) == Doubles{5, 0});

  const xl::Dataset coded = read_text("x,y\n-999,0\n1,1\n-999.0,1\n2,0\n", {.missing = {"-999"}});
  CHECK(coded.rows_dropped == 2);
  CHECK(read_text_for(coded, "x,y\n-999,0\n").rows_dropped == 1);
  CHECK(names_of(read_text("x,y\nEU,0\nNA,1\nNa,1\n", {.not_missing = {"NA"}, .letter_case = xl::LetterCase::keep}))
            .size() == 2);
  CHECK_REFUSED("column 'x' has no values", read_text("x,z,y\n,1,0\n,2,1\n"));
  CHECK_REFUSED("every row has a missing cell", read_text("x,z,y\n1,,0\n,2,1\n"));
}

TEST_CASE("a file for a model is matched by name, and its unseen levels are named") {
  const xl::Dataset training = read_text(houses);
  const xl::ReadOptions unlabelled{.labelled = false};
  for (const char* text : {"SIZE;extra;Town;rooms\n7;x;Rome;3\n", "3,Rome,7,no\n", "3,Rome,7\n"})
    CHECK(values_of(read_text_for(training, text, unlabelled).X) == Doubles{3, 0, 1, 7});
  const std::string text = "rooms,town,size\n1,Ulm,2\n,,\n3,Oslo,4\n";
  const xl::Dataset data = read_text_for(training, text, unlabelled);
  CHECK(data.dropped_rows == std::vector<std::size_t>{0, 1});
  CHECK(has_note(data, "In 1 row, 'town' has a level that the model has not met: 'Ulm'"));
  CHECK(values_of(read_text_for(training, text, {.labelled = false, .unseen = xl::Unseen::reference}).X) ==
        Doubles{1, 0, 0, 2, 3, 1, 0, 4});
  CHECK_REFUSED("the model needs 'size'", read_text_for(training, "rooms,town\n1,Oslo\n", unlabelled));
  CHECK_REFUSED("line 2, column 3 ('size'): 'big' is not a number",
                read_text_for(training, "rooms,town,size\n1,Oslo,big\n", unlabelled));
  CHECK_REFUSED("line 2, column 4 ('y'): the label 'maybe' is not one of",
                read_text_for(training, "rooms,town,size,y\n1,Oslo,2,maybe\n"));
  CHECK_REFUSED("the model was fitted on a table", read_text_for(training, "1 1:2 2:3\n"));
}

TEST_CASE("a stream that meets a new level ends with the model that had it from the start") {
  const auto rows = [](const std::string& town) { return repeated("1,a,2,0\n3,b,1,1\n2," + town + ",5,1\n", 20); };
  const std::string header = "x,town,z,y\n";
  const xl::Dataset all = read_text(header + rows("b") + rows("c"));
  Model expected({.l2 = 0.01});
  expected.partial_fit(all.X.dense(), all.y, all.classes);

  const xl::Dataset first = read_text(header + rows("b"));
  xl::SavedModel saved{Model({.l2 = 0.01}), first.encoding};
  saved.model.partial_fit(first.X.dense(), first.y, first.classes);
  xl::read_batches(TemporaryFile(header + rows("c")).path(), saved, {.unseen = xl::Unseen::add},
                   [&](const xl::DataBatch& batch, const xl::ReadReport& so_far) {
                     xl::add_levels(saved, so_far.encoding);
                     saved.model.partial_fit(batch.X.dense(), batch.y, so_far.classes);
                   });
  CHECK(saved.encoding == all.encoding);
  CHECK(distance(saved.model, expected) < 1e-12);
}

}  // namespace table_encoding_tests
