// convert MODEL c|onnx|liblinear|json OUTPUT [PREFIX]. A MODEL whose name does not end in .json is LIBLINEAR's.

#include <clocale>
#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

#include "xlogistic/io/c_header.hpp"
#include "xlogistic/io/liblinear.hpp"
#include "xlogistic/io/model_file.hpp"
#include "xlogistic/io/onnx.hpp"

namespace xl = xlogistic;

int main(int argc, char** argv) try {
  // As in a program that follows its user's locale.
  uselocale(newlocale(LC_NUMERIC_MASK, "", nullptr));
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const std::filesystem::path path = arguments.at(0);
  const std::string& format = arguments.at(1);
  const xl::SavedModel saved = path.extension() == ".json" ? xl::load_model(path) : xl::read_liblinear(path);
  xl::OutputFile file(arguments.at(2));
  if (format == "c") xl::write_c_header(file.stream(), saved, arguments.at(3));
  if (format == "onnx") xl::write_onnx(file.stream(), saved);
  if (format == "liblinear") xl::write_liblinear(file.stream(), saved);
  if (format == "json") xl::save_model(file.stream(), saved.model, saved.encoding);
  file.commit();
} catch (const xl::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
