// A drawing surface that saves itself as SVG. Coordinates are pixels, with y growing downwards.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <sstream>
#include <string>
#include <string_view>

namespace examples {

struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;

  double right() const { return left + width; }
  double bottom() const { return top + height; }
  Point centre() const { return {left + width / 2, top + height / 2}; }
};

struct Pen {
  std::string_view colour = "#333333";
  double width = 1;
  bool dashed = false;
};

enum class Align { start, middle, end };

struct Font {
  double size = 12;
  Align align = Align::start;
  bool upwards = false;
};

/// Makes UTF-8 text safe inside an XML element or attribute.
std::string escape_xml(std::string_view text);

/// UTF-8 text cut to `most` characters. The middle goes, because names often differ only at the end.
std::string shortened(std::string_view text, std::size_t most);

class Svg {
 public:
  Svg(double width, double height);

  void line(Point from, Point to, const Pen& pen);
  void polyline(std::span<const Point> points, const Pen& pen);
  void fill(const Box& box, std::string_view colour);
  void outline(const Box& box, const Pen& pen);
  void dot(Point centre, double radius, std::string_view colour);
  void text(Point baseline, std::string_view content, const Font& font = {});

  /// What is drawn between these two calls shows only inside `box`.
  void begin_clip(const Box& box);
  void end_clip();

  std::string document() const;
  /// Makes the file's folder if need be. Throws if the file cannot be written, and leaves an earlier one whole.
  void save(const std::filesystem::path& path) const;

 private:
  std::ostringstream elements_;
};

}  // namespace examples
