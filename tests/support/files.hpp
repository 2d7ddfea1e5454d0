#pragma once

#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <xlogistic/io/read_array.hpp>
#include <xlogistic/io/read_data.hpp>

#include "support/data.hpp"

namespace test {

/// The made-up files that come with the tests.
inline std::filesystem::path cases_folder() { return std::filesystem::path(__FILE__).parent_path() / "../cases"; }

inline std::filesystem::path data_file(const std::string& name) {
  const char* folder = std::getenv("XLOGISTIC_DATA");
  return std::filesystem::path(folder != nullptr ? folder : "data") / name;
}

inline Data read_table(const std::string& name, const xl::ReadOptions& options = {}) {
  const xl::Dataset read = xl::read_data(data_file(name), options);
  Data data{Table::from_shape({read.X.rows(), read.X.columns()}), Labels::from_shape({read.X.rows()})};
  for (std::size_t i = 0; i < data.rows(); ++i) {
    data.y(i) = static_cast<int>(read.y[i]);
    for (std::size_t j = 0; j < data.columns(); ++j) data.x(i, j) = read.X(i, j);
  }
  return data;
}

}  // namespace test
