// The files that a command reads and writes.
#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <string_view>

#include <xlogistic/io/dataset.hpp>
#include <xlogistic/io/output_file.hpp>
#include <xlogistic/io/saved_model.hpp>

#include "cli/arguments.hpp"

namespace cli {

/// This rank's rows of DATA.
xl::Dataset read_training_data(const Arguments& arguments);

/// MODEL, in our format or in LIBLINEAR's.
xl::SavedModel read_model(const std::string& path);

/// Opened before the work, so that a wrong path costs no fit. No file changes until commit().
class Outputs {
 public:
  explicit Outputs(const Arguments& arguments);

  /// Null unless it was asked for.
  std::ostream* model() { return model_ ? &model_->stream() : nullptr; }
  std::ostream* report() { return report_ ? &report_->stream() : nullptr; }
  /// The file of --output, or standard output.
  std::ostream& result();

  void discard_model() { model_.reset(); }
  /// Throws if anything written so far was lost. No file changes.
  void flush();
  /// Comes after all printing. The model is replaced last, so that no later failure can cost the earlier one.
  void commit();

 private:
  std::optional<xl::OutputFile> model_;
  std::optional<xl::OutputFile> report_;
  std::optional<xl::OutputFile> result_;
};

/// Where the result of predict or export goes.
enum class Destination { file, pipe, terminal };
Destination destination_of_result(const Arguments& arguments);

/// Whether the file of --model already holds something.
bool has_earlier_model(const Arguments& arguments);

/// Prints a line on standard error, without its control characters.
void tell(std::string_view line);

/// Throws if anything written to standard output was lost.
void flush_standard_output();

}  // namespace cli
