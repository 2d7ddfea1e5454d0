// From the graduate admissions data of UCLA's statistical consulting group to a table of odds ratios.

#include <exception>
#include <iostream>
#include <string>

#include <CLI/CLI.hpp>
#include <xlogistic/io/read_data.hpp>
#include <xlogistic/xlogistic.hpp>

#include "support/data_folder.hpp"

namespace xl = xlogistic;

int main(int argc, char** argv) try {
  std::string file = (examples::data_folder() / "tables" / "binary.csv").string();
  CLI::App app("Prints the odds of admission by test score, grades and the rank of the applicant's college.");
  app.add_option("file", file, "A table with the columns admit, gre, gpa and rank")->capture_default_str();
  CLI11_PARSE(app, argc, argv);

  // Rank is a category: each rank but the first gets a column of its own.
  const xl::Dataset data =
      xl::read_data(file, {.label = "admit", .features = {"gre", "gpa", "rank"}, .categorical = {"rank"}});
  for (const std::string& note : data.notes) std::cout << note << '\n';
  const auto X = data.X.dense();

  const xl::Summary summary =
      xl::summarize(X, data.y, {.names = data.encoding.feature_names(data.X.columns()), .profile = true});
  std::cout << summary << '\n' << xl::odds_ratio_table(summary);

  const xl::Summary without_rank = xl::summarize(xt::view(X, xt::all(), xt::range(0, 2)), data.y);
  const xl::LikelihoodRatioTest test = xl::likelihood_ratio_test(without_rank, summary);
  std::cout << "\nRank as a whole: χ² " << test.statistic << " on " << test.degrees_of_freedom << " d.f., p-value "
            << test.p_value << '\n';
} catch (const std::exception& error) {
  std::cerr << "admissions: " << error.what() << '\n';
  return 1;
}
