// Tables as people save them.

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <xlogistic/io/table/layout.hpp>

#include "io/reading.hpp"
#include "support/files.hpp"

namespace table_layout_tests {

using namespace test;

TEST_CASE("a table gives the clean file's result, however it was saved") {
  const std::string clean = "size,owner,y\n1.5,yes,1\n-2000,no,0\n3,no,1\n";
  for (const std::string& text : Texts{
           clean,
           gzipped(clean),
           "\xEF\xBB\xBF" + clean,
           "size,owner,y\r\n1.5,yes,1\r-2000,no,0\n3,no,1",
           "size;owner;y\n1,5;yes;1\n-2.000;no;0\n3;no;1\n",
           "size\towner\ty\n1,5\tyes\t1\n-2\u00A0000\tno\t0\n3\tno\t1\n",
           "size|owner|y\n1.5|yes|1\n-2,000|no|0\n3|no|1\n",
           "size,owner,y\n\"1,5\",yes,1\n-2000,no,0\n3,no,1\n",
           "  size   owner y\n  1.5   yes 1 \n-2000 \t no 0\n3 no 1\n",
           "size , owner , y\n 1.5 , yes , 1\n\u22122e3, no, 0\n+3.0, no, 1.0\n",
           "\"size\",\"owner\",\"y\"\n\"1.5\",\"yes\",\"1\"\n \"-2000\" ,\"no\",\"0\"\n\"3\",\"no\",\"1\"\n",
           "'size'\t'owner'\t'y'\n1.5\t'yes'\t1\n-2000\t'no'\t0\n3\t'no'\t1\n",
           "size,owner,y\n1.5,YES,1\n-2000,No,0\n3,no,1\n",
           "\n\nsize,owner,y\n1.5,yes,1\n  \n,,\n-2000,no,0\n3,no,1\n,,\n\n",
           "size,owner,y,\n1.5,yes,1,\n-2000,no,0,\n3,no,1,\n",
           "size,owner,y\n1.5,yes,1,\n-2000,no,0,\n3,no,1,\n",
           "Houses\n" + clean,
           "Houses,,\n,,\n" + clean,
           "Houses, flats, and huts\n\n" + clean,
           "Exported,2024-01-02\nRows,3\n\n" + clean,
           "# made by hand\n# size,owner,y\n1.5,yes,1\n-2000,no,0\n3,no,1\n",
           "sep=:\nsize:owner:y\n1.5:yes:1\n-2000:no:0\n3:no:1\n",
           ",size,owner,y\n0,1.5,yes,1\n1,-2000,no,0\n2,3,no,1\n",
           "Unnamed: 0,size,owner,y\n0,1.5,yes,1\n1,-2000,no,0\n2,3,no,1\n",
           "\"size\" \"owner\" \"y\"\n\"a\" 1.5 \"yes\" 1\n\"b\" -2000 \"no\" 0\n\"c\" 3 \"no\" 1\n",
       }) {
    CAPTURE(text);
    for (const std::string label : {"", "Y"}) {
      const xl::Dataset data = read_text(text, {.label = label});
      CHECK(values_of(data.X) == Doubles{1.5, 1, -2000, 0, 3, 0});
      CHECK(data.y == Wholes{1, 0, 1});
      CHECK(names_of(data) == Texts{"size", "owner=yes"});
      CHECK(data.rows_dropped == 0);
    }
  }
}

TEST_CASE("a first row is a header only if it looks like one") {
  CHECK(read_text("1,2,0\n3,4,1\n").X.rows() == 2);
  CHECK(read_text("1,5;2,5;0\n3;4;1\n").X(0, 1) == 2.5);
  CHECK(read_text("1,5 2,5 0\n3,5 4,5 1\n").X(0, 1) == 2.5);
  CHECK(read_text("NA,2,0\n3,4,1\n5,6,0\n").rows_dropped == 1);
  CHECK(read_text(",,0\n3,4,1\n5,6,0\n").rows_dropped == 1);
  CHECK(read_text("a,x,p\nb,x,q\na,z,p\n").X.rows() == 3);
  CHECK(read_text("colour,shape,kind\na,x,p\nb,x,q\na,z,p\n").X.rows() == 3);
  CHECK(names_of(read_text("0,1,0\n" + repeated("0.5,6.5,0\n8.1,9,1\n", 5))) == Texts{"0", "1"});
  CHECK(read_text("0,1,0\n1,1,1\n0,0,1\n").X.rows() == 3);
  CHECK_REFUSED("cannot tell", read_text("0,1,2,3\n5,6,7,0\n8,9,1,1\n"));
  CHECK_REFUSED("cannot tell", read_text("smoker,drinker,outcome\nsmoker,never,ill\nnever,drinker,well\n"));
  CHECK(read_text("# made by run 7 of 9\n1 2 0\n3 4 1\n").X.rows() == 2);
  CHECK(names_of(read_text(",,x,y\n0,a,1,0\n1,a,2,1\n")) == Texts{"x"});
  CHECK(names_of(read_text("2019,2020,y\n5,6,0\n8,9,1\n")) == Texts{"2019", "2020"});

  const std::string unclear = "7,8,rare\n" + repeated("1,2,a\n3,4,b\n", 20);
  CHECK_REFUSED("line 1: cannot tell whether '7', '8', 'rare' is a header or a row", read_text(unclear));
  CHECK(read_text(unclear, {.header = true}).X.rows() == 40);
  CHECK(read_text(unclear, {.categorical = {"column3"}, .header = false}).X.rows() == 41);
  CHECK(names_of(read_text("a,b,c\nd,e,f\n1,2,0\n3,4,1\n", {.skip = 1})) == Texts{"d", "e"});
}

TEST_CASE("a mark that may be decimal or group thousands is asked for") {
  CHECK_REFUSED("line 2, column 1 ('x'): '1.234' may have decimals or thousands", read_text("x;y\n1.234;0\n5;1\n"));
  CHECK(read_text("x;y\n1.234;0\n5;1\n", {.decimal = ','}).X(0, 0) == 1234);
  CHECK(read_text("x;y\n1.234;0\n5;1\n", {.decimal = '.'}).X(0, 0) == 1.234);
  CHECK_REFUSED("Give the decimal mark", read_text("x,y\n\"1,234\",0\n5,1\n"));
  CHECK(read_text("x,y\n\"1,234\",0\n5,1\n", {.decimal = '.'}).X(0, 0) == 1234);
}

TEST_CASE("no column's cells make another's group thousands") {
  CHECK_REFUSED("'2.500' may have decimals or thousands", read_text("x\ty\n950\t0\n2.500\t1\n"));
  CHECK_REFUSED("line 80002", read_text("x;y\n" + repeated("1;0\n2;1\n", 40'000) + "1.234;0\n"));
  CHECK_REFUSED("'5,123' is not a number", read_text("x;version;y\n5,123;2.1;0\n6,001;2.2;1\n", {.drop = {"version"}}));
  CHECK(read_text("x,list,y\n5.123,\"1,2\",0\n6.001,\"2,3\",1\n").X(0, 0) == 5.123);
  CHECK(read_text("x;z;y\n5,123;2,1;0\n6,001;2,2;1\n").X(0, 0) == 5.123);
}

TEST_CASE("a short file for a model is read by what the model knows") {
  const auto rows = [](const xl::Dataset& training, const std::string& text) {
    return read_text_for(training, text, {.labelled = false});
  };
  const xl::Dataset commas = read_text("a;y\n1,5;0\n2;1\n");
  CHECK(values_of(rows(commas, "a\n9,5\n10,25\n").X) == Doubles{9.5, 10.25});
  CHECK(values_of(rows(commas, "9,125\n").X) == Doubles{9.125});
  CHECK_REFUSED("--decimal", rows(commas, "a\n2.500\n"));
  CHECK(rows(commas, "a\n1\n\n2\n").dropped_rows == std::vector<std::size_t>{1});
  CHECK(values_of(rows(read_text("a,y\n1.5,0\n2,1\n"), "id\ta\n1\t2.500\n").X) == Doubles{2.5});

  const xl::Dataset words = read_text("p,f,0\nq,m,1\np,m,1\n");
  CHECK(values_of(rows(words, "q,f\n").X) == Doubles{1, 0});
  CHECK(rows(words, "q,\np,m\nq,f\n").dropped_rows == std::vector<std::size_t>{0});
  CHECK_REFUSED("cannot tell", rows(words, "new,other\np,m\n"));

  const xl::Dataset bare = read_text("1,2,0\n3,4,1\n");
  CHECK(values_of(rows(bare, "column2,column1\n1,10\n").X) == Doubles{10, 1});
  CHECK(values_of(rows(bare, ",0,1\n0,10,2\n").X) == Doubles{10, 2});
  CHECK(values_of(rows(read_text("2019,2020,y\n5,6,0\n8,9,1\n"), "2020,2019\n1,2\n").X) == Doubles{2, 1});
  CHECK_REFUSED("'3' is outside", rows(read_text("a,b,y\n1,2,0\n3,4,1\n"), "a,b\n1,250,3\n"));
}

TEST_CASE("a broken table is refused with its line, column and cell") {
  CHECK_REFUSED("line 4: the row has 2 cells, but the table has 3",
                read_text("a,b,y\r\n1,2,0\r\n\r\n1,2\r\n3,4,1\r\n"));
  CHECK_REFUSED("line 1: the row has 2 cells", read_text("1,0\n1,2,0\n3,4,1\n"));
  CHECK_REFUSED("line 3, column 4: '9' is outside the table's 3 columns", read_text("a,b,y\n1,2,0\n1,2,0,9\n3,4,1\n"));
  CHECK_REFUSED("line 2, column 3: '0' is outside", read_text("a,y\n1.5,2,0\n1.5,4,1\n"));
  CHECK_REFUSED("line 5, column 1 ('a'): '\"open,1?", read_text("a,y\nx,0\n\"two\nlines\",1\n\"open,1\nx,0\n"));
  CHECK_REFUSED("never closed", read_text("a,y\nx,0\nz,1\n\"" + repeated("1,2\n", 600'000)));
  CHECK_REFUSED("line 3, column 1 ('a'): 'say': text follows", read_text("a,y\nx,0\n\"say \"hi\"\",1\nx,1\n"));
  CHECK_REFUSED("longer than the limit",
                read_text("a,y\nx,0\n" + std::string(xl::limits::cell_bytes + 1, 'x') + ",1\n"));
  CHECK_REFUSED("the file is empty", read_text(" \n"));
  CHECK_REFUSED("there are no rows", read_text("a,b,y\n"));
  CHECK_REFUSED("workbook", read_text("PK\3\4 and so on"));
  CHECK_REFUSED("no-such-file: cannot open", xl::read_data("no-such-file"));
  CHECK_REFUSED("directory", xl::read_data("."));
  const std::string packed = gzipped("a,y\n" + repeated("1,0\n2,1\n", 50'000));
  CHECK_REFUSED("truncated", read_text(packed.substr(0, packed.size() - 5)));
}

TEST_CASE("text is UTF-8 unless its encoding is given") {
  const std::string latin = "city,y\nZ\xFCrich,0\nBern,1\n";
  CHECK_REFUSED("line 2, column 1 ('city'): 'Z?rich' is not UTF-8", read_text(latin));
  CHECK(names_of(read_text(latin, {.encoding = "latin1"})) == Texts{"city=Zürich"});
  CHECK_REFUSED("line 2: the text is not ASCII", read_text(latin, {.encoding = "ASCII"}));
  CHECK_REFUSED("no encoding named", read_text(latin, {.encoding = "Klingon"}));
  std::string wide = "\xFF\xFE";
  for (const char c : "city,y\n" + repeated("Z\xFCrich,0\nBern,1\n", 20'000)) wide += {c, '\0'};
  CHECK_REFUSED("give --encoding", read_text(wide));
  CHECK(read_text(wide, {.encoding = "UTF-16"}).X.rows() == 40'000);
}

TEST_CASE("numbers are those of strtod, and rows keep their order and lines, across chunks and threads") {
  Random random(3);
  const auto digits = [&](double most) {
    std::string text;
    for (auto count = static_cast<int>(random.uniform() * most); count >= 0; --count)
      text += static_cast<char>('0' + static_cast<int>(random.uniform() * 10));
    return text;
  };
  std::string text = "a,b,c,d,e,f,note,y\r\n";
  Doubles expected;
  constexpr std::size_t rows = 12'000;
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < 6; ++j) {
      std::string cell =
          (random.uniform() < 0.3 ? "-" : "") + digits(9) + (random.uniform() < 0.7 ? '.' + digits(18) : "");
      if (random.uniform() < 0.1) cell += "e-" + digits(2);
      if (i % 5 == 0) cell = "0";
      expected.push_back(std::strtod(cell.c_str(), nullptr));
      text += cell + ',';
    }
    text += i % 2 == 0 ? "\"one,\r\n\"\"two\"\"\",0\r\n" : "5\" disk,1\r\n";
  }
  const std::string with_short_row = text + "1,2\r\n" + text;
  for (const std::size_t threads : {1U, 3U}) {
    const xl::ReadOptions options{.drop = {"note"}, .execution = {threads}};
    CHECK((values_of(read_text(text, options).X) == expected));
    CHECK_REFUSED("line 18002: the row has 2 cells", read_text(with_short_row, options));
  }
}

TEST_CASE("long numbers are rounded as strtod rounds them, even just beside the middle of two doubles") {
  xl::detail::Random random(3);
  std::string text = "a,y\n";
  Doubles expected;
  for (std::size_t i = 0; i < 60'000; ++i) {
    const double below = (random.uniform() - 0.3) * std::pow(10.0, 30 * random.uniform() - 12);
    const long double middle = (static_cast<long double>(below) + std::nextafter(below, 1e300)) / 2;
    char cell[64];
    if (i % 3 == 0) std::snprintf(cell, sizeof cell, "%.18Le", middle);
    if (i % 3 == 1) std::snprintf(cell, sizeof cell, "%.*Lg", static_cast<int>(15 + i % 5), middle);
    if (i % 3 == 2) std::snprintf(cell, sizeof cell, "%.*E", static_cast<int>(i % 19), below);
    expected.push_back(std::strtod(cell, nullptr));
    text.append(cell).append(i % 2 == 0 ? ",0\n" : ",1\n");
  }
  CHECK((values_of(read_text(text).X) == expected));
}

TEST_SUITE("public data") {
  TEST_CASE("csv-spectrum's cells are those of its JSON") {
    std::size_t cases = 0;
    for (const auto& entry : std::filesystem::directory_iterator(data_file("formats/csv-spectrum"))) {
      std::filesystem::path path = entry.path();
      if (path.extension() != ".csv") continue;
      CAPTURE(path);
      xl::detail::Source source(path);
      const xl::detail::TableLayout layout(source, {}, xl::detail::MissingCells(nullptr), nullptr);
      nlohmann::json rows;
      for (const auto& record : xl::detail::read_records(xl::detail::read_sample(source), layout.delimiter, 1, 100)) {
        nlohmann::json& row = rows.emplace_back();
        for (std::size_t j = 0; j < record.cells.size(); ++j) row[layout.names.at(j)] = record.cells[j];
      }
      CHECK(rows.dump() == nlohmann::json::parse(std::ifstream(path.replace_extension(".json"))).dump());
      ++cases;
    }
    CHECK(cases == 11);
  }

  TEST_CASE("public files have their published shapes") {
    const auto check = [](const char* name, std::size_t rows, std::size_t columns, std::size_t classes,
                          const xl::ReadOptions& options = {}) {
      CAPTURE(name);
      const xl::Dataset data = xl::read_data(data_file(name), options);
      CHECK(data.X.rows() == rows);
      CHECK((data.encoding.format == xl::Format::table ? data.encoding.columns.size() : data.X.columns()) == columns);
      CHECK(data.classes.size() == classes);
    };
    check("textbook/horseColicTraining.txt", 299, 22, 2);
    check("textbook/horseColicTest.txt", 67, 22, 2);
    check("tables/adult.data.gz", 30'162, 15, 2);
    check("tables/adult.data.gz", 32'561, 15, 2, {.not_missing = {"?"}});
    check("tables/bank-full.csv.gz", 45'211, 17, 2);
    check("tables/winequality-red.csv", 1'599, 12, 6);
    check("tables/golub.csv.gz", 72, 7'130, 2, {.label = "class"});
    check("sparse/heart_scale", 270, 13, 2);
    check("sparse/a9a.gz", 32'561, 123, 2);
    check("sparse/a9a.t.gz", 16'281, 122, 2);
    check("sparse/news20.svm.gz", 11'314, 130'107, 20);
    check("formats/svmlight/svmlight_classification.txt", 6, 21, 4);
    check("formats/svmlight/svmlight_invalid_order.txt", 1, 15, 1);
    check("mnist/t10k-images-idx3-ubyte.gz", 10'000, 784, 10, {.labels = data_file("mnist/t10k-labels-idx1-ubyte.gz")});
    CHECK_REFUSED("line 1: the label 'python'", xl::read_data(data_file("formats/svmlight/svmlight_invalid.txt")));
    CHECK_REFUSED("line 2: the label '1,0' is a list",
                  xl::read_data(data_file("formats/svmlight/svmlight_multilabel.txt")));
  }
}

}  // namespace table_layout_tests
