// Ranks that read one table together agree with a single reader.

#include <map>

#include "io/reading.hpp"
#include "support/ranks.hpp"

namespace table_rank_tests {

using namespace test;

std::string all_that_is_said(const xl::ReadReport& report) {
  std::string said = xl::detail::join(report.rows_used, " rows, ", report.cells_imputed, " imputed\n");
  for (const Texts& lines : {report.notes, xl::describe_columns(report.columns)}) {
    for (const std::string& line : lines) said += line + '\n';
  }
  return said;
}

TEST_CASE("ranks that share a table describe it, and number its clusters, as one reader does") {
  std::string text = "n,user_id,who,x,y\n";
  constexpr std::size_t rows = 30'000;
  for (std::size_t i = 0; i < rows; ++i) {
    const std::string x = i == 20'000 ? "-999" : i % 5000 == 1 ? "NA" : std::to_string(i % 50);
    text += xl::detail::join(i, ',', i * 7919 % 100'003, ",1.", i / 1000, ',', x, ',', "abc"[i % 3], '\n');
  }
  const TemporaryFile file(text + "(30000 rows)\n");
  const xl::ReadOptions options{.positive = "a", .cluster = "who", .impute = true};
  const xl::Dataset alone = xl::read_data(file.path(), options);
  CHECK(names_of(alone) == Texts{"x"});
  CHECK(alone.cells_imputed == 6);
  CHECK(has_note(alone, "'b' (10000), 'c' (10000)"));

  std::vector<xl::Dataset> shares(3);
  on_ranks(shares.size(), [&](const xl::Team& team) {
    xl::ReadOptions shared = options;
    shared.team = &team;
    shares[team.rank()] = xl::read_data(file.path(), shared);
    return "";
  });
  std::map<std::int64_t, std::size_t> sizes;
  for (const xl::Dataset& share : shares) {
    CHECK(share.encoding == alone.encoding);
    CHECK(share.rows_used == rows);
    CHECK(all_that_is_said(share) == all_that_is_said(alone));
    for (const std::int64_t cluster : share.clusters) ++sizes[cluster];
  }
  CHECK(sizes.size() == 30);
  CHECK(std::ranges::all_of(sizes, [](const auto& cluster) { return cluster.second == 1000; }));
}

TEST_CASE("a rank whose own file is empty takes the same steps as the others") {
  const TemporaryFile full("id,who,x,y\n7,p,1,a\n3,q,1,b\n5,p,2,c\n");
  const TemporaryFile empty("");
  const Texts said = on_ranks(2, [&](const xl::Team& team) {
    const xl::Dataset data =
        xl::read_data((team.rank() == 0 ? empty : full).path(),
                      {.positive = "a", .cluster = "who", .team = &team, .ranks_share_file = false});
    return xl::detail::join(data.X.columns(), " feature, ", all_that_is_said(data));
  });
  CHECK(said[0].starts_with("1 feature, 3 rows"));
  CHECK(said[0] == said[1]);
}

}  // namespace table_rank_tests
