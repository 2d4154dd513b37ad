#include "io/import/cards.hpp"

#include <fmt/format.h>

#include "io/input/limits.hpp"
#include "io/input/text.hpp"
#include "io/input/units.hpp"

namespace bladerow::foreign {
namespace {

struct Repeat {
  std::size_t count = 1;
  double value = 0;
};

/// A number, or several of one as in 3*0.5.
std::optional<Repeat> repeat_in(std::string_view word) {
  const std::size_t star = word.find('*');
  const bool repeats = star != std::string_view::npos;
  const auto count = repeats ? input::parsed<std::size_t>(word.substr(0, star)) : 1;
  const auto value = number_in(word.substr(repeats ? star + 1 : 0));
  if (!count || *count == 0 || !value) return std::nullopt;
  return Repeat{*count, *value};
}

}  // namespace

Cards::Cards(const Text& text) : file_(text.name), lines_(lines_of(text)) {}

bool Cards::at_end() {
  while (next_ < lines_.size() && lines_[next_].text.empty()) ++next_;
  return next_ == lines_.size();
}

void Cards::fail(const std::string& message) const { foreign::fail(file_, card_line_, message); }

void Cards::fail_at_end(const std::string& what) const {
  foreign::fail(
      file_, static_cast<int>(lines_.size()),
      fmt::format("the deck ends here, but {}{} should follow. It may have been cut short.", what, part));
}

std::string_view Cards::title(const std::string& what) {
  if (next_ == lines_.size()) fail_at_end(what);
  return lines_[next_++].text;
}

Cards& Cards::label() {
  if (!at_end()) ++next_;
  return *this;
}

/// Gives the word that stopped it, if any.
std::string_view Cards::read_line(std::vector<double>& values, std::size_t count) {
  if (values.empty()) card_line_ = lines_[next_].number;
  std::string_view rest = lines_[next_++].text;
  while (values.size() < count) {
    const std::string_view word = take_word(rest);
    const auto repeat = repeat_in(word);
    if (!repeat) return word;
    const std::size_t taken = std::min(repeat->count, count - values.size());
    values_read_ += taken;
    if (values_read_ > input::limits::table_cells)
      fail(fmt::format("the deck is over the limit of {} numbers.", input::limits::table_cells));
    values.insert(values.end(), taken, repeat->value);
  }
  return {};
}

std::vector<double> Cards::numbers(std::size_t count, const std::string& what) {
  std::vector<double> values;
  while (values.size() < count) {
    if (at_end())
      fail_at_end(values.empty() ? what : fmt::format("{} more of {}", count - values.size(), what));
    const std::string_view word = read_line(values, count);
    if (word.empty()) continue;
    foreign::fail(
        file_, lines_[next_ - 1].number,
        fmt::format("expected {}{} (number {} of {}), but found {}. Check for a missing or an extra "
                    "line or number above.",
                    what, part, values.size() + 1, count, input::shown(word)));
  }
  return values;
}

std::vector<int> Cards::whole_numbers(std::size_t count, const std::string& what) {
  std::vector<int> values;
  for (const double value : numbers(count, what)) values.push_back(within(value, -1e9, 1e9, what));
  return values;
}

std::vector<double> Cards::settings(std::vector<double> defaults, const std::string& what,
                                    std::size_t telling) {
  if (at_end()) fail_at_end(what);
  std::vector<double> values;
  const auto runs_on = [&] {
    if (values.size() == defaults.size() || at_end()) return false;
    std::string_view next = lines_[next_].text;
    return repeat_in(take_word(next)).has_value();
  };
  while (true) {
    const std::string_view word = read_line(values, defaults.size());
    // Such as 1.4O, which is a slip and not a remark.
    if (input::leading_number(word))
      fail(fmt::format("expected {}{}, but {} is not a number.", what, part, input::shown(word)));
    if (!word.empty() || !runs_on()) break;
  }
  if (values.size() < telling) {
    defaulted.push_back(fmt::format(
        "Multall's defaults complete the card of {} on line {}, which has only {} of its {} numbers.", what,
        card_line_, values.size(), defaults.size()));
  }
  std::ranges::copy(values, defaults.begin());
  return defaults;
}

int Cards::within(double value, int least, int most, const std::string& what) const {
  if (value != std::floor(value)) {
    fail(fmt::format(
        "expected a whole number for {}{}, but found {:g}. Check for a missing or an extra line above.", what,
        part, value));
  }
  if (value < least || value > most)
    fail(fmt::format("{}{} is {:.0f}, but must be from {} to {}.", what, part, value, least, most));
  return static_cast<int>(value);
}

}  // namespace bladerow::foreign
