// From the graduate admissions data of UCLA's statistical consulting group to a table of odds ratios.

#include <algorithm>
#include <array>
#include <cstddef>
#include <exception>
#include <iostream>
#include <locale>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <CLI/CLI.hpp>
#include <xlogistic/xlogistic.hpp>

#include "support/data_folder.hpp"
#include "support/number_rows.hpp"

namespace {

namespace xl = xlogistic;

/// Columns count by position, so a header that has them in another order must not pass.
void check_header(examples::Fields fields) {
  constexpr std::array<std::string_view, 4> names{"admit", "gre", "gpa", "rank"};
  for (std::size_t place = 0; place < fields.size(); ++place) {
    std::string name(fields[place]);
    for (char& letter : name) letter = std::tolower(letter, std::locale::classic());
    const auto usual = static_cast<std::size_t>(std::find(names.begin(), names.end(), name) - names.begin());
    if (usual < names.size() && usual != place) {
      throw std::runtime_error("the header has " + name + " as column " + std::to_string(place + 1) +
                               ", but the order must be admit, gre, gpa, rank");
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  std::string file = (examples::data_folder() / "tables" / "binary.csv").string();
  CLI::App app("Prints the odds of admission by test score, grades and the rank of the applicant's college.");
  app.add_option("file", file, "Rows of admit (0 or 1), gre, gpa and rank (1 to 4)")->capture_default_str();
  CLI11_PARSE(app, argc, argv);

  // Rank is a category: each rank but the first gets a column of its own.
  std::vector<double> values;
  std::vector<double> admitted;
  examples::read_rows(file, check_header, [&](examples::Fields fields) {
    std::array<double, 4> row{};
    examples::parse_numbers(fields, 0, row);
    const double rank = row[3];
    if (row[0] != 0 && row[0] != 1) throw std::invalid_argument("admit must be 0 or 1");
    if (rank != 1 && rank != 2 && rank != 3 && rank != 4) throw std::invalid_argument("rank must be 1, 2, 3 or 4");
    admitted.push_back(row[0]);
    values.insert(values.end(), {row[1], row[2]});
    for (const double level : {2, 3, 4}) values.push_back(rank == level ? 1 : 0);
  });
  const auto X = xt::adapt(values, std::array<std::size_t, 2>{admitted.size(), 5});

  const xl::Summary summary =
      xl::summarize(X, admitted, {.names = {"gre", "gpa", "rank=2", "rank=3", "rank=4"}, .profile = true});
  std::cout << summary << '\n' << xl::odds_ratio_table(summary);

  const xl::Summary without_rank = xl::summarize(xt::view(X, xt::all(), xt::range(0, 2)), admitted);
  const xl::LikelihoodRatioTest test = xl::likelihood_ratio_test(without_rank, summary);
  std::cout << "\nRank as a whole: χ² " << test.statistic << " on " << test.degrees_of_freedom << " d.f., p-value "
            << test.p_value << '\n';
} catch (const std::exception& error) {
  std::cerr << "admissions: " << error.what() << '\n';
  return 1;
}
