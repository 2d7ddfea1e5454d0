// A random table in a random dialect reads back as itself, or stops and names the option that settles it.

#include "io/random_table.hpp"
#include "io/reading.hpp"

namespace table_dialect_tests {

using namespace test;

bool reads_back(const RandomTable& table, const xl::Dataset& data) {
  if (data.encoding.inputs.size() != table.kinds.size()) return false;
  Doubles values;
  Wholes labels;
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    if (std::ranges::any_of(table.rows[i], &RandomTable::Cell::is_missing)) continue;
    labels.push_back(table.labels[i]);
    for (std::size_t j = 0; j < table.kinds.size(); ++j) {
      const RandomTable::Cell& cell = table.rows[i][j];
      const Texts& levels = data.encoding.inputs[j].levels;
      if (cell.level.empty() ? !levels.empty() : std::ranges::count(levels, cell.level) != 1) return false;
      if (levels.empty()) values.push_back(cell.number);
      for (std::size_t k = 1; k < levels.size(); ++k) values.push_back(levels[k] == cell.level ? 1 : 0);
    }
  }
  return values == values_of(data.X) && labels == data.y && data.rows_used + data.rows_dropped == table.rows.size();
}

TEST_CASE("a random table in a random dialect reads back as itself, or stops with a cause") {
  constexpr std::uint64_t tables = 400;
  std::size_t stopped = 0;
  for (std::uint64_t seed = 0; seed < tables; ++seed) {
    const RandomTable table(seed);
    CAPTURE(seed);
    INFO(table.text.substr(0, 200));
    try {
      const xl::Dataset data = read_text(table.text);
      CHECK(reads_back(table, data));
      CHECK(reads_back(table, read_text_for(data, table.text)));
    } catch (const xl::Error& error) {
      ++stopped;
      const std::string message = error.what();
      CHECK_MESSAGE((message.find("--decimal") != std::string::npos || message.find("--header") != std::string::npos),
                    message);
      CHECK(reads_back(table, read_text(table.text, {.decimal = table.decimal, .header = table.has_header})));
    }
  }
  CHECK(stopped < tables / 5);
}

TEST_CASE("a table that mixes notations is refused, or gives each level and number a finite feature") {
  std::size_t read = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    xl::Dataset data;
    try {
      data = read_text(RandomTable(seed, true).text);
    } catch (const xl::Error&) {
      continue;
    }
    ++read;
    CHECK(names_of(data).size() == data.X.columns());
    CHECK(std::ranges::all_of(values_of(data.X), xl::detail::is_finite));
  }
  CHECK(read > 10);
}

}  // namespace table_dialect_tests
