#include <csignal>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <new>

#include <xlogistic/core/printable.hpp>

#include "cli/commands.hpp"

namespace cli {
namespace {

ExitCode dispatch(const Arguments& arguments) {
  switch (arguments.command) {
    case Command::fit:
      return arguments.stream ? fit_stream(arguments) : fit(arguments);
    case Command::cv:
      return cross_validate(arguments);
    case Command::predict:
      return predict(arguments);
    case Command::evaluate:
      return evaluate(arguments);
    case Command::export_model:
      return export_model(arguments);
  }
  return bad_usage;
}

/// A message may have several lines.
void tell_failure(const std::exception& error) {
  std::cerr << "xlogistic: " << xl::printable(error.what(), U"\n") << '\n';
}

/// These would end the program without a word. Ignored, they make the write fail, and that is reported.
void report_failed_writes() {
#ifdef SIGPIPE
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
#endif
}

}  // namespace

ExitCode run(int argc, char** argv, const xl::Team* team) {
  report_failed_writes();
  Arguments arguments;
  if (team != nullptr && team->size() > 1) arguments.read.team = team;
  if (const auto code = parse(argc, argv, arguments)) return *code;
  try {
    return dispatch(arguments);
  } catch (const xl::Error& error) {
    if (arguments.is_writer()) tell_failure(error);
    return bad_input;
  } catch (const std::bad_alloc&) {
    std::cerr << "xlogistic: there is not enough memory; fit --stream, or an npy file, needs less\n";
  } catch (const std::exception& error) {
    tell_failure(error);
  }
  // The other ranks know nothing of this failure. Leaving without a farewell makes the launcher end them.
  if (arguments.read.team != nullptr) std::_Exit(bad_input);
  return bad_input;
}

}  // namespace cli
