#pragma once

#include <cstdlib>
#include <iostream>
#include <string>

namespace bench {

/// The command line of an entrant that works on a stored problem.
struct Arguments {
  std::string folder;
  double seconds = 3;
  std::string answer_file = "/dev/null";

  Arguments(int count, char** words) {
    if (count < 2 || count > 4) {
      std::cerr << "Usage: " << words[0] << " PROBLEM_FOLDER [SECONDS_TO_REPEAT [ANSWER_FILE]]\n";
      std::exit(2);
    }
    folder = words[1];
    if (count > 2) seconds = std::stod(words[2]);
    if (count > 3) answer_file = words[3];
  }
};

}  // namespace bench
