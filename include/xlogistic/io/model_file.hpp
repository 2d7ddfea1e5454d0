#pragma once

// Models as JSON files, exact to the bit. docs/model-files.md has the format. Needs nlohmann-json.

#include "xlogistic/core/standard.hpp"

#ifdef XLOGISTIC_HAS_CXX20

#include <cstdint>
#include <filesystem>
#include <istream>
#include <ostream>

#include "xlogistic/core/engine.hpp"
#include "xlogistic/io/output_file.hpp"
#include "xlogistic/io/saved_model.hpp"

namespace xlogistic {

inline constexpr std::uint64_t model_file_version = 2;

namespace detail {

void write_model(std::ostream& out, const LogisticRegression<double>& model, const Encoding& encoding,
                 Execution execution);
void write_model(std::ostream& out, const LogisticRegression<float>& model, const Encoding& encoding,
                 Execution execution);

}  // namespace detail

/// Writes nothing if the model is not fitted, or disagrees with the encoding.
template <Real Scalar>
void save_model(std::ostream& out, const LogisticRegression<Scalar>& model, const Encoding& encoding = {},
                Execution execution = {}) {
  detail::write_model(out, model, encoding, execution);
}

/// An earlier file stays whole unless this succeeds.
template <Real Scalar>
void save_model(const std::filesystem::path& path, const LogisticRegression<Scalar>& model,
                const Encoding& encoding = {}, Execution execution = {}) {
  OutputFile file(path);
  save_model(file.stream(), model, encoding, execution);
  file.commit();
}

/// Reads to the end of the stream.
SavedModel load_model(std::istream& in);
SavedModel load_model(const std::filesystem::path& path);

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/io/model_file.ipp"
#endif

#endif
