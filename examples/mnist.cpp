// MNIST, 0 against the rest, by stochastic gradient ascent: the experiment in Dodo's notes on Li Hang's
// "Statistical Learning Methods".

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <exception>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <xlogistic/xlogistic.hpp>

#include "support/data_folder.hpp"
#include "support/heat_map.hpp"
#include "support/images.hpp"

namespace {

namespace xl = xlogistic;
using Clock = std::chrono::steady_clock;

constexpr double pixel_scale = 1.0 / 255;

struct Arguments {
  std::string folder;
  std::vector<std::string> csv_files;
  xl::SgdAscent solver{.learning_rate = 0.001, .epochs = 200, .shuffle = false};
  int positive_class = 0;
  std::string picture = "mnist.svg";
};

struct Dataset {
  std::string description;
  std::string credit;
  examples::Images train;
  examples::Images test;
};

Dataset read_folder(const std::filesystem::path& folder, const std::string& name, const std::string& credit) {
  return {name + " in " + folder.string(), credit, examples::read_idx_images(folder, "train"),
          examples::read_idx_images(folder, "t10k")};
}

Dataset load(const Arguments& arguments) {
  if (const auto& files = arguments.csv_files; !files.empty()) {
    return {files[0] + " and " + files[1], "", examples::read_csv_images(files[0]),
            examples::read_csv_images(files[1])};
  }
  if (!arguments.folder.empty()) return read_folder(arguments.folder, "the IDX files", "");

  const std::filesystem::path mnist = examples::data_folder() / "mnist";
  if (std::filesystem::exists(mnist)) return read_folder(mnist, "MNIST", "MNIST: LeCun, Cortes and Burges");

  const std::string advice = "There is no " + mnist.string() + "; `./run data` fetches MNIST.";
  const std::filesystem::path fashion = "/usr/share/datasets/fashion-mnist";
  if (!std::filesystem::exists(fashion)) {
    throw std::runtime_error(advice + " Debian's package dataset-fashion-mnist can stand in for it.");
  }
  std::cout << advice << " Using a stand-in, where class 0 is T-shirts.\n";
  return read_folder(fashion, "Fashion-MNIST", "Fashion-MNIST: Xiao, Rasul and Vollgraf");
}

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

xl::LogisticRegression<double> train(const examples::Images& images, const Arguments& arguments) {
  const xt::xtensor<int, 1> is_positive = xt::equal(images.labels, arguments.positive_class);
  const std::size_t epochs = arguments.solver.epochs;
  const auto start = Clock::now();
  const auto show_progress = [&](const xl::Progress& progress) {
    if (progress.iteration % std::max<std::size_t>(epochs / 10, 1) == 0) {
      std::cout << "  epoch " << std::setw(3) << progress.iteration << " of " << epochs << "  log loss "
                << std::setprecision(5) << progress.objective << "  " << std::setprecision(2) << seconds_since(start)
                << " s\n"
                << std::flush;
    }
    return true;
  };

  xl::LogisticRegression<double> model;
  // The pixels stay bytes: the scale is applied inside the kernels.
  const xl::FitReport report =
      model.fit(xl::scaled(images.pixels, pixel_scale), is_positive, arguments.solver, {.progress = show_progress});
  if (report.status == xl::Status::diverged) throw std::runtime_error(report.message);
  std::cout << "Training time: " << seconds_since(start) << " s\n";
  return model;
}

void evaluate(const xl::LogisticRegression<double>& model, const examples::Images& images, int positive_class) {
  const xt::xtensor<int, 1> is_positive = xt::equal(images.labels, positive_class);
  const auto start = Clock::now();
  const double accuracy = model.accuracy(xl::scaled(images.pixels, pixel_scale), is_positive);
  std::cout << "Test time: " << 1000 * seconds_since(start) << " ms\n"
            << "Test errors: " << std::lround((1 - accuracy) * static_cast<double>(is_positive.size())) << " of "
            << is_positive.size() << '\n'
            << "Test accuracy: " << 100 * accuracy << " %\n";
}

void run(const Arguments& arguments) {
  const auto start = Clock::now();
  const Dataset data = load(arguments);
  const std::string task = "class " + std::to_string(arguments.positive_class) + " against the rest";
  std::cout << std::fixed << std::setprecision(2) << "Data: " << data.description << '\n'
            << "Read " << data.train.labels.size() << " training and " << data.test.labels.size() << " test images in "
            << seconds_since(start) << " s\n"
            << "Training " << task << '\n';

  const xl::LogisticRegression<double> model = train(data.train, arguments);
  evaluate(model, data.test, arguments.positive_class);
  std::cout << "Intercept: " << std::setprecision(6) << model.intercepts()(0) << '\n';

  const auto& weights = model.coefficients();
  examples::draw_heat_map({weights.data(), weights.size()}, examples::image_side, "Weight of each pixel, " + task,
                          data.credit)
      .save(arguments.picture);
  std::cout << "Picture: " << arguments.picture << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  Arguments arguments;
  CLI::App app("Tells one MNIST digit from the rest, by stochastic gradient ascent.");
  app.option_defaults()->always_capture_default();
  auto* const folder = app.add_option("--data", arguments.folder, "Folder of the four IDX files, gzipped or not");
  app.add_option("--csv", arguments.csv_files, "Training and test files; each row is a label, then 784 pixels")
      ->expected(2)
      ->default_str("")
      ->excludes(folder);
  app.add_option("--epochs", arguments.solver.epochs, "Passes over the training images")
      ->check(CLI::Range(0, 1'000'000));
  app.add_option("--rate", arguments.solver.learning_rate, "Learning rate");
  app.add_option("--class", arguments.positive_class, "The positive class")->check(CLI::Range(0, 9));
  app.add_option("--picture", arguments.picture, "SVG file for the weights");
  CLI11_PARSE(app, argc, argv);
  run(arguments);
} catch (const std::exception& error) {
  std::cerr << "mnist: " << error.what() << '\n';
  return 1;
}
