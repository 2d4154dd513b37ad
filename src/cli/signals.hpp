#pragma once

namespace bladerow::cli {

/// Turns a closed pipe and a file-size limit into failed writes, which would otherwise kill the program.
void survive_failed_writes();

/// From now on SIGINT, SIGTERM and SIGHUP only ask for a stop. A second Ctrl-C ends the program at once.
void catch_stop_signals();

/// The first of those signals to have come, or 0.
int stop_signal();

/// The exit code after a stop that a signal asked for, on this rank or another.
int interrupted_exit_code();

}  // namespace bladerow::cli
