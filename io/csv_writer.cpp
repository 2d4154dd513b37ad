#include "io/csv_writer.hpp"

#include <fmt/format.h>

#include <cmath>

namespace bladerow {

std::string csv_text(std::string_view text) {
  // A spreadsheet may skip blanks before it looks for a formula.
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool formula =
      first != std::string_view::npos && std::string_view("=+-@").find(text[first]) != std::string_view::npos;
  std::string cell = formula ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

std::string csv_line(const std::vector<CsvCell>& cells) {
  std::string line;
  for (const CsvCell& cell : cells) {
    if (&cell != cells.data()) line += ',';
    if (const auto* text = std::get_if<std::string>(&cell)) {
      line += csv_text(*text);
    } else if (std::isfinite(std::get<double>(cell))) {
      line += fmt::format("{:.10g}", std::get<double>(cell));
    }
  }
  return line + '\n';
}

}  // namespace bladerow
