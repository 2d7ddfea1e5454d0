// Fuzzes the reader that XLOGISTIC_FUZZ_FORMAT names: table, libsvm or array. An input's last byte picks the options.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <xlogistic/io/libsvm/recognize.hpp>
#include <xlogistic/io/model_file.hpp>
#include <xlogistic/io/read_array.hpp>
#include <xlogistic/io/read_data.hpp>
#include <xlogistic/io/table/cursor.hpp>

#include "../io/random_table.hpp"
#include "../io/temporary_file.hpp"

namespace {

namespace xl = xlogistic;

void require(bool holds) {
  if (!holds) std::abort();
}

xl::Format fuzzed_format() {
  static const std::string_view name = std::getenv("XLOGISTIC_FUZZ_FORMAT");
  return name == "table" ? xl::Format::table : name == "libsvm" ? xl::Format::libsvm : xl::Format::array;
}

xl::ReadOptions options_from(unsigned bits, xl::Format format) {
  const auto has = [bits](unsigned bit) { return (bits >> bit & 1U) != 0; };
  xl::ReadOptions options{.format = format, .execution = {1}};
  if (has(0)) options.positive = "1";
  if (has(1) && format != xl::Format::libsvm) options.label = "1";
  if (format != xl::Format::table) return options;
  if (has(2)) options.reference = {{"2", "a"}};
  if (has(3)) options.weights = "3";
  if (has(4)) options.letter_case = xl::LetterCase::merge;
  if (has(5)) options.missing = {"-9"};
  options.impute = has(6);
  options.intercept = !has(7);
  return options;
}

/// Inputs are too short to be cut into chunks, so the cuts are tried apart: each must fall between two records.
void check_cuts(const std::string& text, char delimiter) {
  std::set<std::size_t> ends{0};
  for (xl::detail::Cursor cursor(text, delimiter, 1); cursor.start_record();) {
    const auto start = static_cast<std::size_t>(cursor.at() - text.data());
    for (std::size_t blank = *ends.rbegin(); blank <= start; ++blank) ends.insert(blank);
    while (cursor.has_cell()) {
      cursor.cell();
      if (cursor.fault() != nullptr) return;
    }
    ends.insert(static_cast<std::size_t>(cursor.at() - text.data()));
  }
  const std::size_t cut =
      xl::detail::whole_records(std::string_view(text).substr(0, *ends.rbegin() * 2 / 3), delimiter);
  require(ends.contains(cut));
}

/// What was read must be finite, must fit in a model file, and must read the same for that model.
void check_data(const xl::Dataset& data, const std::filesystem::path& path, const xl::ReadOptions& options) {
  require(data.y.size() == data.X.rows());
  for (const std::vector<std::string>& lines : {data.notes, xl::describe_columns(data.columns)}) {
    for (const std::string& line : lines) require(xl::detail::without_controls(line) == line);
  }
  if (data.classes.size() != 2 || data.X.columns() > 1000) return;
  const std::vector<double> zeros(data.X.columns());
  const xl::SavedModel saved{xl::LogisticRegression<double>::from_coefficients(zeros, {0}, data.classes),
                             data.encoding};
  std::ostringstream file;
  xl::save_model(file, saved.model, saved.encoding);
  if (data.encoding.format == xl::Format::array) return;
  try {
    const xl::Dataset again = xl::read_data(path, saved, options);
    for (std::size_t i = 0; i < data.X.rows() && again.X.rows() == data.X.rows(); ++i) {
      require(again.y[i] == data.y[i]);
      for (std::size_t j = 0; j < data.X.columns(); ++j)
        require(xl::detail::is_finite(data.X(i, j)) && again.X(i, j) == data.X(i, j));
    }
  } catch (const xl::Error&) {
    // The model's names can move the header of a file that has them twice.
    require(data.encoding.format == xl::Format::table);
  }
}

}  // namespace

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t room);

/// Changing bytes seldom arrives at a sound table whose columns mix notations, so some inputs start afresh as one.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size, std::size_t room, unsigned seed) {
  if (fuzzed_format() != xl::Format::table || seed % 16 != 0 || room < 2) return LLVMFuzzerMutate(bytes, size, room);
  std::string text = test::RandomTable(seed, true).text;
  if (text.size() >= room) text.resize(text.find_last_of("\r\n", room - 2) + 1);
  text += static_cast<char>(seed >> 8U & seed >> 16U);
  return text.copy(reinterpret_cast<char*>(bytes), room);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const xl::Format format = fuzzed_format();
  if (size == 0) return 0;
  const std::string text(bytes, bytes + size - 1);
  const xl::ReadOptions options = options_from(bytes[size - 1], format);
  const TemporaryFile file(text);
  if (format == xl::Format::table) check_cuts(text + '\n', ", \t"[size % 3]);
  if (format == xl::Format::libsvm) xl::detail::looks_like_libsvm(text);
  xl::Dataset data;
  try {
    if (format == xl::Format::array) xl::read_array(file.path());
    data = xl::read_data(file.path(), options);
  } catch (const xl::Error& error) {
    std::string message = error.what();
    std::erase(message, '\n');
    require(xl::detail::without_controls(message) == message);
    return 0;
  }
  check_data(data, file.path(), options);
  return 0;
}
