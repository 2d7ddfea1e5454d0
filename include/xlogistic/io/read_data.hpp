#pragma once

// Reads a table, a LIBSVM file, an npy file or an IDX file, gzipped or not, as its contents show; "-" is standard
// input. This header needs zlib and fast_float.

#include "xlogistic/core/standard.hpp"

#ifdef XLOGISTIC_HAS_CXX20

#include <concepts>
#include <filesystem>
#include <utility>

#include "xlogistic/core/engine.hpp"
#include "xlogistic/io/dataset.hpp"
#include "xlogistic/io/read_options.hpp"

namespace xlogistic {
namespace detail {

ReadReport read_file(const std::filesystem::path& path, const ReadOptions& options, const Request& request);

inline Dataset read_whole(const std::filesystem::path& path, const ReadOptions& options, Request request) {
  Dataset data;
  request.take = [&](DataBatch& batch, const ReadReport& /*report*/) {
    static_cast<DataBatch&>(data) = std::move(batch);
  };
  static_cast<ReadReport&>(data) = read_file(path, options, request);
  return data;
}

/// A SavedModel.
template <class T>
concept EncodedModel = requires(const T& saved) {
  { saved.encoding } -> std::convertible_to<Encoding>;
  saved.model.classes();
};

template <EncodedModel Saved>
Request request_for(const Saved& saved, TakeBatch take = {}) {
  const auto& classes = saved.model.classes();
  return {&saved.encoding,
          saved.model.coefficients().shape(1),
          {classes.begin(), classes.end()},
          take != nullptr,
          std::move(take)};
}

}  // namespace detail

/// Reads a file to fit on, and learns its encoding. Throws Error, naming the place, if it is bad or ambiguous.
inline Dataset read_data(const std::filesystem::path& path, const ReadOptions& options = {}) {
  return detail::read_whole(path, options, {});
}

/// Reads a file as a SavedModel's own was read.
template <detail::EncodedModel Saved>
Dataset read_data(const std::filesystem::path& path, const Saved& saved, const ReadOptions& options = {}) {
  return detail::read_whole(path, options, detail::request_for(saved));
}

/// Reads a file of any length in bounded memory. The first batch decides the encoding. A later one may add levels or,
/// in a LIBSVM file, features.
inline ReadReport read_batches(const std::filesystem::path& path, const ReadOptions& options, TakeBatch take) {
  return detail::read_file(path, options, {.in_batches = true, .take = std::move(take)});
}

template <detail::EncodedModel Saved>
ReadReport read_batches(const std::filesystem::path& path, const Saved& saved, const ReadOptions& options,
                        TakeBatch take) {
  return detail::read_file(path, options, detail::request_for(saved, std::move(take)));
}

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/io/read_data.ipp"
#endif

#endif
