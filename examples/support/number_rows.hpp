// A small reader of text files that hold one row of numbers on each line.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>

namespace examples {

/// Calls `take` with each row of a file, gzipped or not, whose rows all have `columns` finite numbers.
///
/// Tabs, semicolons, commas or spaces separate the numbers. Empty rows, `# comments` and headings above the first
/// number are skipped. Any other fault throws, naming the file and the line; so does std::invalid_argument from `take`.
void read_number_rows(const std::filesystem::path& path, std::size_t columns,
                      const std::function<void(std::span<const double>)>& take);

}  // namespace examples
