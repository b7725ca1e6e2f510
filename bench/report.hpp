// Running the rows, and showing what they measured.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rows.hpp"

namespace twinseal::bench {

struct Figure {
  const Row* row;
  double microseconds;
  double units;
  std::optional<double> p99_microseconds;
};

// Times each row many times, interleaved with the others, and keeps its fastest time.
std::vector<Figure> measure(std::span<const Row> rows);

struct Table {
  std::string markdown;
  int missed_targets;
};

// The figures, followed by what a second thread gains and what the C API costs.
Table table(std::span<const Figure> figures, bool has_ifma);

// SVG.
std::string chart(std::span<const Figure> figures, std::string_view caption);

}  // namespace twinseal::bench
