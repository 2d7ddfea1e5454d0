// What a fit found, ready to be shown as text, as JSON or as a page.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include <xlogistic/io/dataset.hpp>
#include <xlogistic/xlogistic.hpp>

#include "cli/arguments.hpp"
#include "cli/files.hpp"

namespace cli {

struct Validation {
  xl::CrossValidation<double> result;
  /// The number of the strength that was taken.
  std::size_t chosen = 0;
};

struct Outcome {
  xl::ReadReport data{};
  xl::LogisticRegression<double> model{};
  xl::FitReport report{};
  xl::Weighting weighting{};
  /// Empty for a stream, which never sees all its rows with the final model.
  std::optional<double> log_likelihood{};
  /// Only a fit with no penalty has one. Otherwise `withheld` says why there are no errors.
  std::optional<xl::Summary> summary{};
  std::string withheld{};
  std::optional<Validation> validation{};
  /// Of a stream: its last rows had other labels than the rest.
  bool has_drifted = false;

  [[nodiscard]] bool is_stream() const { return !log_likelihood; }
  /// One pass is all that a stream promises.
  [[nodiscard]] bool is_done() const {
    return is_stream() ? report.status != xl::Status::diverged && !has_drifted : report.converged();
  }
  [[nodiscard]] bool has_two_classes() const { return data.classes.size() == 2; }
  [[nodiscard]] std::size_t features() const { return model.coefficients().shape(1); }
  /// Empty with two classes, which need no telling apart.
  [[nodiscard]] xl::ClassNames class_names() const;

  /// A summary's terms, or else the model's own coefficients, with one set for each of K classes.
  void for_each_term(const std::function<void(const xl::Term&)>& visit) const;
  [[nodiscard]] std::size_t term_count() const;
  /// All the terms, unless there are over `most`. Then a digest of the strongest: by z, or else by size.
  [[nodiscard]] std::vector<xl::Term> shown_terms(std::size_t most, std::size_t digest) const;

  /// The report's message, with columns called by their names.
  [[nodiscard]] std::string message() const;
  /// What the weights were taken for, and the option that says otherwise. Empty without weights.
  [[nodiscard]] std::string weights(const Arguments& arguments) const;
  /// A line for each column of a table, as it was read.
  [[nodiscard]] std::vector<std::string> columns(const Arguments& arguments) const;
  /// Sentences on the rows, the weights, the label, the reference levels and the penalty.
  [[nodiscard]] std::vector<std::string> facts(const Arguments& arguments) const;
};

/// "400 rows used and 2 dropped."
std::string describe_rows(const xl::ReadReport& data);
std::string figure(double value, int digits = 6);

void write_text(std::ostream& out, const Outcome& outcome, const Arguments& arguments);
void write_json(std::ostream& out, const Outcome& outcome, const Arguments& arguments);

/// Prints the results and then commits the files. Only a run that succeeds replaces an earlier model.
ExitCode deliver(const Outcome& outcome, const Arguments& arguments, Outputs& outputs);

}  // namespace cli
