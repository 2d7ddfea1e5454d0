// Batch gradient descent on testSet.txt, from chapter 5 of Harrington's "Machine Learning in Action".

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <xlogistic/xlogistic.hpp>

#include "support/chart.hpp"
#include "support/data_folder.hpp"
#include "support/points.hpp"

namespace {

namespace xl = xlogistic;
using examples::Mark;

struct Arguments {
  std::string file;
  xl::BatchGradientDescent solver{.learning_rate = 0.001, .iterations = 500};
  std::string start = "normal";
  std::uint64_t seed = 1;
  std::string picture = "test_set.svg";
};

struct Dataset {
  std::string description;
  std::string credit;
  examples::LabelledPoints points;
};

/// The score is intercept + w1 * x1 + w2 * x2.
struct Weights {
  double intercept = 0;
  double w1 = 0;
  double w2 = 0;
};

Dataset load(const Arguments& arguments) {
  if (!arguments.file.empty()) return {arguments.file, "", examples::read_points(arguments.file)};
  const std::filesystem::path file = examples::data_folder() / "textbook" / "testSet.txt";
  if (std::filesystem::exists(file)) {
    return {file.string(), "testSet.txt: Harrington, Machine Learning in Action, chapter 5",
            examples::read_points(file)};
  }
  std::cout << "There is no " << file.string() << "; `./run data` fetches it. Using a stand-in.\n";
  return {"two seeded clouds", "Generated data: two seeded clouds", examples::two_clouds()};
}

xl::Start starting_values(const Arguments& arguments) {
  if (arguments.start == "normal") return xl::Start::normal(arguments.seed).values(2, 1);
  const double value = arguments.start == "ones" ? 1 : 0;
  return {.coefficients = {value, value}, .intercepts = {value}};
}

/// Two points where the score is zero, beyond both ends of the data. None if there is no such line.
std::vector<examples::Point> boundary(const Weights& w, const examples::LabelledPoints& points) {
  const double norm = std::hypot(w.w1, w.w2);
  if (norm == 0) return {};
  double reach = 1;
  for (const double feature : points.features) reach = std::max(reach, 2 * std::abs(feature));
  // Stepping along the line from its point nearest the origin serves a vertical line too.
  const examples::Point normal{w.w1 / norm, w.w2 / norm};
  const double offset = -w.intercept / norm;
  return {{offset * normal.x - reach * normal.y, offset * normal.y + reach * normal.x},
          {offset * normal.x + reach * normal.y, offset * normal.y - reach * normal.x}};
}

examples::Chart boundary_chart(const examples::LabelledPoints& points, const Weights& initial, const Weights& fitted) {
  examples::Series ones{.label = "class 1", .mark = Mark::squares, .colour = "#d62728"};
  examples::Series zeros{.label = "class 0", .mark = Mark::dots, .colour = "#2ca02c"};
  for (std::size_t i = 0; i < points.labels.size(); ++i) {
    (points.labels(i) == 1 ? ones : zeros).points.push_back({points.features(i, 0), points.features(i, 1)});
  }
  const examples::Series before{.label = "initial line",
                                .points = boundary(initial, points),
                                .mark = Mark::dashed_line,
                                .colour = "#777777",
                                .widens_axes = false};
  const examples::Series after{
      .label = "final line", .points = boundary(fitted, points), .colour = "#0072b2", .widens_axes = false};
  return {.title = "Decision boundary", .x = {"x1"}, .y = {"x2"}, .series = {ones, zeros, before, after}};
}

examples::Chart cost_chart(const std::vector<double>& history) {
  examples::Series cost{.label = "cost on the training points"};
  for (std::size_t step = 0; step < history.size(); ++step) {
    cost.points.push_back({static_cast<double>(step), history[step]});
  }
  return {.title = "Cost by step", .x = {"step"}, .y = {"mean cross-entropy"}, .series = {cost}};
}

std::ostream& operator<<(std::ostream& out, const Weights& w) {
  return out << w.intercept << ' ' << w.w1 << ' ' << w.w2;
}

void run(const Arguments& arguments) {
  const Dataset data = load(arguments);
  const auto& [X, y] = data.points;
  std::cout << "Data: " << data.description << ", " << y.size() << " points\n";

  const xl::Start start = starting_values(arguments);
  xl::LogisticRegression<double> model;
  xl::FitOptions options;
  options.start = start;
  options.record_objective = true;
  const xl::FitReport report = model.fit(X, y, arguments.solver, options);
  if (report.status == xl::Status::diverged) throw std::runtime_error(report.message);

  const Weights initial{start.intercepts[0], start.coefficients[0], start.coefficients[1]};
  const Weights fitted{model.intercepts()(0), model.coefficients()(0, 0), model.coefficients()(0, 1)};
  std::cout << std::fixed << std::setprecision(6) << "Start: " << initial << " (intercept, w1, w2)\n"
            << "Steps: " << report.iterations << '\n'
            << "Weights: " << fitted << '\n'
            << "Mean cross-entropy: " << report.objective << '\n'
            << "Accuracy: " << std::setprecision(2) << 100 * model.accuracy(X, y) << " %\n";

  const std::array charts{boundary_chart(data.points, initial, fitted), cost_chart(report.objective_history)};
  examples::draw_charts(charts, data.credit).save(arguments.picture);
  std::cout << "Picture: " << arguments.picture << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  Arguments arguments;
  CLI::App app("Fits a line between two classes of points, by batch gradient descent.");
  app.option_defaults()->always_capture_default();
  app.add_option("file", arguments.file, "Rows of two features, then a label of 0 or 1");
  app.add_option("--steps", arguments.solver.iterations, "Steps of descent")->check(CLI::Range(0, 100'000'000));
  app.add_option("--rate", arguments.solver.learning_rate, "Learning rate");
  app.add_option("--start", arguments.start, "Starting weights")->check(CLI::IsMember({"normal", "ones", "zeros"}));
  app.add_option("--seed", arguments.seed, "Seed of the normal starting weights");
  app.add_option("--picture", arguments.picture, "SVG file for the two panels");
  CLI11_PARSE(app, argc, argv);
  run(arguments);
} catch (const std::exception& error) {
  std::cerr << "test_set: " << error.what() << '\n';
  return 1;
}
