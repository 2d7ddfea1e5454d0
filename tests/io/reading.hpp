// Reading a text as if it were a file.
#pragma once

#include <zlib.h>

#include <cstddef>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>
#include <xlogistic/io/read_data.hpp>
#include <xlogistic/io/saved_model.hpp>

#include "io/temporary_file.hpp"
#include "support/checks.hpp"

namespace test {

using Doubles = std::vector<double>;
using Texts = std::vector<std::string>;
using Wholes = std::vector<std::int64_t>;

inline xl::Dataset read_text(const std::string& text, const xl::ReadOptions& options = {}) {
  return xl::read_data(TemporaryFile(text).path(), options);
}

/// A model of zeros that would have come from `data`.
inline xl::SavedModel model_for(const xl::Dataset& data) {
  const std::size_t outputs = data.classes.size() == 2 ? 1 : data.classes.size();
  return {Model::from_coefficients(Doubles(outputs * data.X.columns()), Doubles(outputs), data.classes), data.encoding};
}

inline xl::Dataset read_text_for(const xl::Dataset& training, const std::string& text,
                                 const xl::ReadOptions& options = {}) {
  return xl::read_data(TemporaryFile(text).path(), model_for(training), options);
}

/// Row by row.
inline Doubles values_of(const xl::DataMatrix& x) {
  Doubles values;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    for (std::size_t j = 0; j < x.columns(); ++j) values.push_back(x(i, j));
  }
  return values;
}

inline Texts names_of(const xl::Dataset& data) { return data.encoding.feature_names(data.X.columns()); }

inline bool has_note(const xl::ReadReport& report, const std::string& part) {
  return std::ranges::any_of(report.notes,
                             [&](const std::string& note) { return note.find(part) != std::string::npos; });
}

inline std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  for (std::size_t n = 0; n < times; ++n) all += text;
  return all;
}

inline std::string gzipped(const std::string& plain) {
  const TemporaryFile file("");
  gzFile stream = gzopen(file.path().string().c_str(), "wb");
  gzwrite(stream, plain.data(), static_cast<unsigned>(plain.size()));
  gzclose(stream);
  std::ifstream packed(file.path(), std::ios::binary);
  return {std::istreambuf_iterator<char>(packed), {}};
}

}  // namespace test
