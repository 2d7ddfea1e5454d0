#include "support/chart.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <stdexcept>

#include "support/scale.hpp"

namespace examples {
namespace {

constexpr double panel_width = 520;
constexpr Box plot_area{72, 40, 428, 320};  // within a panel
// The legend lies below the axis, where it hides no data.
constexpr double legend_top = plot_area.top + plot_area.height + 62;
constexpr double legend_row_height = 18;
constexpr std::size_t legend_columns = 2;
constexpr double caption_height = 22;
constexpr Pen grid_pen{.colour = "#e6e6e6"};
// The first seven are Okabe and Ito's, which colour-blind readers can tell apart.
constexpr std::array palette{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                             "#56b4e9", "#000000", "#882255", "#999999", "#6b5b00"};

Scale horizontal_scale(const Chart& chart) {
  std::vector<double> values;
  for (const Series& series : chart.series) {
    if (!series.widens_axes) continue;
    for (const Point& point : series.points) values.push_back(point.x);
  }
  for (const Marker& marker : chart.markers) values.push_back(marker.x);
  return {values, chart.x.logarithmic};
}

Scale vertical_scale(const Chart& chart) {
  std::vector<double> values;
  for (const Series& series : chart.series) {
    if (!series.widens_axes) continue;
    for (std::size_t i = 0; i < series.points.size(); ++i) {
      const double y = series.points[i].y;
      const double error = series.errors.empty() ? 0 : series.errors[i];
      values.insert(values.end(), {y - error, y, y + error});
    }
  }
  return {values, chart.y.logarithmic};
}

std::size_t legend_rows(const Chart& chart) {
  const auto entries = std::count_if(chart.series.begin(), chart.series.end(),
                                     [](const Series& series) { return !series.label.empty(); });
  return (static_cast<std::size_t>(entries) + legend_columns - 1) / legend_columns;
}

/// Draws one chart.
class Panel {
 public:
  Panel(Svg& svg, const Chart& chart, double left)
      : svg_(svg),
        chart_(chart),
        area_{left + plot_area.left, plot_area.top, plot_area.width, plot_area.height},
        x_(horizontal_scale(chart)),
        y_(vertical_scale(chart)) {}

  void draw() {
    draw_axes();
    svg_.begin_clip(area_);
    for (std::size_t s = 0; s < chart_.series.size(); ++s) {
      draw_error_bars(s);
      draw_series(s);
    }
    draw_markers();
    svg_.end_clip();
    svg_.outline(area_, {});
    draw_legend();
  }

 private:
  double pixel_x(double x) const { return area_.left + x_.fraction(x) * area_.width; }
  double pixel_y(double y) const { return area_.bottom() - y_.fraction(y) * area_.height; }
  bool can_show(Point point) const { return x_.can_show(point.x) && y_.can_show(point.y); }

  std::string_view colour(std::size_t s) const {
    const std::string_view chosen = chart_.series[s].colour;
    return chosen.empty() ? palette[s % palette.size()] : chosen;
  }

  void draw_axes() {
    for (const Tick& tick : x_.ticks()) {
      const double x = pixel_x(tick.value);
      svg_.line({x, area_.top}, {x, area_.bottom()}, grid_pen);
      svg_.text({x, area_.bottom() + 17}, tick.label, {.align = Align::middle});
    }
    for (const Tick& tick : y_.ticks()) {
      const double y = pixel_y(tick.value);
      svg_.line({area_.left, y}, {area_.right(), y}, grid_pen);
      svg_.text({area_.left - 7, y + 4}, tick.label, {.align = Align::end});
    }
    const Point centre = area_.centre();
    svg_.text({centre.x, area_.top - 14}, chart_.title, {.size = 15, .align = Align::middle});
    svg_.text({centre.x, area_.bottom() + 38}, chart_.x.label, {.size = 13, .align = Align::middle});
    svg_.text({area_.left - 52, centre.y}, chart_.y.label, {.size = 13, .align = Align::middle, .upwards = true});
  }

  /// Draws `pixels` in the style of series `s`.
  void draw_marks(std::size_t s, std::span<const Point> pixels) {
    constexpr double radius = 3.5;
    const Mark mark = chart_.series[s].mark;
    if (mark == Mark::squares) {
      for (const Point& p : pixels) svg_.fill({p.x - radius, p.y - radius, 2 * radius, 2 * radius}, colour(s));
    } else if (mark == Mark::dots || pixels.size() == 1) {  // a line through one point would not show
      for (const Point& p : pixels) svg_.dot(p, radius, colour(s));
    } else if (!pixels.empty()) {
      svg_.polyline(pixels, {.colour = colour(s), .width = 2, .dashed = mark == Mark::dashed_line});
    }
  }

  void draw_series(std::size_t s) {
    std::vector<Point> unbroken;
    for (const Point& point : chart_.series[s].points) {
      if (can_show(point)) {
        unbroken.push_back({pixel_x(point.x), pixel_y(point.y)});
      } else {
        draw_marks(s, unbroken);
        unbroken.clear();
      }
    }
    draw_marks(s, unbroken);
  }

  void draw_error_bars(std::size_t s) {
    constexpr double cap = 3;
    const Series& series = chart_.series[s];
    const Pen pen{.colour = colour(s)};
    for (std::size_t i = 0; i < series.errors.size(); ++i) {
      const Point point = series.points[i];
      if (!can_show(point) || !y_.can_show(point.y + series.errors[i])) continue;
      const double x = pixel_x(point.x);
      const double low = point.y - series.errors[i];
      const double top = pixel_y(point.y + series.errors[i]);
      const double bottom = y_.can_show(low) ? pixel_y(low) : area_.bottom();
      svg_.line({x, top}, {x, bottom}, pen);
      for (const double y : {top, bottom}) svg_.line({x - cap, y}, {x + cap, y}, pen);
    }
  }

  void draw_markers() {
    for (const Marker& marker : chart_.markers) {
      if (!x_.can_show(marker.x)) continue;
      const double x = pixel_x(marker.x);
      svg_.line({x, area_.top}, {x, area_.bottom()}, {.dashed = true});
      svg_.text({x - 5, area_.top + 6}, marker.label, {.size = 11, .align = Align::end, .upwards = true});
    }
  }

  void draw_legend() {
    constexpr double sample_width = 26;
    std::size_t entry = 0;
    for (std::size_t s = 0; s < chart_.series.size(); ++s) {
      const Series& series = chart_.series[s];
      if (series.label.empty()) continue;
      const std::size_t row = entry / legend_columns;
      const double x = area_.left + static_cast<double>(entry % legend_columns) * area_.width / legend_columns;
      const double y = legend_top + static_cast<double>(row) * legend_row_height;
      if (series.mark == Mark::dots || series.mark == Mark::squares) {
        draw_marks(s, std::array{Point{x + sample_width / 2, y}});
      } else {
        draw_marks(s, std::array{Point{x, y}, Point{x + sample_width, y}});
      }
      svg_.text({x + sample_width + 6, y + 4}, series.label);
      ++entry;
    }
  }

  Svg& svg_;
  const Chart& chart_;
  Box area_;
  Scale x_;
  Scale y_;
};

void check_error_bars(const Chart& chart) {
  for (const Series& series : chart.series) {
    if (!series.errors.empty() && series.errors.size() != series.points.size()) {
      throw std::invalid_argument("the series '" + series.label + "' needs one error for each point");
    }
  }
}

}  // namespace

std::string palette_colour(std::size_t place) { return palette[place % palette.size()]; }

Svg draw_charts(std::span<const Chart> charts, std::string_view caption) {
  std::size_t rows = 0;
  for (const Chart& chart : charts) {
    check_error_bars(chart);
    rows = std::max(rows, legend_rows(chart));
  }
  const double height =
      legend_top + static_cast<double>(rows) * legend_row_height + (caption.empty() ? 0 : caption_height);
  Svg svg(panel_width * static_cast<double>(charts.size()), height);
  for (std::size_t i = 0; i < charts.size(); ++i) Panel(svg, charts[i], panel_width * static_cast<double>(i)).draw();
  svg.text({plot_area.left, height - 10}, caption, {.size = 11});
  return svg;
}

}  // namespace examples
