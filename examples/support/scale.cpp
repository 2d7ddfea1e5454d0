#include "support/scale.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <locale>
#include <sstream>

namespace examples {
namespace {

constexpr double margin = 0.04;
constexpr double most_intervals = 8;

/// The smallest of 1, 2 and 5 times a power of ten that cuts `span` into few enough intervals.
double round_step(double span) {
  const double least = span / most_intervals;
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

std::vector<double> multiples_between(double low, double high, double step) {
  std::vector<double> multiples;
  const double first = std::ceil(low / step);
  for (int i = 0; i <= most_intervals && (first + i) * step <= high; ++i) multiples.push_back((first + i) * step);
  return multiples;
}

/// 1, 2 and 5 times the powers of ten, between 10^low and 10^high.
std::vector<double> ones_twos_and_fives(double low, double high) {
  std::vector<double> values;
  for (auto power = static_cast<int>(std::floor(low)); power <= high; ++power) {
    for (const double factor : {1.0, 2.0, 5.0}) {
      const double position = power + std::log10(factor);
      if (position >= low && position <= high) values.push_back(factor * std::pow(10.0, power));
    }
  }
  return values;
}

}  // namespace

Scale::Scale(std::span<const double> values, bool logarithmic) : logarithmic_(logarithmic) {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (const double value : values) {
    if (!can_show(value)) continue;
    low = std::min(low, transformed(value));
    high = std::max(high, transformed(value));
  }
  if (low > high) return;
  const double padding = margin * (low < high ? high - low : std::max(1.0, std::abs(low)));
  low_ = low - padding;
  high_ = high + padding;
}

bool Scale::can_show(double value) const { return std::isfinite(transformed(value)); }

double Scale::fraction(double value) const { return (transformed(value) - low_) / (high_ - low_); }

double Scale::transformed(double value) const { return logarithmic_ ? std::log10(value) : value; }

std::vector<Tick> Scale::ticks() const {
  const auto untransformed = [this](double position) { return logarithmic_ ? std::pow(10.0, position) : position; };
  std::vector<double> values;
  if (logarithmic_) {
    values = multiples_between(low_, high_, std::max(1.0, round_step(high_ - low_)));
    std::transform(values.begin(), values.end(), values.begin(), untransformed);
  }
  if (logarithmic_ && values.size() < 3) values = ones_twos_and_fives(low_, high_);
  // A logarithmic axis too short for those takes evenly spaced values as well.
  if (values.size() < 3) {
    const double low = untransformed(low_);
    const double high = untransformed(high_);
    values = multiples_between(low, high, round_step(high - low));
  }

  constexpr int digits = 12;  // tells neighbours apart, and hides the rounding in 3 * 0.1
  std::vector<Tick> ticks;
  ticks.reserve(values.size());
  for (const double value : values) ticks.push_back({value, format_number(value, digits)});
  return ticks;
}

std::string format_number(double value, int digits) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(digits);
  text << (value == 0 ? 0.0 : value);  // never "-0"
  return text.str();
}

}  // namespace examples
