#include "src/cli/signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>

#include "src/cli/command.hpp"

namespace bladerow::cli {
namespace {

std::atomic<int> first_signal = 0;
std::atomic<long> first_signal_milliseconds = 0;

void on_stop_signal(int number) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const long milliseconds = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  if (first_signal == 0) {
    first_signal_milliseconds = milliseconds;
    first_signal = number;
  } else if (number == SIGINT && milliseconds > first_signal_milliseconds + 500) {
    // Sooner than that it is the same request again: timeout(1) signals the process and then its group.
    _exit(exit_code::signalled + number);
  }
}

}  // namespace

void survive_failed_writes() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void catch_stop_signals() {
  struct sigaction action {};
  action.sa_handler = on_stop_signal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);

  struct sigaction hang_up {};
  sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);  // nohup means carry on
}

int stop_signal() { return first_signal; }

int interrupted_exit_code() { return exit_code::signalled + (stop_signal() != 0 ? stop_signal() : SIGTERM); }

}  // namespace bladerow::cli
