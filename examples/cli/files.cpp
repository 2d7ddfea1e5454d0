#include "cli/files.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <system_error>
#include <vector>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include <xlogistic/core/printable.hpp>
#include <xlogistic/io/liblinear.hpp>
#include <xlogistic/io/model_file.hpp>
#include <xlogistic/io/read_data.hpp>

namespace cli {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  if (a.empty() || b.empty() || (fs::exists(a, ignored) && !fs::is_regular_file(a, ignored))) return false;
  return fs::equivalent(a, b, ignored) ||
         fs::weakly_canonical(fs::absolute(a), ignored) == fs::weakly_canonical(fs::absolute(b), ignored);
}

/// Only a resumed stream may replace what it read: its own model.
void refuse_overwriting(const Arguments& arguments) {
  std::vector<fs::path> taken{arguments.read.labels};
  for (const std::string& data : arguments.data) taken.emplace_back(data == "-" ? "/dev/stdin" : data);
  for (const std::string& output : {arguments.model_out, arguments.report, arguments.output}) {
    for (const fs::path& other : taken) {
      if (is_same_file(output, other))
        throw xl::Error(xl::printable(output) + " is named twice, and writing it would lose the other");
    }
    taken.insert(taken.end(), {output, arguments.model_in});
  }
}

xl::SavedModel read_either_format(std::istream& in) {
  return (in >> std::ws).peek() == 's' ? xl::read_liblinear(in) : xl::load_model(in);  // from "solver_type"
}

}  // namespace

xl::Dataset read_training_data(const Arguments& arguments) {
  xl::ReadOptions options = arguments.read;
  // A launcher gives standard input to the first rank, and none to the others.
  options.ranks_share_file = arguments.data.size() == 1 && arguments.data[0] != "-";
  return xl::read_data(arguments.data[arguments.data.size() > 1 ? options.team->rank() : 0], options);
}

xl::SavedModel read_model(const std::string& path) try {
  if (path == "-") return read_either_format(std::cin);
  std::ifstream file(path, std::ios::binary);
  if (!file) throw xl::Error("cannot open the file: " + std::generic_category().message(errno));
  return read_either_format(file);
} catch (const xl::Error& error) {
  throw xl::Error((path == "-" ? "standard input" : xl::printable(path)) + ": " + error.what());
}

Outputs::Outputs(const Arguments& arguments) {
  xl::together(arguments.read.team, [&] {
    if (!arguments.is_writer()) return;
    refuse_overwriting(arguments);
    if (arguments.model_out == "-" || arguments.report == "-")
      throw xl::Error("--model and --report need a file, since the results go to standard output");
    if (!arguments.model_out.empty()) model_.emplace(arguments.model_out);
    if (!arguments.report.empty()) report_.emplace(arguments.report);
    if (!arguments.output.empty() && arguments.output != "-") result_.emplace(arguments.output);
  });
}

std::ostream& Outputs::result() { return result_ ? result_->stream() : std::cout; }

void Outputs::flush() {
  for (auto* file : {&result_, &report_, &model_}) {
    if (*file) (*file)->stream().flush();
  }
  flush_standard_output();
}

void Outputs::commit() {
  flush();
  for (auto* file : {&result_, &report_, &model_}) {
    if (*file) (*file)->commit();
  }
}

Destination destination_of_result(const Arguments& arguments) {
  const bool is_standard = arguments.output.empty() || arguments.output == "-";
  if (is_standard && isatty(1) != 0) return Destination::terminal;
  std::error_code ignored;
  const fs::path path = is_standard ? "/dev/stdout" : arguments.output;
  if (fs::is_character_file(path, ignored) && fs::canonical(path, ignored) != "/dev/null") return Destination::terminal;
  return fs::is_other(path, ignored) ? Destination::pipe : Destination::file;
}

bool has_earlier_model(const Arguments& arguments) {
  std::error_code ignored;
  return fs::is_regular_file(arguments.model_out, ignored) && fs::file_size(arguments.model_out, ignored) > 0;
}

void tell(std::string_view line) { std::cerr << xl::printable(line) << '\n'; }

void flush_standard_output() {
  if (!std::cout.flush()) throw xl::Error("cannot write standard output: " + std::generic_category().message(errno));
}

}  // namespace cli
