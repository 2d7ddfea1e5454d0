// The commands. Each throws on bad input.
#pragma once

#include "cli/arguments.hpp"

namespace cli {

ExitCode fit(const Arguments& arguments);
ExitCode fit_stream(const Arguments& arguments);
ExitCode cross_validate(const Arguments& arguments);
ExitCode predict(const Arguments& arguments);
ExitCode evaluate(const Arguments& arguments);
ExitCode export_model(const Arguments& arguments);

/// The whole program, on one process or on each of a team's.
ExitCode run(int argc, char** argv, const xl::Team* team);

}  // namespace cli
