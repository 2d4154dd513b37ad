#include "src/cli/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>

#include "src/driver/stopwatch.hpp"
#include "src/solver/ranks.hpp"

namespace bladerow::cli {
namespace {

struct Console {
  std::mutex mutex;
  bool quiet = false;
  bool muted = false;
  bool progress_showing = false;
  Stopwatch clock;
  double last_progress = 0;
  std::set<std::string> warned;
};

Console& console() {
  static Console one;
  return one;
}

bool on_terminal() {
  static const bool answer = [] {
    const char* kind = std::getenv("TERM");
    // mpirun gives its ranks a terminal even when its own output goes to a log.
    return ranks::size() == 1 && isatty(STDOUT_FILENO) == 1 &&
           (kind == nullptr || std::string_view(kind) != "dumb");
  }();
  return answer;
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return (letter < ' ' && letter != '\n') || letter == 127; }, '?');
  return shown;
}

// A closed pipe or a full log must not cost the user a run, so failures are ignored.
void put(std::FILE* stream, const std::string& text, bool is_progress = false) {
  const std::lock_guard lock(console().mutex);
  if (console().muted || (stream == stdout && console().quiet)) return;
  if (console().progress_showing) {
    std::fputs("\r\033[K", stdout);
    std::fflush(stdout);
  }
  console().progress_showing = is_progress;
  std::fputs(text.c_str(), stream);
  std::fflush(stream);
}

std::size_t shown_width(const std::string& text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

void say(std::string_view text) { put(stdout, printable(text) + "\n"); }
void set_quiet(bool quiet) { console().quiet = quiet; }
void set_muted(bool muted) { console().muted = muted; }

void warn(const std::string& text) {
  {
    const std::lock_guard lock(console().mutex);
    if (!console().warned.insert(text).second) return;
  }
  put(stderr, "warning: " + printable(text) + "\n");
}

void complain(std::string_view text) { put(stderr, "bladerow: " + printable(text) + "\n"); }

bool progress_due() {
  const std::lock_guard lock(console().mutex);
  const double now = console().clock.seconds();
  const double interval = on_terminal() ? 0.1 : std::clamp(now / 10, 1.0, 30.0);
  if (console().quiet || now < console().last_progress + interval) return false;
  console().last_progress = now;
  return true;
}

void show_progress(std::string_view text) {
  if (on_terminal()) {
    put(stdout, printable(text.substr(0, terminal_width() - 1)), true);
  } else {
    say(text);
  }
}

void say_table(const std::vector<std::vector<std::string>>& rows, std::size_t text_columns) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t n = 0; n < row.size(); ++n) widths[n] = std::max(widths[n], shown_width(row[n]));
  }
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t n = 0; n < row.size(); ++n) {
      const std::string padding(widths[n] - shown_width(row[n]), ' ');
      line += "  " + (n < text_columns ? row[n] + padding : padding + row[n]);
    }
    say(line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

std::string wrapped(std::string text) {
  constexpr std::size_t width = 100;
  for (std::size_t start = 0; start + width < text.size();) {
    const std::size_t space = std::min(text.find('\n', start), text.rfind(' ', start + width));
    if (space == std::string::npos || space < start) break;
    text[space] = '\n';
    start = space + 1;
  }
  return text;
}

std::string duration_text(double seconds) {
  if (seconds < 60) return fixed(seconds, seconds < 10 ? 2 : 0) + " s";
  const long whole = std::lround(seconds);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace bladerow::cli
