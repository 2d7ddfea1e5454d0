// Maps data values to positions along an axis, and picks round values to label.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace examples {

struct Tick {
  double value = 0;
  std::string label;
};

class Scale {
 public:
  /// Spans those of `values` that can be shown, with a margin.
  Scale(std::span<const double> values, bool logarithmic);

  /// False for NaN and infinity, and on a logarithmic scale for what is not positive.
  bool can_show(double value) const;
  /// 0 at the start of the axis and 1 at its end.
  double fraction(double value) const;
  std::vector<Tick> ticks() const;

 private:
  double transformed(double value) const;

  bool logarithmic_;
  double low_ = 0;  // both ends as transformed values
  double high_ = 1;
};

/// `value` to a number of significant digits, whatever the locale.
std::string format_number(double value, int digits);

}  // namespace examples
