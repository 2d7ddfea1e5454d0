// A small reader of text files that hold one row of numbers on each line.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string_view>

namespace examples {

using Fields = std::span<const std::string_view>;

/// Calls `take` with each row of a file, gzipped or not, and `take_heading` with each line above the first number.
///
/// Tabs, semicolons, commas or spaces separate the numbers. Empty rows and `# comments` are skipped.
///  Any other fault throws, naming the file and the line; so does std::invalid_argument from `take`.
void read_rows(const std::filesystem::path& path, const std::function<void(Fields)>& take_heading,
               const std::function<void(Fields)>& take);

/// Fills `row` from the fields from number `first` on. Throws std::invalid_argument unless they are that many numbers.
void parse_numbers(Fields fields, std::size_t first, std::span<double> row);

/// The same for a file whose rows are all `columns` finite numbers. Headings are skipped.
void read_number_rows(const std::filesystem::path& path, std::size_t columns,
                      const std::function<void(std::span<const double>)>& take);

}  // namespace examples
