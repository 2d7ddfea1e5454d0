#include "support/odds_plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "support/chart.hpp"
#include "support/scale.hpp"

namespace examples {
namespace {

constexpr double odds_plot_width = 1040;
constexpr double odds_row_height = 20;
constexpr std::size_t longest_term_name = 44;

/// One wild interval must not squeeze the others into a line.
Scale odds_scale(std::span<const ReportTerm> terms) {
  constexpr double widest = 1e4;
  std::vector<double> ratios{1};
  for (const ReportTerm& term : terms) {
    for (const auto& figure : {term.estimate, term.lower, term.upper}) {
      if (figure && std::abs(*figure) <= std::log(widest)) ratios.push_back(std::exp(*figure));
    }
  }
  if (ratios.size() == 1) ratios = {1 / widest, widest};
  return {ratios, true};
}

std::string term_label(const std::string& name) {
  const std::string label = shortened(name, longest_term_name);
  // Scripts that take three bytes for a character are mostly wider too.
  return label.size() > 2 * longest_term_name ? shortened(name, longest_term_name * 3 / 5) : label;
}

bool starts_group(std::span<const ReportTerm> terms, std::size_t i) {
  return !terms[i].group.empty() && (i == 0 || terms[i].group != terms[i - 1].group);
}

Box odds_area(std::span<const ReportTerm> terms) {
  constexpr double letter_width = 7.5;
  std::size_t rows = terms.size();
  std::size_t letters = 6;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    rows += starts_group(terms, i) ? 1U : 0U;
    letters = std::max(letters, std::min(terms[i].name.size(), longest_term_name));
  }
  const double left = 24 + letter_width * static_cast<double>(letters);
  return {left, 26, odds_plot_width - left - 20, odds_row_height * static_cast<double>(rows)};
}

class OddsPlot {
 public:
  OddsPlot(Svg& svg, const Box& area, const Scale& scale) : svg_(svg), area_(area), scale_(scale) {}

  void draw(std::span<const ReportTerm> terms) {
    draw_axis();
    double y = area_.top + odds_row_height / 2;
    for (std::size_t i = 0; i < terms.size(); ++i, y += odds_row_height) {
      if (starts_group(terms, i)) {
        svg_.fill({0, y - odds_row_height / 2, area_.right(), odds_row_height}, "#eef1f4");
        svg_.text({8, y + 4}, shortened(terms[i].group, 100), {.size = 13});
        y += odds_row_height;
      }
      draw_term(terms[i], y);
    }
  }

 private:
  double pixel(double ratio) const { return area_.left + std::clamp(scale_.fraction(ratio), 0.0, 1.0) * area_.width; }
  bool is_inside(double x) const { return x > area_.left && x < area_.right(); }

  void draw_axis() {
    for (const Tick& tick : scale_.ticks()) {
      const double x = pixel(tick.value);
      svg_.line({x, area_.top}, {x, area_.bottom()}, {.colour = "#e6e6e6"});
      for (const double y : {area_.top - 8, area_.bottom() + 17})
        svg_.text({x, y}, tick.label, {.align = Align::middle});
    }
    svg_.line({pixel(1), area_.top}, {pixel(1), area_.bottom()}, {.dashed = true});
    svg_.text({area_.centre().x, area_.bottom() + 38}, "odds ratio", {.size = 13, .align = Align::middle});
  }

  void draw_term(const ReportTerm& term, double y) {
    const std::string colour = palette_colour(0);
    const Pen pen{.colour = colour, .width = 2};
    svg_.line({area_.left, y}, {area_.right(), y}, {.colour = "#f2f2f2"});
    svg_.text({area_.left - 10, y + 4}, term_label(term.name), {.align = Align::end});
    const double centre = pixel(std::exp(*term.estimate));
    const auto end_at = [&](const std::optional<double>& limit) {
      return limit && !std::isnan(*limit) ? pixel(std::exp(*limit)) : centre;
    };
    const double low = end_at(term.lower);
    const double high = end_at(term.upper);
    if (low < high) svg_.line({low, y}, {high, y}, pen);
    if (is_inside(centre)) svg_.dot({centre, y}, 4, colour);
    const auto draw_arrow = [&](double tip, double back) {
      svg_.polyline(std::array{Point{tip + back, y - 5}, Point{tip, y}, Point{tip + back, y + 5}}, pen);
    };
    if (low <= area_.left) draw_arrow(low, 7);
    if (high >= area_.right()) draw_arrow(high, -7);
  }

  Svg& svg_;
  Box area_;
  Scale scale_;
};

}  // namespace

Svg draw_odds_ratios(std::span<const ReportTerm> terms) {
  const Box area = odds_area(terms);
  Svg svg(odds_plot_width, area.bottom() + 48);
  OddsPlot(svg, area, odds_scale(terms)).draw(terms);
  return svg;
}

}  // namespace examples
