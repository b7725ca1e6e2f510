#include <fmt/core.h>

#include <algorithm>

#include "report.hpp"

namespace twinseal::bench {

std::string chart(std::span<const Figure> figures, std::string_view caption) {
  constexpr int kWidth = 820;
  constexpr int kLeft = 310;
  constexpr int kLongestBar = 380;
  constexpr int kTop = 48;
  constexpr int kPitch = 28;

  std::vector<Figure> bars;
  std::ranges::copy_if(figures, std::back_inserter(bars),
                       [](const Figure& figure) { return figure.row->bar != Bar::none; });
  std::ranges::sort(bars, {}, &Figure::units);
  const double scale = kLongestBar / bars.back().units;
  const int bottom = kTop + kPitch * static_cast<int>(bars.size());

  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}")"
      R"( font-family="sans-serif" font-size="13" fill="#1f2328">
<rect width="{0}" height="{1}" fill="#fff"/>
<text x="16" y="26" font-size="15" font-weight="bold">Time to verify one signature (shorter is better)</text>
<path d="M{2:.1f} {3}V{4}" stroke="#d0d7de" stroke-dasharray="4 3"/>
<text x="16" y="{5}" font-size="11" fill="#59636e">{6}</text>
)",
      kWidth, bottom + 34, kLeft + scale, kTop - 6, bottom, bottom + 20, caption);
  int y = kTop;
  for (const Figure& bar : bars) {
    const bool ours = bar.row->bar == Bar::ours;
    svg += fmt::format(R"(<text x="{0}" y="{1}" text-anchor="end">{2}</text>
<rect x="{3}" y="{4}" width="{5:.1f}" height="20" fill="{6}"/>
<text x="{7:.1f}" y="{1}">{8:.2f} U, {9:.1f} µs</text>
)",
                       kLeft - 10, y + 15, bar.row->name, kLeft, y, scale * bar.units,
                       ours ? "#0969da" : "#8c959f", kLeft + scale * bar.units + 6, bar.units,
                       bar.microseconds);
    y += kPitch;
  }
  return svg + "</svg>\n";
}

}  // namespace twinseal::bench
