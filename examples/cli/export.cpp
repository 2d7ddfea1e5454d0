#include <xlogistic/io/c_header.hpp>
#include <xlogistic/io/liblinear.hpp>
#include <xlogistic/io/model_file.hpp>
#include <xlogistic/io/onnx.hpp>

#include "cli/commands.hpp"
#include "cli/files.hpp"

namespace cli {

ExitCode export_model(const Arguments& arguments) {
  Outputs outputs(arguments);
  const xl::SavedModel saved = read_model(arguments.model_in);
  std::ostream& out = outputs.result();
  if (arguments.to == "c") xl::write_c_header(out, saved, arguments.prefix);
  if (arguments.to == "onnx") xl::write_onnx(out, saved);
  if (arguments.to == "liblinear") xl::write_liblinear(out, saved);
  if (arguments.to == "json") xl::save_model(out, saved.model, saved.encoding);
  outputs.commit();
  return success;
}

}  // namespace cli
