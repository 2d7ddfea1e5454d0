#include "support/svg.hpp"

#include <array>
#include <locale>
#include <ostream>
#include <vector>

#include "xlogistic/io/output_file.hpp"

#include <xlogistic/core/printable.hpp>

namespace examples {
namespace {

std::ostream& operator<<(std::ostream& out, const Box& box) {
  return out << " x='" << box.left << "' y='" << box.top << "' width='" << box.width << "' height='" << box.height
             << "'";
}

std::ostream& operator<<(std::ostream& out, const Pen& pen) {
  return out << " fill='none' stroke='" << escape_xml(pen.colour) << "' stroke-width='" << pen.width << "'"
             << (pen.dashed ? " stroke-dasharray='6 4'" : "");
}

std::string_view anchor_name(Align align) {
  if (align == Align::start) return "start";
  return align == Align::middle ? "middle" : "end";
}

}  // namespace

std::string escape_xml(std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  constexpr std::array entities{"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
  std::string escaped;
  // XML has no way to write most control characters.
  for (const char c : xlogistic::printable(text)) {
    if (const std::size_t i = special.find(c); i != std::string_view::npos) {
      escaped += entities[i];
    } else {
      escaped += c;
    }
  }
  return escaped;
}

std::string shortened(std::string_view text, std::size_t most) {
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((static_cast<unsigned char>(text[i]) & 0xC0U) != 0x80U) starts.push_back(i);
  }
  if (starts.size() <= most) return std::string(text);
  starts.push_back(text.size());
  const std::size_t tail = (most - 1) / 2;
  return std::string(text.substr(0, starts[most - 1 - tail])) + "…" +
         std::string(text.substr(starts[starts.size() - 1 - tail]));
}

Svg::Svg(double width, double height) {
  elements_.imbue(std::locale::classic());
  elements_ << "<svg xmlns='http://www.w3.org/2000/svg' width='" << width << "' height='" << height << "' viewBox='0 0 "
            << width << ' ' << height << "' font-family='Helvetica, Arial, sans-serif' fill='#222222'>\n";
  fill({0, 0, width, height}, "white");
}

void Svg::line(Point from, Point to, const Pen& pen) { polyline(std::array{from, to}, pen); }

void Svg::polyline(std::span<const Point> points, const Pen& pen) {
  elements_ << "<polyline points='";
  for (const Point& point : points) elements_ << point.x << ',' << point.y << ' ';
  elements_ << "' stroke-linejoin='round'" << pen << "/>\n";
}

void Svg::fill(const Box& box, std::string_view colour) {
  elements_ << "<rect" << box << " fill='" << escape_xml(colour) << "' shape-rendering='crispEdges'/>\n";
}

void Svg::outline(const Box& box, const Pen& pen) { elements_ << "<rect" << box << pen << "/>\n"; }

void Svg::dot(Point centre, double radius, std::string_view colour) {
  elements_ << "<circle cx='" << centre.x << "' cy='" << centre.y << "' r='" << radius << "' fill='"
            << escape_xml(colour) << "'/>\n";
}

void Svg::text(Point baseline, std::string_view content, const Font& font) {
  if (content.empty()) return;
  elements_ << "<text transform='translate(" << baseline.x << ' ' << baseline.y << ')'
            << (font.upwards ? " rotate(-90)" : "") << "' font-size='" << font.size << "' text-anchor='"
            << anchor_name(font.align) << "'>" << escape_xml(content) << "</text>\n";
}

void Svg::begin_clip(const Box& box) {
  // Unlike a clipPath, an inner viewport needs no id, which would have to be unique among all the pictures of a page.
  elements_ << "<svg" << box << " viewBox='" << box.left << ' ' << box.top << ' ' << box.width << ' ' << box.height
            << "'>\n";
}

void Svg::end_clip() { elements_ << "</svg>\n"; }

std::string Svg::document() const { return elements_.str() + "</svg>\n"; }

void Svg::save(const std::filesystem::path& path) const {
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path());
  xlogistic::OutputFile file(path);
  file.stream() << document();
  file.commit();
}

}  // namespace examples
