#pragma once

#include "io/import/lines.hpp"

namespace bladerow::foreign {

/// Reads a deck as Fortran's list input does. A card starts on a new line and runs over as many as it needs,
/// and the rest of its last line is dropped. `what` names the card in messages.
class Cards {
 public:
  explicit Cards(const Text& text);

  /// Exactly one line, blank or not.
  std::string_view title(const std::string& what);

  /// Passes over one line that is not blank, whatever it says.
  Cards& label();

  std::vector<double> numbers(std::size_t count, const std::string& what);
  std::vector<int> whole_numbers(std::size_t count, const std::string& what);

  /// A control card, which a word may end early and so leave the rest of its defaults. If it ends within
  /// the first `telling` numbers, that goes into `defaulted`.
  std::vector<double> settings(std::vector<double> defaults, const std::string& what,
                               std::size_t telling = 0);

  /// Refuses a number on the last card that is not whole or not in the range.
  int within(double value, int least, int most, const std::string& what) const;

  /// At the last card read.
  [[noreturn]] void fail(const std::string& message) const;

  std::string part;  ///< such as " of row 2", to follow a card's name
  std::vector<std::string> defaulted;

 private:
  bool at_end();
  [[noreturn]] void fail_at_end(const std::string& what) const;
  std::string_view read_line(std::vector<double>& values, std::size_t count);

  std::string file_;
  std::vector<Line> lines_;
  std::size_t next_ = 0;
  std::size_t values_read_ = 0;
  int card_line_ = 1;
};

}  // namespace bladerow::foreign
