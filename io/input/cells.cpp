#include "io/input/cells.hpp"

#include <algorithm>
#include <cmath>

#include "io/input/limits.hpp"
#include "io/input/text.hpp"

namespace bladerow::input {
namespace {

constexpr auto npos = std::string_view::npos;

struct Field {
  std::string_view text;
  bool quoted = false;
};

/// Whether the marks in "1,234,567" stand at every third digit.
bool is_grouped(std::string_view digits, char mark) {
  const auto groups = split(digits, mark);
  const std::size_t lead = groups[0].size() - (digits.starts_with('-') || digits.starts_with('+'));
  return lead >= 1 && lead <= 3 && std::all_of(groups.begin() + 1, groups.end(), [](std::string_view group) {
           return group.size() == 3;
         });
}

/// "97 000" or "1 234,5".
bool is_spaced_number(std::string_view text) {
  const std::string_view whole = text.substr(0, text.find_first_of(".,"));
  return whole.find(' ') != npos && whole.find_first_not_of("+-0123456789 ") == npos &&
         whole.find_first_of("+-", 1) == npos && text.find(' ', whole.size()) == npos &&
         is_grouped(whole, ' ');
}

Cell read_cell(std::string_view text) {
  const bool has_marks = text.find(',') != npos || is_spaced_number(text);
  const std::string changed = has_marks ? with_decimal_point(text) : "";
  const auto number = leading_number(has_marks ? changed : text);
  if (!number) return {text};
  if (number->rest.empty()) return {text, number->value};
  const Unit* unit = find_unit(number->rest);
  return unit != nullptr ? Cell{text, number->value, unit} : Cell{text};
}

bool separates(std::string_view line, std::size_t at, Comma comma) {
  const char c = line[at];
  if (c != ',') return c == ';' || c == '\t' || c == '|';
  return comma == Comma::separator || at + 1 == line.size() || !is_digit(line[at + 1]);
}

/// Cuts at everything but spaces. Tabs also align columns, so a run of them makes no empty field.
std::vector<Field> split_fields(std::string_view line, Comma comma) {
  std::vector<Field> fields;
  while (!(line = trimmed(line)).empty() && fields.size() <= limits::table_columns) {
    const std::size_t closing = line.starts_with('"') ? line.find('"', 1) : npos;
    const bool quoted = closing != npos && line.substr(closing + 1, 1) != "\"";
    std::size_t end = quoted ? closing + 1 : 0;
    while (!quoted && end < line.size() && !separates(line, end, comma)) ++end;
    fields.push_back({trimmed(quoted ? line.substr(1, closing - 1) : line.substr(0, end)), quoted});
    line = trimmed(line.substr(end));
    if (!line.empty() && separates(line, 0, quoted ? Comma::separator : comma)) line.remove_prefix(1);
  }
  return fields;
}

/// Up to a space, or to the sign of a number that fills its field in a fixed-width row, as in "0.25-0.125".
std::string_view first_word(std::string_view text) {
  const std::string_view word = text.substr(0, text.find(' '));
  const auto number = leading_number(word);
  if (!number || !number->rest.starts_with('-')) return word;
  const auto next = leading_number(number->rest);
  const std::string_view first = word.substr(0, word.size() - number->rest.size());
  const bool both_decimal =
      next && first.find('.') != npos && number->rest.find('.') < number->rest.size() - next->rest.size();
  return both_decimal ? first : word;
}

/// "(0.1, 0.2)" and "[0.1, 0.2]," as a program prints them; also the first and last rows of such a list, as
/// in "points = array([[0.1, 0.2]," and "[0.1, 0.2]])".
std::string_view without_brackets(std::string_view line) {
  const std::size_t end = line.find_last_not_of(")]},; ") + 1;
  const std::size_t start = line.substr(0, end).find_last_of("([{") + 1;
  const auto count = [](std::string_view text, std::string_view brackets) {
    return std::ranges::count_if(text, [&](char c) { return brackets.find(c) != npos; });
  };
  const std::string_view before = line.substr(0, start);
  const auto closed = count(line.substr(end), ")]}");
  if (start == 0 && closed == 0) return line;
  const bool opens_list = count(before, "([{") > closed + count(before, ")]}");
  if (!opens_list && before.find_first_not_of("([{, ") != npos) return line;
  const std::string_view inside = trimmed(line.substr(start, end - start));
  const std::size_t gap = inside.find_first_of(",;| \t");
  const bool is_row =
      gap != npos && count(inside, ")]}") == 0 &&
      (leading_number(inside.substr(inside.starts_with('"'))) || is_failed_number(inside.substr(0, gap)));
  return is_row ? inside : line;
}

std::string_view after_first_word(std::string_view text) {
  return trimmed(text.substr(first_word(text).size()));
}

/// Once a line has given two numbers, a word starts trailing text, which stays one cell.
void append_words(std::vector<Cell>& cells, std::string_view text) {
  while (!text.empty() && cells.size() <= limits::table_columns) {
    std::string_view word = first_word(text);
    // A quoted number is a field of its own, unless a failed cell before it has no quotes.
    if (word.size() > 2 && word.starts_with('"') && word.ends_with('"') &&
        std::ranges::any_of(cells, is_failed_number, &Cell::text))
      word = word.substr(1, word.size() - 2);
    Cell cell = read_cell(word);
    if (!cell.number &&
        std::ranges::count_if(cells, [](const Cell& c) { return c.number.has_value(); }) >= 2) {
      cells.push_back({text});
      return;
    }
    text = after_first_word(text);
    if (cell.number && cell.unit == nullptr && !text.empty() && !leading_number(text)) {
      const std::string_view beyond = after_first_word(text);
      if (beyond.empty() || leading_number(beyond)) cell.unit = find_unit(first_word(text));
      if (cell.unit != nullptr) text = beyond;
    }
    cells.push_back(cell);
  }
}

}  // namespace

bool Cell::is_whole() const { return number && *number == std::floor(*number); }

std::string with_decimal_point(std::string_view text) {
  std::string plain(text);
  if (is_spaced_number(text)) std::erase(plain, ' ');
  if (text.find(',') == npos) return plain;
  const std::size_t last = text.find_last_of(".,");
  const char other = text[last] == ',' ? '.' : ',';
  if (text.find(text[last]) != last) return plain;
  if (text.find(other) != npos && !is_grouped(text.substr(0, last), other)) return plain;
  std::erase(plain, other);
  std::replace(plain.begin(), plain.end(), ',', '.');
  return plain;
}

bool is_failed_number(std::string_view text) {
  const std::string lower = lower_case(text.substr(text.starts_with('-') || text.starts_with('+'), 16));
  return lower == "nan" || lower == "inf" || lower == "infinity" || lower == "n/a" || lower == "na" ||
         lower == "null" || lower.starts_with('#') || lower.starts_with("***") || lower.starts_with("err:");
}

bool starts_with_failed_cell(std::string_view text) {
  if (!text.starts_with('#')) return false;
  // Excel's, in English, German, French and Spanish.
  for (const std::string_view failure :
       {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#SPILL!", "#CALC!", "#NV",
        "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#NOMBRE!", "#NOM?", "#N/D", "#¡"}) {
    if (text.starts_with(failure)) return true;
  }
  const std::string_view rest = text.substr(std::min(text.find_first_not_of('#'), text.size()));
  return text.starts_with("###") && rest.find_first_of(",;\t") == 0 &&
         leading_number(trimmed(rest.substr(1)));
}

std::string_view without_comment(std::string_view line) {
  line = trimmed(line);
  if (line.starts_with('%') && !line.substr(1).starts_with("span")) return {};
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '"') quoted = !quoted;
    if (quoted || (line[at] != '#' && line[at] != '!' && line[at] != '/')) continue;
    const std::string_view rest = line.substr(at);
    if (starts_with_failed_cell(rest)) return line;  // which must be seen
    if (rest.starts_with('#') || rest.starts_with('!') || rest.starts_with("//"))
      return trimmed(line.substr(0, at));
  }
  return line;
}

std::vector<Cell> split_cells(std::string_view line, Comma comma) {
  const std::vector<Field> fields = split_fields(without_brackets(line), comma);
  std::vector<Cell> cells;
  cells.reserve(fields.size() + 1);
  const auto has_number = [](const Field& field) { return leading_number(field.text).has_value(); };
  for (const Field& field : fields) {
    if (field.quoted || field.text.empty() ||
        (is_spaced_number(field.text) && std::ranges::count_if(fields, has_number) > 1)) {
      cells.push_back(read_cell(field.text));
    } else if (fields.size() > 1 && !leading_number(field.text)) {
      cells.push_back({field.text});
    } else {
      append_words(cells, field.text);
    }
  }
  while (!cells.empty() && cells.back().text.empty()) cells.pop_back();
  return cells;
}

Heading parse_heading(std::string_view text) {
  Heading heading;
  text = trimmed(text);
  if (const std::size_t open = text.find_first_of("[("); open != npos) {
    const std::string_view inside = text.substr(open + 1);
    heading.unit = trimmed(inside.substr(0, inside.find_last_of("])")));
    if (heading.unit == "-" || heading.unit == "1") heading.unit.clear();
    text = text.substr(0, open);
  } else if (const std::size_t slash = text.find('/'); slash != npos && find_unit(text.substr(slash + 1))) {
    heading.unit = trimmed(text.substr(slash + 1));
    text = text.substr(0, slash);
  }

  std::string words;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const bool hump = at > 1 && c >= 'A' && c <= 'Z' && text[at - 1] >= 'a' && text[at - 2] >= 'a';
    if (hump) words += '_';
    if (c == '/') {
      words += "_over_";
    } else if (c == '%') {
      words += "_%_";
    } else {
      words += std::string_view(" -.:'\"").find(c) != npos ? '_' : c;
    }
  }
  words = lower_case(words);
  bool ended = false;  // by a unit
  std::vector<std::string_view> parts = split(words, '_');
  std::erase(parts, "");
  for (const std::string_view& word : parts) {
    const bool last = &word == &parts.back();
    const bool hot = heading.name.ends_with("temperature") || heading.name == "t0" || heading.name == "tt";
    const Unit* unit = heading.name.ends_with("over") ? nullptr : find_unit(word);
    if (unit == nullptr && hot && last) unit = find_unit("deg" + std::string(word));
    if (ended && heading.unit == "in" && (&word)[-1] == "in" && unit == nullptr)
      heading.unit = word;  // "x in chords" is not in inches
    const bool percent = unit != nullptr && unit->quantity == Quantity::fraction;
    if (percent || (unit != nullptr && !heading.name.empty() && unit->quantity != Quantity::time)) {
      if (heading.unit.empty() || heading.unit == "in" || (heading.unit == "deg" && hot))
        heading.unit = word;  // as in "x in mm"
      ended = !heading.name.empty();
    } else if (!ended) {
      heading.name += heading.name.empty() ? std::string(word) : "_" + std::string(word);
    }
  }
  return heading;
}

std::vector<std::string> units_in(std::string_view line) {
  std::vector<std::string> units;
  for (std::string_view word : split_headings(line)) {
    if (word.size() >= 2 && (word.starts_with('[') || word.starts_with('(')))
      word = word.substr(1, word.size() - 2);
    if (word == "-") word = {};
    if (!word.empty() && find_unit(word) == nullptr && word != "C" && word != "F") return {};
    units.emplace_back(word);
  }
  return units;
}

std::vector<std::string_view> split_headings(std::string_view line) {
  std::vector<std::string_view> headings;
  const std::vector<Field> fields = split_fields(line, Comma::separator);
  if (fields.size() != 1) {
    for (const Field& field : fields) headings.push_back(field.text);
    while (!headings.empty() && headings.back().empty()) headings.pop_back();
    return headings;
  }
  for (auto text = fields[0].text; !text.empty() && headings.size() <= limits::table_columns;
       text = after_first_word(text)) {
    const std::string_view word = first_word(text);
    const bool is_unit = word.starts_with('[') || word.starts_with('(');
    if (is_unit && !headings.empty() && headings.back().find_first_of("[(") == npos) {
      headings.back() = {headings.back().data(), word.data() + word.size()};
    } else {
      headings.push_back(word);
    }
  }
  return headings;
}

}  // namespace bladerow::input
