// What a reader says of a table's columns, and the columns that are no features.

#include <set>
#include <xlogistic/io/column_report.hpp>

#include "io/reading.hpp"

namespace column_report_tests {

using namespace test;

TEST_CASE("each column is described as it was read") {
  const xl::Dataset data = read_text(
      "note,age,town,w,who,y\n"
      "a,20,Oslo,1,p,no\nb,NA,Bern,2,q,yes\nc,-999,NA,1,p,yes\nd,,Oslo,0.5,q,no\ne,65.5,Bern,1,r,yes\nf,31,Oslo,3,r,"
      "no\n",
      {.drop = {"note"}, .weights = "w", .cluster = "who"});
  CHECK(xl::describe_columns(data.columns) ==
        Texts{"note: left out",
              "age: numbers from -999 to 65.5; 2 missing, 'NA' (1), empty (1); far from the rest, '-999' (1)",
              "town: 2 levels, 'Bern' (2), 'Oslo' (3); 1 missing, 'NA' (1)", "w: weights from 0.5 to 3",
              "who: 3 clusters", "y: 2 labels, 'no' (3), 'yes' (3)"});
  CHECK(xl::describe_columns(data.columns, 1).size() == 5);
  CHECK(xl::describe_columns(data.columns, 1).back() == "and 2 more columns");
}

TEST_CASE("ranges hold over many chunks, columns and threads") {
  std::string text = "a,b,c,y\n";
  for (int i = 0; i < 30'001; ++i)
    text += xl::detail::join(i % 1000, ',', i == 17 ? "NA" : std::to_string(-i), ',', i % 7 + 0.5, ',', i % 2, '\n');
  for (const std::size_t threads : {1U, 3U}) {
    Doubles ends;
    for (const xl::ColumnReport& column : read_text(text, {.execution = {threads}}).columns) {
      ends.insert(ends.end(), {column.lowest, column.highest});
      CHECK(column.sentinels.empty());
    }
    CHECK(ends == Doubles{0, 999, -30'000, 0, 0.5, 6.5, 0, 0});
  }
}

TEST_CASE("a code for no answer is noticed at either end") {
  const auto sentinels = [](const std::string& rows) {
    return read_text("x,y\n20,0\n45,1\n30,0\n" + rows).columns[0].sentinels;
  };
  using Counts = std::vector<xl::CellCount>;
  CHECK(sentinels("999,1\n998,1\n999,0\n-9,0\n") == Counts{{"-9", 1}, {"999", 2}});
  CHECK(sentinels("999,1\n888,1\n") == Counts{{"999", 1}});
  CHECK(sentinels("999.9,1\n") == Counts{{"999.9", 1}});
  CHECK(sentinels("-99,1\n50000,0\n") == Counts{{"-99", 1}});
  CHECK(sentinels("99,1\n85,0\n").empty());
  CHECK(sentinels("1000,1\n").empty());
}

TEST_CASE("imputed cells are counted in the rows that are kept") {
  const std::string text = "x,g,y\n1,a,0\nNA,,1\n3,b,1\nNA,a,\n";
  const xl::Dataset data = read_text(text, {.impute = true});
  CHECK(data.cells_imputed == 2);
  CHECK(data.X.imputed_cells() == 2);
  CHECK(read_text(text).cells_imputed == 0);
}

TEST_CASE("ids of clusters are compared as text") {
  std::string text = "who,x,y\n";
  for (const char* id :
       {"1.1", "1.10", "1", "1.0", "a", "A", "yes", "YES", "1700000000000000010", "1700000000000000020"})
    text += xl::detail::join(id, ",1,0\n", id, ",2,1\n");
  const xl::Dataset data = read_text(text, {.cluster = "who"});
  for (const Wholes& ids : {data.clusters, read_text_for(data, text, {.cluster = "who"}).clusters}) {
    CHECK(std::set(ids.begin(), ids.end()).size() == 10);
    for (std::size_t i = 0; i < ids.size(); i += 2) CHECK(ids[i] == ids[i + 1]);
  }
}

TEST_CASE("labelled rows for a model have the weights that it was fitted with") {
  const std::string text = "x,n,y\n0,990,0\n1,10,1\n";
  const xl::Dataset training = read_text(text, {.weights = "n"});
  const xl::Dataset again = read_text_for(training, text);
  CHECK(again.weights == Doubles{990, 10});
  CHECK(again.weights_column == "n");
  CHECK(read_text_for(training, "x,n,m,y\n0,990,4,0\n", {.weights = "m"}).weights == Doubles{4});
  CHECK(read_text_for(training, text, {.model_weights = false}).weights.empty());
  CHECK(read_text_for(training, "x,n\n0,NA\n", {.labelled = false}).rows_used == 1);
  const xl::Dataset plain = read_text_for(training, "x,y\n0,0\n");
  CHECK(plain.weights.empty());
  CHECK(has_note(plain, "each row counts once"));
}

TEST_CASE("a column that only tells the rows apart is left out unless it is asked for") {
  const auto table = [](const std::string& name, std::size_t rows, const auto& id) {
    std::string text = "x," + name + ",z,y\n";
    for (std::size_t i = 0; i < rows; ++i) text += xl::detail::join(i % 3, ',', id(i), ',', i % 5, ',', i % 2, '\n');
    return text;
  };
  const auto scattered = [](std::size_t i) { return i * 7919 % 10'007; };
  const auto counting = [](std::size_t i) { return i + 1; };
  const auto is_used = [](const std::string& text, const xl::ReadOptions& options = {}) {
    return read_text(text, options).X.columns() == 3;
  };
  for (const char* name : {"id", "CustomerID", "PassengerId", "patient id", "userid", "id_person", "Account No."})
    CHECK_MESSAGE(!is_used(table(name, 30, scattered)), name);
  for (const char* name : {"paid", "acid", "idle", "income", "number of words", "price index"})
    CHECK_MESSAGE(is_used(table(name, 30, scattered)), name);
  CHECK(!is_used(table("n", 30, counting)));
  CHECK(!is_used(table("id", 30, [](std::size_t i) { return 1'700'000'000'000'000'000 + 10 * i; })));
  CHECK(read_text(table("id", 30, [](std::size_t i) { return "00" + std::to_string(i); })).X.columns() == 2);
  CHECK(is_used(table("dose", 8, counting)));
  CHECK(is_used(table("id", 30, [](std::size_t i) { return i / 2; })));
  CHECK(is_used(table("id", 30, counting), {.numeric = {"id"}}));
  CHECK(is_used(table("id", 30, counting), {.features = {"x", "id", "z"}}));

  CHECK_FALSE(has_note(read_text(table("Year", 60, counting)), "counts the rows"));
  // Long enough for a stream to have a second batch.
  constexpr std::size_t rows = 600'000;
  std::size_t seen = 0;
  std::size_t wrong = 0;
  const auto take = [&](const xl::DataBatch& batch, const xl::ReadReport& /*so_far*/) {
    CHECK(batch.X.rows() < rows);
    for (std::size_t i = 0; i < batch.X.rows(); ++i, ++seen)
      wrong +=
          batch.X(i, 0) == static_cast<double>(seen % 3) && batch.X(i, 1) == static_cast<double>(seen % 5) ? 0U : 1U;
  };
  CHECK(has_note(xl::read_batches(TemporaryFile(table("n", rows, counting)).path(), {}, take), "'n' counts the rows"));
  CHECK(seen == rows);
  CHECK(wrong == 0);
}

}  // namespace column_report_tests
