#include <charconv>
#include <iostream>
#include <string>
#include <vector>

#include <xlogistic/core/printable.hpp>
#include <xlogistic/io/read_data.hpp>

#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/scoring.hpp"

namespace cli {
namespace {

/// A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first.
std::string csv_cell(std::string text) {
  const bool is_number = text.find_first_not_of("0123456789.", 1) == std::string::npos && text.size() > 1;
  if (text.find_first_of("=+-@\t\r") == 0 && (!is_number || text[0] != '-')) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

/// A file gets the label as it is. A pipe may end at a terminal, so it gets only the controls that text is made of.
std::string label_for(Destination destination, const std::string& label) {
  if (destination == Destination::file) return label;
  return xl::printable(label, destination == Destination::pipe ? U"\t\n" : U"");
}

/// One line for each row of the file: its label and each class's probability, or empty cells.
class PredictionWriter {
 public:
  PredictionWriter(const xl::SavedModel& saved, const Arguments& arguments)
      : saved_(saved), arguments_(arguments), text_("prediction") {
    const Destination destination = destination_of_result(arguments);
    for (const std::int64_t label : saved.model.classes()) {
      const std::string name = label_for(destination, saved.encoding.class_name(label));
      labels_.push_back(csv_cell(name));
      text_ += ',' + csv_cell("p(" + name + ')');
    }
    text_ += '\n';
  }

  /// The header waits for the first batch, so that a file of the wrong kind prints nothing.
  void write(const xl::DataBatch& batch, std::ostream& out) {
    const auto probabilities = probabilities_of(saved_.model, batch, arguments_);
    auto dropped = batch.dropped_rows.begin();
    for (std::size_t row = 0, scored = 0; row < batch.X.rows() + batch.dropped_rows.size(); ++row) {
      if (dropped != batch.dropped_rows.end() && *dropped == row) {
        text_.append(labels_.size(), ',');
        ++dropped;
      } else {
        add_cells({probabilities.data() + scored++ * labels_.size(), labels_.size()});
      }
      text_ += '\n';
    }
    out << text_;
    text_.clear();
    flush_standard_output();
  }

 private:
  void add_cells(std::span<const double> probabilities) {
    text_ += labels_[predicted_class(probabilities, arguments_)];
    for (const double probability : probabilities) {
      char cell[32] = {','};
      text_.append(cell, std::to_chars(cell + 1, std::end(cell), probability).ptr);
    }
  }

  const xl::SavedModel& saved_;
  const Arguments& arguments_;
  std::vector<std::string> labels_;
  std::string text_;
};

}  // namespace

ExitCode predict(const Arguments& arguments) {
  Outputs outputs(arguments);
  const xl::SavedModel saved = read_model_to_score(arguments);
  xl::ReadOptions options = arguments.read;
  options.labelled = false;
  PredictionWriter writer(saved, arguments);
  ProgressLine progress(arguments);
  const xl::ReadReport data = xl::read_batches(arguments.data[0], saved, options,
                                               [&](const xl::DataBatch& batch, const xl::ReadReport& so_far) {
                                                 writer.write(batch, outputs.result());
                                                 // Lines on the terminal are progress enough.
                                                 if (&outputs.result() != &std::cout)
                                                   progress.show(std::to_string(so_far.rows_used) + " rows");
                                               });
  progress.clear();
  outputs.commit();
  for (const std::string& note : data.notes) tell(note);
  if (data.rows_dropped > 0) {
    std::cerr << "The lines of " << data.rows_dropped << " of the " << data.rows_dropped + data.rows_used
              << " rows are empty."
              << (data.encoding.format == xl::Format::table
                      ? " A model that is fitted with --impute scores every row.\n"
                      : " They have NaN.\n");
  }
  return success;
}

}  // namespace cli
