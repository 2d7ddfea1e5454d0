#include <cstddef>
#include <iostream>

#include <xlogistic/io/c_header.hpp>
#include <xlogistic/io/liblinear.hpp>
#include <xlogistic/io/model_file.hpp>
#include <xlogistic/io/onnx.hpp>

#include "cli/commands.hpp"
#include "cli/files.hpp"

namespace cli {
namespace {

/// LIBLINEAR's format holds only numbers, so its user must supply what the encoding did.
void say_what_is_left_out(const xl::Encoding& encoding) {
  if (encoding.format == xl::Format::table)
    std::cerr << "LIBLINEAR's features are this model's terms, in order, counted from 1 and without the intercept.\n";
  if (encoding.format == xl::Format::libsvm && encoding.first_index == 0)
    std::cerr << "LIBLINEAR counts features from 1, so add 1 to each index of a file that counts from 0.\n";
  for (std::size_t label = 0; label < encoding.class_names.size(); ++label)
    tell("LIBLINEAR's label " + std::to_string(label) + " stands for " + encoding.class_names[label] + '.');
}

}  // namespace

ExitCode export_model(const Arguments& arguments) {
  Outputs outputs(arguments);
  const xl::SavedModel saved = read_model(arguments.model_in);
  if (arguments.to == "onnx" && destination_of_result(arguments) == Destination::terminal)
    throw xl::Error("an ONNX model is binary, so it is not written to a terminal; give --output");
  std::ostream& out = outputs.result();
  if (arguments.to == "c") xl::write_c_header(out, saved, arguments.prefix);
  if (arguments.to == "onnx") xl::write_onnx(out, saved);
  if (arguments.to == "liblinear") xl::write_liblinear(out, saved);
  if (arguments.to == "json") xl::save_model(out, saved.model, saved.encoding);
  outputs.commit();
  if (arguments.to == "liblinear") say_what_is_left_out(saved.encoding);
  return success;
}

}  // namespace cli
