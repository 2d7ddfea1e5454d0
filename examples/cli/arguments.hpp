// What the user asked for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <xlogistic/io/read_options.hpp>
#include <xlogistic/model/weighting.hpp>

namespace cli {

namespace xl = xlogistic;

enum class Command { fit, cv, predict, evaluate, export_model };

enum ExitCode { success = 0, bad_input = 1, bad_usage = 2, no_optimum = 3 };

struct Arguments {
  Command command = Command::fit;
  /// One file, or one for each rank.
  std::vector<std::string> data;
  xl::ReadOptions read;
  /// The model to read: the argument MODEL, or that of --resume.
  std::string model_in;

  double l1 = 0;
  double l2 = 0;
  std::optional<double> c;
  std::optional<double> l1_ratio;
  std::optional<bool> standardize;
  bool balanced = false;
  xl::WeightKind weight_kind = xl::WeightKind::automatic;

  std::string solver = "auto";
  std::optional<double> tolerance;
  std::optional<std::size_t> iterations;
  std::optional<double> learning_rate;
  std::uint64_t seed = 0;
  bool stream = false;

  bool no_statistics = false;
  bool firth = false;
  std::string errors = "classical";
  bool profile = false;
  double level = 0.95;
  std::optional<std::string> base;
  bool odds_ratios = false;
  bool marginal_effects = false;
  bool all_terms = false;

  std::size_t folds = 10;
  std::string metric = "log-loss";
  std::size_t strengths = 100;
  std::optional<double> smallest_ratio;
  bool one_standard_error = false;

  std::optional<double> threshold;
  std::string to;
  std::string prefix = "model";

  std::string model_out;
  std::string report;
  std::string output;
  bool json = false;

  /// Of several ranks, only the first prints and writes.
  [[nodiscard]] bool is_writer() const { return read.team == nullptr || read.team->rank() == 0; }
};

/// Returns an exit code if there is nothing more to do, having printed the help or the mistake.
std::optional<ExitCode> parse(int argc, char** argv, Arguments& arguments);

}  // namespace cli
