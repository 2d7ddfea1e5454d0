#pragma once

// Files that no reader here takes, known by their first bytes, so that the message can say what they are.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "xlogistic/io/input/source.hpp"

namespace xlogistic::detail {

struct Signature {
  std::string_view bytes;
  const char* what;
  std::size_t offset = 0;
};

inline const char* zip_contents(std::string_view start) {
  const auto has = [&](std::string_view name) { return start.find(name) != std::string_view::npos; };
  if (has("[Content_Types].xml") || has("xl/") || has("docProps/") || has("_rels/") || has("opendocument"))
    return "a workbook (xlsx or ods); save the sheet as CSV";
  if (has(".npy")) return "NumPy's npz archive; save each array with numpy.save, and give the labels with --labels";
  return "a zip archive; unpack it, and save a workbook as CSV";
}

/// What the file is and what to do about it, or null.
inline const char* foreign_binary_format(std::string_view start) {
  using namespace std::string_view_literals;
  static constexpr Signature signatures[] = {
      {"1AY&SY", "packed with bzip2; unpack it, or pipe it in from bzcat", 4},
      {"\xFD\x37zXZ", "packed with xz; unpack it, or pipe it in from xzcat"},
      {"\x28\xB5\x2F\xFD", "packed with zstd; unpack it, or pipe it in from zstdcat"},
      {"\x04\x22\x4D\x18", "packed with lz4; unpack it, or pipe it in from lz4cat"},
      {Gunzip::magic, "packed with gzip twice; unpack it once"},
      {"7z\xBC\xAF", "a 7z archive; unpack it"},
      {"Rar!\x1A", "a RAR archive; unpack it"},
      {"ustar\0"sv, "a tar archive; unpack it", 257},
      {"ustar  \0"sv, "a tar archive; unpack it", 257},
      {"PAR1\x15", "a Parquet file; save the table as CSV"},
      {"ARROW1\0"sv, "an Arrow or Feather file; save the table as CSV"},
      {"\x89HDF", "an HDF5 file; save the data as CSV or npy"},
      {"\xD0\xCF\x11\xE0", "a workbook (xls); save the sheet as CSV"},
      {"SQLite format 3", "an SQLite database; export the table as CSV"},
      {"$FL2@", "an SPSS file; save the table as CSV"},
      {"<stata_dta>", "a Stata file; save the table as CSV"},
      {"\xC2\xEA\x81\x60", "a SAS file; save the table as CSV", 12},
      {"X\n\0\0"sv, "R's rds file; save the table with write.csv"},
      {"\nX\n\0\0"sv, "R's RData file; save the table with write.csv", 4},
      {"MATLAB 5.0 MAT", "a MATLAB file; save the data as CSV"},
      {"MATLAB 7.3 MAT", "a MATLAB file; save the data as CSV"},
      {"\x80\x04\x95", "a Python pickle; save the data as CSV or npy"},
      {"\x80\x05\x95", "a Python pickle; save the data as CSV or npy"},
      {"%PDF-", "a PDF document, not data"}};
  if (start.starts_with("PK\3\4")) return zip_contents(start);
  for (const auto& [bytes, what, offset] : signatures) {
    if (start.substr(std::min(offset, start.size())).starts_with(bytes)) return what;
  }
  return start.starts_with("PAR1") && start.find('\0') != std::string_view::npos
             ? "a Parquet file; save the table as CSV"
             : nullptr;
}

inline void refuse_foreign_binary(Source& source) {
  constexpr std::size_t enough = 512;
  if (const char* const what = foreign_binary_format(source.peek(enough))) fail(source.name(), ": this is ", what);
}

/// The same for text, parts of which could pass for a table.
inline const char* foreign_text_format(std::string_view text) {
  const auto skip_space = [&] { text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size())); };
  if (text.starts_with("%%MatrixMarket")) return "a Matrix Market file; save the data in LIBSVM's format";
  for (skip_space(); text.starts_with('%'); skip_space())
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  std::string start = lower_case(text.substr(0, 64));
  std::erase_if(start, [](char c) { return is_blank(c) || is_line_end(c); });
  if (start.starts_with("@relation"))
    return "Weka's ARFF format; save it as CSV, or give --skip for the lines up to @data and --categorical for its "
           "nominal attributes";
  if (start.starts_with("{\"") || start.starts_with("[{") || start.starts_with("[["))
    return "JSON; save the table as CSV";
  if (start.starts_with("<!doctype") || start.starts_with("<html") || start.starts_with("<?xml"))
    return "a web page or XML; save the table as CSV";
  return start.starts_with("versionhttps://git-lfs") ? "a Git LFS pointer; fetch the data with git lfs pull" : nullptr;
}

}  // namespace xlogistic::detail
