#pragma once

#include "xlogistic/io/input/foreign_formats.hpp"
#include "xlogistic/io/libsvm/recognize.hpp"
#include "xlogistic/io/read_data.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "xlogistic/io/array/array_reader.hpp"
#include "xlogistic/io/libsvm/libsvm_reader.hpp"
#include "xlogistic/io/table/table_reader.hpp"

namespace xlogistic::detail {

inline const char* format_name(Format format) {
  return format == Format::table ? "a table" : format == Format::libsvm ? "a LIBSVM file" : "an array";
}

/// Empty for a file that says nothing, such as an empty one.
inline std::optional<Format> find_format(Source& source, const ReadOptions& options, const Request& request) {
  if (options.format == Format::array || (!options.format && (is_npy(source) || is_idx(source)))) return Format::array;
  refuse_foreign_binary(source);
  const std::string sample = read_sample(source);
  if (sample.find_first_not_of(" \t\r\n") == std::string::npos) return {};
  if (options.format) return options.format;
  if (const char* const what = foreign_text_format(sample); what != nullptr && !options.skip)
    fail(source.name(), ": this is ", what);
  if (request.encoding && request.encoding->format != Format::array && !looks_like_libsvm(sample)) {
    // A LIBSVM row may be only a label.
    const bool is_bare = sample.find_first_of(",;|") == std::string::npos;
    if (request.encoding->format == Format::table || is_bare) return request.encoding->format;
  }
  return looks_like_libsvm(sample) ? Format::libsvm : Format::table;
}

/// An option that did nothing would leave the user with another model than they asked for.
inline void require_fitting_options(Format format, const ReadOptions& options, const std::string& file) {
  const auto refuse = [&](bool is_given, const char* option) {
    if (is_given) fail(file, ": ", option, " does not apply to ", format_name(format));
  };
  refuse(format != Format::array && !options.labels.empty(), "--labels");
  refuse(format != Format::libsvm && options.first_index, "--first-index");
  refuse(format == Format::libsvm && !options.label.empty(), "--label");
  if (format == Format::table) return;
  refuse(!options.features.empty(), "--features");
  refuse(!options.drop.empty(), "--drop");
  refuse(!options.categorical.empty(), "--categorical");
  refuse(!options.numeric.empty(), "--numeric");
  refuse(!options.reference.empty(), "--reference");
  refuse(!options.weights.empty(), "--weights");
  refuse(!options.offset.empty(), "--offset");
  refuse(!options.cluster.empty(), "--cluster");
  refuse(!options.missing.empty(), "--missing");
  refuse(options.impute, "--impute");
}

/// The format of all the ranks' files.
inline Format agree_on_format(std::optional<Format> mine, const Team* team, const std::string& file) {
  std::optional<Format> format;
  bool differ = false;
  for (const std::optional<Format>& theirs : gathered(team, mine)) {
    differ = differ || (format && theirs && format != theirs);
    if (theirs) format = theirs;
  }
  together(team, [&] {
    if (differ) fail("the ranks' files have different formats");
    if (!format) fail(file, ": the file is empty");
  });
  return *format;
}

/// Ranks that each read a part of different bytes would lose rows without a word.
inline void require_one_file(const std::filesystem::path& path, const Team& team) {
  std::error_code failure;
  const std::vector<std::uintmax_t> sizes = gathered(&team, std::filesystem::file_size(path, failure));
  if (std::ranges::count(sizes, sizes[0]) == std::ssize(sizes) && sizes[0] != static_cast<std::uintmax_t>(-1)) return;
  together(&team, [&] {
    fail(without_controls(path.string()),
         ": ranks can share only a regular file that is the same on each; name one file for each rank");
  });
}

XLOGISTIC_ENGINE ReadReport read_file(const std::filesystem::path& path, const ReadOptions& options,
                                      const Request& request) {
  if (options.team && request.in_batches) fail("ranks cannot read a file in batches");
  if (!options.labelled && !request.encoding) fail("only a file that is read for a model can go without labels");
  std::optional<Source> source;
  const std::optional<Format> found =
      together(options.team, [&] { return find_format(source.emplace(path, options.encoding), options, request); });
  if (shares_file(options)) require_one_file(path, *options.team);
  const Format format = agree_on_format(found, options.team, source->name());
  ReadReport report{request.encoding ? *request.encoding : Encoding{format}, request.classes};
  together(options.team, [&] {
    require_fitting_options(format, options, source->name());
    // Bare features suit any model, but only a model's own table has the names and levels that it needs.
    if ((format == Format::table) != (report.encoding.format == Format::table))
      fail(source->name(), ": this is ", format_name(format), ", but the model was fitted on ",
           format_name(report.encoding.format));
  });
  if (format == Format::table) TableReader(options, request, report).read(*source);
  if (format == Format::libsvm) LibsvmReader(options, request, report).read(*source);
  if (format == Format::array) ArrayReader(options, request, report).read(*source);
  note_pooled_labels(options.team, report);
  return report;
}

}  // namespace xlogistic::detail
