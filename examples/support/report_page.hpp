// The results of a fit as one HTML page, with no scripts and no other files.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace examples {

struct ReportFact {
  std::string name{};
  std::string value{};
};

/// A coefficient, in log odds. Any figure may be withheld, and the estimate and the limits may be infinite.
struct ReportTerm {
  std::string name{};
  /// A heading, such as "setosa against virginica", which a class's terms share. Empty for two classes.
  std::string group{};
  bool is_intercept = false;
  std::optional<double> estimate{};
  std::optional<double> std_error{};
  std::optional<double> p_value{};
  std::optional<double> lower{};
  std::optional<double> upper{};
  /// Such as "aliased".
  std::string note{};
};

/// How well one class is told from the rest. Curves of any length are thinned.
struct ReportCurves {
  std::string class_name{};
  std::optional<double> auc{};
  std::vector<double> false_positive_rates{};
  std::vector<double> true_positive_rates{};
  /// For each bin of the calibration curve.
  std::vector<double> predicted{};
  std::vector<double> observed{};
};

/// Where the curves come from. Only the user knows whether another file's rows were held out.
enum class ScoredOn { training_rows, held_out_rows, another_file };

struct ReportPath {
  std::string name{};
  /// One for each strength.
  std::vector<double> coefficients{};
};

struct ReportValidation {
  /// Empty without cross-validation.
  std::vector<double> strengths{};
  std::string score_name = "log loss";
  /// One for each strength. The errors may be left out.
  std::vector<double> scores{};
  std::vector<double> standard_errors{};
  std::optional<double> best_strength{};
  std::optional<double> one_standard_error_strength{};
  /// Those that are always zero may be left out.
  std::vector<ReportPath> paths{};
};

struct Report {
  /// With more terms than this, the page shows this many: those furthest from zero.
  static constexpr std::size_t most_terms = 120;

  std::string title{};
  /// Set apart at the top, such as that the fit did not converge.
  std::vector<std::string> warnings{};
  std::vector<ReportFact> facts{};
  std::vector<ReportTerm> terms{};
  /// How many more the model has, if the caller has already chosen those furthest from zero.
  std::size_t terms_left_out = 0;
  /// Of the intervals.
  double level = 0.95;
  std::vector<ReportCurves> curves{};
  ScoredOn rows = ScoredOn::training_rows;
  ReportValidation validation{};
};

/// A part with no data is left out. Throws std::invalid_argument if lists that go together differ in length.
std::string report_page(const Report& report);

}  // namespace examples
