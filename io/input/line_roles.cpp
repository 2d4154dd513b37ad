#include "io/input/line_roles.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "io/input/text.hpp"

namespace bladerow::input {
namespace {

using Row = Table::Row;

/// Whether a line that lacks the usual numbers is a damaged row, to be refused if it is used, and not a
/// title, a count or a caption. Between rows, less is given the benefit of the doubt.
bool is_damaged_row(const Row& line, const Columns& usual, bool between_rows) {
  std::size_t numbers = 0;
  std::size_t fractions = 0;
  for (const std::size_t column : usual) {
    const Cell& cell = Table::cell(line, column);
    numbers += cell.number.has_value();
    fractions += cell.number && !cell.is_whole();
  }
  const Cell& first = Table::cell(line, usual[0]);
  const bool starts_as_number =
      first.text.find_first_of("0123456789") < 2 && !first.text.starts_with('"') &&
      (leading_number(first.text) || first.text.find('.') != std::string_view::npos);
  if (numbers >= 2 && (first.number || fractions > 0)) return true;
  if (numbers > 0 && (first.text.empty() || is_failed_number(first.text))) return true;
  if (between_rows)
    return fractions > 0 || (starts_as_number && usual[0] == 0) || is_failed_number(first.text);
  if (starts_as_number && std::count(first.text.begin(), first.text.end(), ',') > 1) return true;
  const std::string_view second = Table::cell(line, usual[1]).text;
  if (first.number) return fractions > 0 || is_failed_number(second) || second.find('.') < 3;
  return starts_as_number && fractions > 0;
}

/// Whether a line that touches the first or last row is a row with a word in front, as "about 0.1, 0.2" and
/// "LE 0 0" are, and not a title such as "NACA 2408, 12".
bool is_row_after_word(const Row& line, const Columns& usual) {
  const auto could_be_coordinate = [](double value) { return value == 0 || value != std::floor(value); };
  if (line.cells.empty() || line.cells[0].number || usual[0] != 0) return false;
  const Columns columns = numeric_columns(line.cells);
  if (columns.size() + 1 != line.cells.size()) return false;
  if (columns.size() == usual.size()) return could_be_coordinate(line.cells[1].number.value_or(1));
  const std::string_view first = line.cells[0].text;
  const auto last_word = leading_number(first.substr(first.rfind(' ') + 1));
  return columns.size() + 1 == usual.size() && last_word && last_word->rest.empty() &&
         could_be_coordinate(last_word->value);
}

/// The least and the greatest number in each usual column.
class Ranges {
 public:
  explicit Ranges(const Columns& usual) : usual_(usual), ranges_(usual.size(), {HUGE_VAL, -HUGE_VAL}) {}

  void add(const Row& row) {
    for (std::size_t n = 0; n < usual_.size(); ++n) {
      const double value = row.cells[usual_[n]].number.value_or(0);
      ranges_[n] = {std::min(ranges_[n].first, value), std::max(ranges_[n].second, value)};
    }
  }

  /// Give or take this share of the range.
  bool holds(std::size_t n, double value, double margin = 0.25) const {
    const auto [low, high] = ranges_[n];
    return value >= low - margin * (high - low) && value <= high + margin * (high - low);
  }

  /// Whether some numbers in a text, whatever stands between them, would make a row like the others. Whole
  /// numbers alone, as in "stage 1, row 2", do not.
  bool fit_a_row(std::string_view text) const {
    std::vector<double> numbers;
    for (text = text.substr(0, 4096); !text.empty();) {
      const auto number = leading_number(text);
      if (number) numbers.push_back(number->value);
      text = number ? number->rest : text.substr(1);
    }
    for (std::size_t first = 0; first + usual_.size() <= numbers.size(); ++first) {
      std::size_t n = 0;
      while (n < usual_.size() && holds(n, numbers[first + n])) ++n;
      const auto is_label = [](double value) { return value != 0 && value == std::floor(value); };
      if (n == usual_.size() && !std::ranges::all_of(std::span(numbers).subspan(first, n), is_label))
        return true;
    }
    return false;
  }

 private:
  const Columns& usual_;
  std::vector<std::pair<double, double>> ranges_;
};

bool is_title(const Row& line, std::string_view text, const Ranges& ranges) {
  const auto is_word = [](const Cell& cell) {
    return cell.unit != nullptr || (!cell.number && std::ranges::any_of(cell.text, [](unsigned char c) {
             return std::isalpha(c) != 0;
           }));
  };
  const Cell& first = line.cells[0];
  return std::ranges::any_of(line.cells, is_word) && !ranges.fit_a_row(text) &&
         std::ranges::none_of(line.cells, is_failed_number, &Cell::text) &&
         !(first.number && ranges.holds(0, *first.number, 1));
}

bool is_all_counts(const Row& line) {
  return !line.cells.empty() && std::ranges::all_of(line.cells, [](const Cell& cell) {
    return cell.is_whole() && cell.number >= 1;
  });
}

/// Lines of whole numbers are counts, and no damaged rows, only if they are right: each gives the rows below
/// it, to the next such line or to the end, as one of its numbers or as their product.
void find_counts(const std::vector<Row>& lines, const std::vector<std::size_t>& candidates,
                 std::vector<Role>& roles) {
  const auto rows_between = [&](std::size_t from, std::size_t to) {
    return static_cast<double>(std::count(roles.data() + from + 1, roles.data() + to, Role::row));
  };
  if (candidates.empty() || std::count(roles.data(), roles.data() + candidates[0], Role::row) > 0) return;
  const double total =
      rows_between(candidates[0], roles.size()) -
      static_cast<double>(std::ranges::count_if(candidates.begin() + 1, candidates.end(),
                                                [&](std::size_t n) { return roles[n] == Role::row; }));
  for (std::size_t n = 0; n < candidates.size(); ++n) {
    const double below =
        rows_between(candidates[n], n + 1 < candidates.size() ? candidates[n + 1] : roles.size());
    double product = 1;
    bool right = false;
    for (const Cell& cell : lines[candidates[n]].cells) {
      product *= cell.number.value_or(0);
      right = right || (cell.number == below && below >= 3) || (n == 0 && cell.number == total);
    }
    if (right || (n == 0 && product == total)) roles[candidates[n]] = Role::text;
  }
}

}  // namespace

Columns numeric_columns(const std::vector<Cell>& cells) {
  Columns columns;
  for (std::size_t n = 0; n < cells.size(); ++n) {
    if (cells[n].number) columns.push_back(n);
  }
  return columns;
}

Columns usual_columns(const std::vector<Row>& lines) {
  std::map<Columns, std::size_t> counts;
  Columns usual;
  std::size_t most = 0;
  for (const Row& line : lines) {
    const Columns columns = numeric_columns(line.cells);
    if (columns.size() < 2 || ++counts[columns] < most) continue;
    most = counts[columns];
    usual = columns;
  }
  return usual;
}

std::vector<Role> line_roles(const std::vector<Row>& lines, std::span<const std::string_view> texts,
                             const Columns& usual, bool may_have_title) {
  const std::size_t top =
      std::ranges::find_if(lines, [](const Row& line) { return !line.cells.empty(); }) - lines.begin();
  std::vector<std::size_t> sound;
  Ranges ranges(usual);
  for (std::size_t n = 0; n < lines.size(); ++n) {
    if (numeric_columns(lines[n].cells) != usual) continue;
    if (n != top && (!sound.empty() || !is_all_counts(lines[n]))) ranges.add(lines[n]);
    sound.push_back(n);
  }
  const bool many = sound.size() >= 8;  // enough to tell what a row looks like
  std::vector<Role> roles(lines.size(), Role::text);
  for (const std::size_t n : sound) roles[n] = Role::row;
  std::vector<std::size_t> counts;
  bool may_be_parameters = usual == Columns{0, 1};
  for (std::size_t n = top; n < lines.size(); ++n) {
    const Row& line = lines[n];
    if (line.cells.empty()) continue;
    const std::string_view text = without_comment(texts[n]);
    const Columns columns = roles[n] == Role::row ? usual : numeric_columns(line.cells);
    if (may_be_parameters && (columns.size() == 4 || columns.size() == 5) &&
        columns.back() + 1 == columns.size()) {
      roles[n] = Role::parameters;
    } else if (n == top && may_have_title && many && is_title(line, text, ranges)) {
      roles[n] = Role::title;
    } else if (columns == usual || is_damaged_row(line, usual, n > sound.front() && n < sound.back()) ||
               ((n + 1 == sound.front() || n == sound.back() + 1) && is_row_after_word(line, usual))) {
      roles[n] = Role::row;
    } else if (ranges.fit_a_row(text) || (n == sound.back() + 1 && line.cells[0].number &&
                                          ranges.holds(0, line.cells[0].number.value_or(0)))) {
      roles[n] = Role::odd;
    }
    may_be_parameters = may_be_parameters && roles[n] != Role::row && roles[n] != Role::parameters;

    const bool stands_out =
        n == sound.front() && usual.size() > 2 && many &&
        !std::ranges::all_of(usual, [&](const std::size_t& column) {
          return ranges.holds(&column - usual.data(), line.cells[column].number.value_or(0), 0);
        });
    if (many && is_all_counts(line) && (columns.size() < usual.size() || stands_out)) counts.push_back(n);
  }
  find_counts(lines, counts, roles);
  return roles;
}

}  // namespace bladerow::input
