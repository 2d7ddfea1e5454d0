// Selects genes that tell two kinds of leukaemia apart, by a cross-validated lasso on the data of Golub et al.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <exception>
#include <iomanip>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <xlogistic/io/read_data.hpp>
#include <xlogistic/xlogistic.hpp>

#include "support/chart.hpp"
#include "support/data_folder.hpp"

namespace {

namespace xl = xlogistic;
using Result = xl::CrossValidation<double>;

struct Samples {
  explicit Samples(const std::string& file)
      : data(xl::read_data(file, {.label = "1"})), genes(data.encoding.feature_names(data.X.columns())) {
    if (data.classes.size() != 2) throw std::runtime_error(file + ": the first column must hold two classes");
  }

  xl::Dataset data;
  std::vector<std::string> genes;

  [[nodiscard]] std::string kind(std::size_t place) const { return data.encoding.class_name(data.classes[place]); }
};

double deviation(const Samples& samples, std::size_t gene) {
  return xt::stddev(xt::view(samples.data.X.dense(), xt::all(), gene))();
}

/// The genes in a model, the strongest first, each with its coefficient for one standard deviation.
std::vector<std::pair<std::size_t, double>> chosen_genes(const Samples& samples,
                                                         const xl::LogisticRegression<double>& model) {
  std::vector<std::pair<std::size_t, double>> chosen;
  for (std::size_t gene = 0; gene < samples.genes.size(); ++gene) {
    const double coefficient = model.coefficients()(0, gene);
    if (coefficient != 0) chosen.emplace_back(gene, coefficient * deviation(samples, gene));
  }
  std::sort(chosen.begin(), chosen.end(),
            [](const auto& a, const auto& b) { return std::abs(a.second) > std::abs(b.second); });
  return chosen;
}

std::vector<examples::Marker> markers(const Result& result) {
  return {{result.best_strength(), "best"}, {result.one_standard_error_strength(), "1 s.e."}};
}

examples::Chart paths_chart(const Samples& samples, const Result& result) {
  std::vector<examples::Series> lines(samples.genes.size());
  for (std::size_t s = 0; s < result.path.size(); ++s) {
    for (const auto& [gene, effect] : chosen_genes(samples, result.path.model(s))) {
      auto& points = lines[gene].points;
      if (points.empty()) {
        for (const double strength : result.path.strengths()) points.push_back({strength, 0});
        lines[gene].colour = "#b8b8b8";
      }
      points[s].y = effect;
    }
  }
  const auto strongest = chosen_genes(samples, result.model);
  for (std::size_t rank = 0; rank < std::min<std::size_t>(5, strongest.size()); ++rank) {
    const std::size_t gene = strongest[rank].first;
    const examples::Series named{.label = samples.genes[gene], .points = std::move(lines[gene].points)};
    lines.push_back(named);
  }
  std::erase_if(lines, [](const examples::Series& line) { return line.points.empty(); });
  return {"Coefficient paths",
          {"strength of the lasso", true},
          {"coefficient × standard deviation"},
          lines,
          markers(result)};
}

examples::Chart validation_chart(const Result& result) {
  examples::Series loss{
      .label = "mean ± standard error", .mark = examples::Mark::dots, .errors = result.standard_errors};
  for (std::size_t s = 0; s < result.path.size(); ++s)
    loss.points.push_back({result.path.strengths()[s], result.scores[s]});
  return {"Validation curve", {"strength of the lasso", true}, {"held-out log loss"}, {loss}, markers(result)};
}

}  // namespace

int main(int argc, char** argv) try {
  std::string file = (examples::data_folder() / "tables" / "golub.csv.gz").string();
  std::string picture = "select_genes.svg";
  xl::CrossValidationOptions validation;
  CLI::App app("Selects genes by a cross-validated lasso.");
  app.option_defaults()->always_capture_default();
  app.add_option("file", file, "A header, then for each sample its class and one number for each gene");
  app.add_option("--folds", validation.folds, "Number of folds");
  app.add_option("--seed", validation.seed, "Seed of the folds");
  app.add_option("--picture", picture, "SVG file for the two panels");
  CLI11_PARSE(app, argc, argv);

  const Samples samples(file);
  for (const std::string& note : samples.data.notes) std::cout << note << '\n';
  const Result result = xl::cross_validate(samples.data.X.dense(), samples.data.y, {.standardize = true}, validation);

  std::cout << "Data: " << samples.data.y.size() << " samples, " << samples.genes.size() << " genes; "
            << samples.kind(1) << " against " << samples.kind(0) << '\n'
            << std::fixed << std::setprecision(4) << "Best strength: " << result.best_strength() << ", with "
            << result.path.nonzeros(result.best) << " genes and held-out log loss " << result.scores[result.best]
            << '\n'
            << "Out-of-fold AUC: " << xl::roc_auc(samples.data.y, result.out_of_fold)
            << " (a little hopeful: the same folds chose the strength)\n"
            << "Within one standard error, at strength " << result.one_standard_error_strength()
            << ", the effect of one deviation is:\n";
  for (const auto& [gene, effect] : chosen_genes(samples, result.path.model(result.one_standard_error))) {
    std::cout << std::setw(10) << effect << "  " << samples.genes[gene] << '\n';
  }
  const std::array charts{paths_chart(samples, result), validation_chart(result)};
  examples::draw_charts(charts, app.count("file") == 0 ? "Data: Golub et al. (1999)" : "").save(picture);
  std::cout << "Picture: " << picture << '\n';
} catch (const std::exception& error) {
  std::cerr << "select_genes: " << error.what() << '\n';
  return 1;
}
