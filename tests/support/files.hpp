#pragma once

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <string>
#include <vector>
#include <xlogistic/io/read_file.hpp>

#include "support/data.hpp"

namespace test {

inline std::filesystem::path data_file(const std::string& name) {
  const char* folder = std::getenv("XLOGISTIC_DATA");
  return std::filesystem::path(folder != nullptr ? folder : "data") / name;
}

using Words = std::vector<std::string>;

/// The words of each line after the first `skipped`; commas, colons and white space divide them.
inline std::vector<Words> words_of(std::string text, std::size_t skipped) {
  std::ranges::replace_if(
      text, [](char c) { return c == ',' || c == ':'; }, ' ');
  std::istringstream lines(text);
  std::vector<Words> rows;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    rows.emplace_back(std::istream_iterator<std::string>(words), std::istream_iterator<std::string>());
  }
  return {rows.begin() + static_cast<std::ptrdiff_t>(skipped), rows.end()};
}

/// `convert` gives a row's label and then its features.
template <std::invocable<const Words&> Convert>
Data table_of(const std::vector<Words>& rows, const Convert& convert) {
  Data data{Table::from_shape({rows.size(), convert(rows.front()).size() - 1}), Labels::from_shape({rows.size()})};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::vector<double> values = convert(rows[i]);
    data.y(i) = static_cast<int>(values[0]);
    std::copy(values.begin() + 1, values.end(), &data.x(i, 0));
  }
  return data;
}

template <std::invocable<const Words&> Convert>
Data read_table(const std::string& name, std::size_t skipped, const Convert& convert) {
  return table_of(words_of(xl::detail::read_file(data_file(name)), skipped), convert);
}

}  // namespace test
