#pragma once

#include "xlogistic/io/liblinear.hpp"

#include <algorithm>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <istream>
#include <ostream>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <fast_float/fast_float.h>

#include "xlogistic/io/saving/model_text.hpp"

namespace xlogistic {
namespace detail {

/// The words of a LIBLINEAR model. Messages give the line.
class LiblinearWords {
 public:
  explicit LiblinearWords(std::istream& in) : text_(in.rdbuf()) {
    if (!in) fail("the model's stream cannot be read");
  }

  template <Printable... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail("line ", line_, ": ", parts...);
  }

  /// Skips white space, and tells whether anything follows.
  bool has_more() {
    for (; is_space(text_->sgetc()); text_->sbumpc()) line_ += text_->sgetc() == '\n' ? 1U : 0U;
    return text_->sgetc() != end;
  }

  const std::string& word(const char* expected) {
    constexpr std::size_t longest = 1000;
    if (!has_more()) refuse("the file is truncated: it ends before ", expected);
    word_.clear();
    for (int c = text_->sgetc(); !is_space(c); c = text_->snextc()) {
      // LIBLINEAR puts a space after every number, so one without it may have lost digits.
      if (c == end) refuse("the file is truncated: no space or line break follows ", shown(word_));
      if (word_.size() == longest) refuse("expected ", expected, ", but found ", shown(word_));
      word_ += static_cast<char>(c);
    }
    return word_;
  }

  void expect(const char* keyword) {
    if (word(keyword) != keyword) refuse("expected ", keyword, " of a LIBLINEAR model, but found ", shown(word_));
  }

  std::int64_t integer(const char* name) {
    word(name);
    std::int64_t value = 0;
    if (!took_all(std::from_chars(word_.data(), word_.data() + word_.size(), value)))
      refuse(name, " must be a whole number, but is ", shown(word_));
    return value;
  }

  double number(const char* name) {
    word(name);
    double value = 0;
    if (!took_all(fast_float::from_chars(word_.data(), word_.data() + word_.size(), value)) || !is_finite(value))
      refuse(name, " must be a finite number, but is ", shown(word_));
    return value;
  }

 private:
  static constexpr int end = std::istream::traits_type::eof();

  static bool is_space(int c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

  template <class Result>
    requires requires(Result result) { result.ec; }
  [[nodiscard]] bool took_all(Result result) const {
    return result.ec == std::errc() && result.ptr == word_.data() + word_.size();
  }

  std::streambuf* text_;
  std::string word_;
  std::size_t line_ = 1;
};

struct LiblinearHeader {
  /// The weights are for the first.
  std::int64_t labels[2] = {};
  std::size_t features = 0;
  /// The value of one more feature, which every row has. Negative if there is none.
  double bias = -1;
};

inline LiblinearHeader read_liblinear_header(LiblinearWords& words) {
  words.expect("solver_type");
  if (const std::string& solver = words.word("the solver's name");
      solver != "L2R_LR" && solver != "L1R_LR" && solver != "L2R_LR_DUAL") {
    words.refuse("solver_type ", shown(solver), " is not logistic regression; train with -s 0, -s 6 or -s 7");
  }
  words.expect("nr_class");
  const std::int64_t classes = words.integer("nr_class");
  if (classes > 2)
    words.refuse("LIBLINEAR fits ", classes,
                 " classes as one against the rest, which is not a softmax model; only two classes can be read");
  if (classes < 2) words.refuse("nr_class must be 2, but is ", classes);

  LiblinearHeader header;
  words.expect("label");
  for (std::int64_t& label : header.labels) label = words.integer("a label");
  if (header.labels[0] == header.labels[1]) words.refuse("both labels are ", header.labels[0]);
  words.expect("nr_feature");
  const std::int64_t features = words.integer("nr_feature");
  header.features = static_cast<std::size_t>(features);
  if (header.features > limits::sparse_index)
    words.refuse("nr_feature must be from 0 to ", limits::sparse_index, ", but is ", features);
  words.expect("bias");
  header.bias = words.number("bias");
  words.expect("w");
  return header;
}

}  // namespace detail

XLOGISTIC_ENGINE SavedModel read_liblinear(std::istream& in) {
  detail::LiblinearWords words(in);
  const detail::LiblinearHeader header = detail::read_liblinear_header(words);
  const bool has_bias = header.bias >= 0;
  std::vector<double> weights;  // grows with the file, and not on the header's word
  while (weights.size() < header.features) weights.push_back(words.number("a weight"));
  weights.push_back(has_bias ? header.bias * words.number("the weight of the bias") : 0);
  if (!detail::is_finite(weights.back())) words.refuse("the bias times its weight is not finite");
  if (words.has_more()) words.refuse("there are more weights than nr_feature and bias call for");

  const auto [smaller, larger] = std::minmax(header.labels[0], header.labels[1]);
  detail::Fitted fitted{detail::ClassIndex::from_sorted(detail::read_labels(std::vector{smaller, larger})),
                        header.features, Vector(weights.size())};
  const double sign = header.labels[0] == larger ? 1 : -1;
  for (std::size_t j = 0; j < weights.size(); ++j) fitted.parameters[j] = weights[j] == 0 ? 0 : sign * weights[j];
  return {{{.intercept = has_bias}, std::move(fitted)}, {.format = Format::libsvm}};
}

XLOGISTIC_ENGINE SavedModel read_liblinear(const std::filesystem::path& path) {
  return detail::read_model_from(path, [](std::istream& in) { return read_liblinear(in); });
}

XLOGISTIC_ENGINE void write_liblinear(std::ostream& out, const SavedModel& saved, Execution execution) {
  const auto& [model, encoding] = saved;
  detail::require_consistent(model, encoding);
  if (model.classes().size() != 2) {
    detail::fail("LIBLINEAR's format has no softmax, so it holds only two classes, but the model has ",
                 model.classes().size());
  }
  if (!encoding.offset.empty())
    detail::fail("LIBLINEAR's format has no offsets, but the model takes them from the column ",
                 detail::shown(encoding.offset));
  const std::int64_t* labels = model.classes().data();
  for (const std::int64_t label : {labels[0], labels[1]}) {
    if (!std::in_range<std::int32_t>(label)) detail::fail("LIBLINEAR's labels have 32 bits, but the model has ", label);
  }

  const std::size_t features = model.coefficients().size();
  const double intercept = model.intercepts().data()[0];
  const bool has_bias = model.options().intercept || intercept != 0;
  detail::put_text(
      out, detail::join("solver_type ", model.options().l1 > 0 ? "L1R_LR" : "L2R_LR", "\nnr_class 2\nlabel ", labels[1],
                        ' ', labels[0], "\nnr_feature ", features, "\nbias ", has_bias ? 1 : -1, "\nw\n"));
  detail::put_numbers<double>(out, {model.coefficients().data(), features}, " \n", execution);
  if (features > 0) detail::put_text(out, " \n");
  if (has_bias) detail::put_text(out, detail::exact_text(intercept) + " \n");
  detail::require_written(out);
}

}  // namespace xlogistic
