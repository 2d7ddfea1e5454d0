#include "cli/arguments.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <map>
#include <sstream>

#include <CLI/CLI.hpp>
#include <xlogistic/core/printable.hpp>

namespace cli {
namespace {

using Names = std::vector<std::string>;

/// An option that takes one of some words, and sets the value that goes with it.
template <std::copyable Value>
CLI::Option* add_choice(CLI::App& app, const std::string& name, Value& target,
                        const std::map<std::string, Value>& choices, const std::string& help) {
  Names words;
  for (const auto& choice : choices) words.push_back(choice.first);
  const auto choose = [&target, choices](const std::string& word) { target = choices.at(word); };
  return app.add_option_function<std::string>(name, choose, help)->transform(CLI::IsMember(words, CLI::ignore_case));
}

/// One word each time, so that a file's name can follow.
CLI::Option* add_list(CLI::App& app, const std::string& name, Names& target, const std::string& help) {
  return app.add_option(name, target, help)->delimiter(',')->allow_extra_args(false)->type_name("A,B");
}

/// CLI11's own ranges let NaN through, and print their ends in 300 digits.
CLI::Validator within(double low, double high, const std::string& meaning) {
  const auto check = [=](const std::string& text) {
    double value = 0;
    return CLI::detail::lexical_cast(text, value) && value >= low && value <= high ? "" : text + " is not " + meaning;
  };
  return {check, ""};
}
CLI::Validator at_least_0() { return within(0, 1e300, "a number from 0 up"); }
CLI::Validator positive() { return within(1e-300, 1e300, "a number above 0"); }
CLI::Validator fraction() { return within(0, 1, "from 0 to 1"); }
CLI::Validator inner_fraction() { return within(1e-300, std::nextafter(1.0, 0.0), "between 0 and 1"); }

void add_file_options(CLI::App& app, Arguments& arguments) {
  xl::ReadOptions& read = arguments.read;
  app.add_option("--threads", read.execution.threads, "By default, one for each core")
      ->check(within(1, 1024, "from 1 to 1024"));
  app.option_defaults()->group("The file (what is not given is found from its contents)");
  add_choice(app, "--format", read.format,
             {{"table", xl::Format::table}, {"libsvm", xl::Format::libsvm}, {"array", xl::Format::array}},
             "An array is npy or IDX");
  const auto set_delimiter = [&read](const std::string& word) {
    if (word.size() != 1 && word != "tab" && word != "\\t" && word != "space")
      throw CLI::ValidationError("--delimiter", "give one character, or the word tab or space");
    read.delimiter = word.size() == 1 ? word[0] : word == "space" ? ' ' : '\t';
  };
  app.add_option_function<std::string>("--delimiter", set_delimiter, "One character, tab, or space for runs of spaces");
  add_choice(app, "--decimal", read.decimal, {{".", '.'}, {",", ','}},
             "The decimal mark; the other may group thousands");
  app.add_flag_function(
      "--header,!--no-header", [&read](std::int64_t count) { read.header = count > 0; },
      "Whether the first row names the columns");
  app.add_option("--skip", read.skip, "Lines above the table")->check(at_least_0());
  app.add_option("--encoding", read.encoding, "Of text that is not UTF-8, such as latin1 or UTF-16");
  add_list(app, "--missing", read.missing, "More spellings of a missing cell");
  add_list(app, "--not-missing", read.not_missing,
           "Usual spellings of a missing cell, such as NA, that are values here");
  app.add_option("--first-index", read.first_index, "Of a LIBSVM file: 0 or 1")->check(fraction());
}

CLI::Option* add_no_weights(CLI::App& app, xl::ReadOptions& read) {
  return app
      .add_flag_callback(
          "--no-weights", [&read] { read.model_weights = false; },
          "Count each row once, though the model was fitted with weights")
      ->excludes("--weights");
}

/// A column is a name, or a number from 1.
void add_label_options(CLI::App& app, xl::ReadOptions& read) {
  app.option_defaults()->group("Columns, by name or by number from 1");
  app.add_option("--label", read.label, "The labels; by default the last column");
  app.add_option("--labels", read.labels, "For an npy or IDX file: the file of labels")->type_name("FILE");
  app.add_option("--weights", read.weights, "Counts of observations, or sampling weights");
  app.add_option("--offset", read.offset, "Added to each row's score");
}

void add_fitting_options(CLI::App& app, Arguments& arguments) {
  xl::ReadOptions& read = arguments.read;
  app.add_option("DATA", arguments.data, "A table, LIBSVM, npy or IDX file, gzipped or not; - is standard input")
      ->required();
  app.add_option("--model", arguments.model_out, "Save the model here")->type_name("FILE");
  app.add_option("--report", arguments.report, "Write an HTML page here")->type_name("FILE");
  app.add_flag("--json", arguments.json, "Print one JSON object");
  app.add_flag("--all-terms", arguments.all_terms, "Print every term and column, however many");
  app.add_flag("--odds-ratios", arguments.odds_ratios, "Print odds ratios too");
  add_file_options(app, arguments);
  add_label_options(app, read);
  add_choice(app, "--weight-kind", arguments.weight_kind,
             {{"counts", xl::WeightKind::counts}, {"sampling", xl::WeightKind::sampling}},
             "By default counts if all weights are whole numbers. Sampling (survey) weights get design-based errors");
  app.add_option("--positive", read.positive, "The label of the event; all others are then one class");
  add_list(app, "--features", read.features, "Fit on these; by default on all that have no other use");
  add_list(app, "--drop", read.drop, "Leave these out");
  add_list(app, "--categorical", read.categorical, "These are categories, whatever they hold");
  add_list(app, "--numeric", read.numeric, "These are numbers, though they look like codes or ids");
  const auto set_references = [&read](const Names& pairs) {
    for (const std::string& pair : pairs) {
      const std::size_t equals = pair.find('=');
      if (equals == std::string::npos) throw CLI::ValidationError("--reference", "give COLUMN=LEVEL");
      read.reference.emplace_back(pair.substr(0, equals), pair.substr(equals + 1));
    }
  };
  app.add_option_function<Names>("--reference", set_references, "A category's reference level; by default the first")
      ->allow_extra_args(false)
      ->type_name("COLUMN=LEVEL");
  app.add_option("--cluster", read.cluster, "Rows that share this belong together, in errors and in folds");
  app.add_flag("--impute", read.impute, "Fill missing cells with the mean or commonest level, and keep their rows");
  add_choice(app, "--case", read.letter_case, {{"merge", xl::LetterCase::merge}, {"keep", xl::LetterCase::keep}},
             "For levels that differ only in letter case");

  app.option_defaults()->group("The model");
  app.add_flag_callback(
      "--no-intercept", [&read] { read.intercept = false; }, "Fit no intercept");
  app.add_flag_function(
      "--standardize,!--no-standardize", [&arguments](std::int64_t count) { arguments.standardize = count > 0; },
      "Penalise standardised coefficients; the default only for cv on a table");
  app.add_flag("--balanced", arguments.balanced, "Give every class the same total weight");
  app.add_option("--l1-ratio", arguments.l1_ratio,
                 "The lasso's share of the penalty; by default 0 with -C, and 1 in cv")
      ->check(fraction());
  app.add_option("--tolerance", arguments.tolerance, "Stop within this relative distance of the optimal objective")
      ->check(positive());
  app.add_option("--seed", arguments.seed, "Of shuffles and folds");
}

void add_fit(CLI::App& app, Arguments& arguments) {
  add_fitting_options(app, arguments);
  app.add_option("--l1", arguments.l1, "The lasso's strength, against the mean log-loss")->check(at_least_0());
  app.add_option("--l2", arguments.l2, "The ridge's strength, against the mean log-loss")->check(at_least_0());
  app.get_option("--l1-ratio")
      ->needs(
          app.add_option("-C", arguments.c, "The penalty as scikit-learn and LIBLINEAR give it")->check(positive()));
  app.add_option("--solver", arguments.solver, "By default auto")
      ->transform(
          CLI::IsMember({"auto", "newton", "lbfgs", "proximal-newton", "sgd", "adagrad", "gd"}, CLI::ignore_case));
  app.add_option("--iterations", arguments.iterations, "The most iterations or epochs of a named solver")
      ->check(positive());
  app.add_option("--learning-rate", arguments.learning_rate, "Of sgd, adagrad, gd or a stream")->check(positive());

  app.option_defaults()->group("Statistics, of a fit with no penalty");
  app.add_flag("--no-statistics", arguments.no_statistics,
               "Only the estimates, which is faster with thousands of terms");
  app.add_flag("--firth", arguments.firth, "Firth's fit, which is finite even on separated data");
  app.add_option("--errors", arguments.errors, "hc0 and hc1 are robust")
      ->transform(CLI::IsMember({"classical", "hc0", "hc1"}, CLI::ignore_case));
  app.add_flag("--profile", arguments.profile, "Profile-likelihood intervals");
  app.add_option("--level", arguments.level, "Of the intervals; by default 0.95")->check(inner_fraction());
  app.add_option("--base", arguments.base, "The class that the others are compared with; by default the first");
  app.add_flag("--marginal-effects", arguments.marginal_effects, "Print each term's mean effect on the probability");

  app.option_defaults()->group("Streaming");
  CLI::Option* const stream =
      app.add_flag("--stream", arguments.stream, "One pass in constant memory, by adagrad or sgd");
  add_list(app, "--classes", arguments.read.classes, "Labels that the first rows may lack")->needs(stream);
  app.add_option("--resume", arguments.model_in, "Go on with this model's stream")->type_name("MODEL")->needs(stream);
  add_no_weights(app, arguments.read)->needs("--resume");
}

void add_cv(CLI::App& app, Arguments& arguments) {
  add_fitting_options(app, arguments);
  app.option_defaults()->group("Cross-validation");
  app.add_option("--folds", arguments.folds, "By default 10")->check(within(2, 1e9, "2 or more"));
  app.add_option("--metric", arguments.metric, "By default log-loss")
      ->transform(CLI::IsMember({"log-loss", "auc", "accuracy", "brier"}, CLI::ignore_case));
  app.add_option("--strengths", arguments.strengths, "How many to try; by default 100")
      ->check(within(1, 1e4, "from 1 to 10000"));
  app.add_option("--smallest-ratio", arguments.smallest_ratio,
                 "Of the last strength to the first; by default 1e-4, or 0.01 with more columns than rows")
      ->check(inner_fraction());
  app.add_flag("--one-se", arguments.one_standard_error,
               "Take the strongest penalty within one standard error of the best");
}

void add_model_argument(CLI::App& app, Arguments& arguments) {
  app.add_option("MODEL", arguments.model_in, "Saved by --model, or by LIBLINEAR; - is standard input")->required();
}

void add_scoring_options(CLI::App& app, Arguments& arguments) {
  add_model_argument(app, arguments);
  app.add_option("DATA", arguments.data, "A file like the model's own; - is standard input")
      ->required()
      ->expected(1)
      ->allow_extra_args(false);
  app.add_option("--threshold", arguments.threshold, "Predict the event from this probability up; by default 0.5")
      ->check(fraction());
  add_choice(app, "--unseen", arguments.read.unseen, {{"skip", xl::Unseen::skip}, {"reference", xl::Unseen::reference}},
             "For a level that the model has not met; by default skip");
}

void add_predict(CLI::App& app, Arguments& arguments) {
  add_scoring_options(app, arguments);
  app.add_option("-o,--output", arguments.output, "By default standard output")->type_name("FILE");
  app.add_option("--offset", arguments.read.offset, "The column of offsets, if it has another name than the model's");
  add_file_options(app, arguments);
}

void add_evaluate(CLI::App& app, Arguments& arguments) {
  add_scoring_options(app, arguments);
  app.add_option("--report", arguments.report, "Write an HTML page here")->type_name("FILE");
  app.add_flag("--json", arguments.json, "Print one JSON object");
  add_file_options(app, arguments);
  add_label_options(app, arguments.read);
  add_no_weights(app, arguments.read);
}

void add_export(CLI::App& app, Arguments& arguments) {
  add_model_argument(app, arguments);
  app.add_option("--to,--format", arguments.to, "By default what the output's extension says")
      ->transform(CLI::IsMember({"c", "onnx", "liblinear", "json"}, CLI::ignore_case));
  app.add_option("-o,--output", arguments.output, "By default standard output")->type_name("FILE");
  app.add_option("--prefix", arguments.prefix, "Of the names in a C header; by default model");
}

/// CLI11 could check these, but would list them all in the help.
void check_exclusions(const CLI::App& fit) {
  const std::map<std::string, Names> exclusions{
      {"-C", {"--l1", "--l2"}},
      {"--firth", {"--l1", "--l2", "-C", "--solver", "--tolerance", "--errors", "--cluster", "--balanced"}},
      {"--profile", {"--errors", "--cluster"}},
      {"--errors", {"--cluster"}},
      {"--stream",
       {"-C", "--standardize", "--balanced", "--tolerance", "--iterations", "--firth", "--errors", "--cluster",
        "--profile", "--base", "--marginal-effects"}},
      {"--resume",
       {"--l1", "--l2", "--no-intercept", "--positive", "--features", "--drop", "--categorical", "--numeric",
        "--reference", "--impute", "--case", "--classes"}}};
  for (const auto& [option, others] : exclusions) {
    for (const std::string& other : others) {
      if (fit.count(option) > 0 && fit.count(other) > 0) throw CLI::ExcludesError(option, other);
    }
  }
}

/// The mistakes that no single option shows.
void check_together(Arguments& arguments) {
  const auto refuse = [](bool is_wrong, const std::string& message) {
    if (is_wrong) throw CLI::ValidationError(message);
  };
  const std::size_t ranks = arguments.read.team ? arguments.read.team->size() : 1;
  refuse(arguments.data.size() > 1 && arguments.data.size() != ranks,
         ranks == 1 ? "give one DATA file; the names in a list are joined by commas"
                    : "give one DATA file, or one for each rank");
  refuse(ranks > 1 && (arguments.command != Command::fit || arguments.stream),
         "ranks can only share a fit of all rows at once; run this on one process, with xlogistic");
  refuse(arguments.model_in == "-" && arguments.data == Names{"-"}, "MODEL and DATA cannot both be standard input");

  if (arguments.stream && arguments.solver == "auto" && arguments.model_in.empty()) arguments.solver = "adagrad";
  const bool is_stochastic = arguments.solver == "sgd" || arguments.solver == "adagrad";
  refuse(arguments.stream && !is_stochastic && arguments.solver != "auto", "--stream takes the solver adagrad or sgd");
  refuse(arguments.learning_rate && !is_stochastic && arguments.solver != "gd" && !arguments.stream,
         "--learning-rate needs the solver sgd, adagrad or gd");
  refuse(arguments.iterations && arguments.solver == "auto",
         "--iterations needs --solver; the default runs until it converges");

  if (arguments.command != Command::export_model || !arguments.to.empty()) return;
  const std::map<std::string, std::string> formats{{".h", "c"}, {".onnx", "onnx"}, {".json", "json"}};
  const auto found = formats.find(CLI::detail::to_lower(std::filesystem::path(arguments.output).extension().string()));
  refuse(found == formats.end(), "give --to, or an --output that ends in .h, .onnx or .json");
  arguments.to = found->second;
}

}  // namespace

std::optional<ExitCode> parse(int argc, char** argv, Arguments& arguments) {
  CLI::App app("Logistic regression, from a file to a deployed model.", "xlogistic");
  app.set_version_flag("--version", "xlogistic " XLOGISTIC_VERSION);
  app.require_subcommand(1);
  app.failure_message([](const CLI::App* /*app*/, const CLI::Error& error) {
    return xl::printable(error.what()) + "\nRun with --help for more information.\n";
  });
  app.footer(
      "Exit codes: 0 done, 1 bad input, 2 bad usage, 3 separated or not converged (the results are printed).\n"
      "Only a run that exits with 0 replaces an earlier model file.");
  const auto add = [&](Command command, const char* name, const char* help) -> CLI::App& {
    return *app.add_subcommand(name, help)->callback([&arguments, command] { arguments.command = command; });
  };
  add_fit(add(Command::fit, "fit", "Fit a model, and print its table"), arguments);
  add_cv(add(Command::cv, "cv", "Choose the penalty by cross-validation"), arguments);
  add_predict(add(Command::predict, "predict", "Write a label and probabilities for each row, as CSV"), arguments);
  add_evaluate(add(Command::evaluate, "evaluate", "Measure a model on labelled rows"), arguments);
  add_export(add(Command::export_model, "export", "Write a model as a C header, ONNX or LIBLINEAR"), arguments);
  try {
    app.parse(argc, argv);
    check_exclusions(*app.get_subcommand("fit"));
    check_together(arguments);
    return {};
  } catch (const CLI::ParseError& error) {
    std::ostringstream unheard;
    const bool is_help = (arguments.is_writer() ? app.exit(error) : app.exit(error, unheard, unheard)) == 0;
    return is_help ? success : bad_usage;
  }
}

}  // namespace cli
