#include "cli/commands.hpp"

int main(int argc, char** argv) { return cli::run(argc, argv, nullptr); }
