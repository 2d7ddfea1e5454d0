// The files that a command reads and writes.
#pragma once

#include <optional>
#include <ostream>
#include <string>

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
  void commit();

 private:
  std::optional<xl::OutputFile> model_;
  std::optional<xl::OutputFile> report_;
  std::optional<xl::OutputFile> result_;
};

/// Throws if anything written to standard output was lost.
void flush_standard_output();

}  // namespace cli
