#include "src/solver/ranks.hpp"

#ifdef BLADEROW_HAS_MPI
#include <mpi.h>
#endif
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <thread>

#include "mesh/errors.hpp"

namespace bladerow::ranks {
namespace {

struct Place {
  int rank = 0;
  int size = 1;
};
Place in_world;
Place on_machine;
int core_sharers = 1;

long environment_number(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? 0 : std::strtol(text, nullptr, 10);
}

/// Open MPI, MPICH and Slurm each leave their own mark. Slurm's step counts only if it offers PMIx.
bool launched_with_others() {
  if (std::getenv("BLADEROW_NO_MPI") != nullptr) return false;
  return environment_number("OMPI_COMM_WORLD_SIZE") > 1 || environment_number("PMI_SIZE") > 1 ||
         (std::getenv("PMIX_RANK") != nullptr && environment_number("SLURM_STEP_NUM_TASKS") > 1);
}

}  // namespace

int rank() { return in_world.rank; }
int size() { return in_world.size; }
int local_rank() { return on_machine.rank; }
int local_size() { return on_machine.size; }
int on_same_cores() { return core_sharers; }

void require_joined() {
  if (size() > 1 || std::getenv("BLADEROW_NO_MPI") != nullptr) return;
  // An MPI launcher's own count overrules Slurm's, and of an interactive step only the first task runs a
  // shell.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_PTY_PORT"}) {
    if (environment_number(name) > 0) return;
  }
  // A batch script has SLURM_NTASKS too, but is always task 0 and belongs to no step.
  if (environment_number("SLURM_STEP_NUM_TASKS") <= 1 && environment_number("SLURM_PROCID") == 0) return;
  throw InputError(
      "srun started several tasks without MPI, so each would do the whole of the same work. Use srun "
      "--mpi=pmix (`srun --mpi=list` shows the choices), mpirun or srun -n 1. If each task has a case and a "
      "folder of its own, set BLADEROW_NO_MPI=1.");
}

#ifdef BLADEROW_HAS_MPI

namespace {

// Each has a communicator of its own, so that neither can meet the solver's traffic.
MPI_Comm messages = MPI_COMM_NULL;
MPI_Comm failures = MPI_COMM_NULL;

Place place_in(MPI_Comm group) {
  Place place;
  MPI_Comm_rank(group, &place.rank);
  MPI_Comm_size(group, &place.size);
  return place;
}

int count_core_sharers(MPI_Comm machine) {
  cpu_set_t own{};
  if (sched_getaffinity(0, sizeof own, &own) != 0) CPU_SET(0, &own);
  std::vector<cpu_set_t> all(on_machine.size);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, machine);
  return static_cast<int>(std::ranges::count_if(all, [&](cpu_set_t both) {
    CPU_AND(&both, &both, &own);
    return CPU_COUNT(&both) > 0;
  }));
}

/// Waits without spinning, which would take a core from a rank that is still at work.
bool completes_by(MPI_Request& request, std::chrono::steady_clock::time_point deadline) {
  for (int done = 0; std::chrono::steady_clock::now() < deadline;) {
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (done != 0) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

}  // namespace

void start() {
  if (!launched_with_others()) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  in_world = place_in(MPI_COMM_WORLD);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  on_machine = place_in(machine);
  core_sharers = count_core_sharers(machine);
  MPI_Comm_free(&machine);
  MPI_Comm_dup(MPI_COMM_WORLD, &messages);
  MPI_Comm_dup(MPI_COMM_WORLD, &failures);
  if (size() > 1) return;
  finish();
  throw InputError(
      "the launcher started several processes, but MPI sees only one. Use the mpirun of the MPI that "
      "bladerow "
      "was built with, or set BLADEROW_NO_MPI=1 to run each process on its own.");
}

void finish() {
  if (messages == MPI_COMM_NULL) return;
  messages = MPI_COMM_NULL;
  MPI_Finalize();
}

void abort(int exit_code, const std::function<void()>& report) {
  if (messages == MPI_COMM_NULL) return report();
  // Bad input fails every rank at once. Failing that, the lowest rank to have failed runs out of patience
  // first.
  const auto patience = std::chrono::milliseconds(2000 + 4000 * rank() / size());
  MPI_Request all_failed = MPI_REQUEST_NULL;
  MPI_Ibarrier(failures, &all_failed);
  if (completes_by(all_failed, std::chrono::steady_clock::now() + patience)) {
    if (rank() == 0) report();
    return finish();
  }
  report();
  MPI_Abort(MPI_COMM_WORLD, exit_code);
}

int largest(int value) {
  if (size() == 1) return value;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MAX, messages, &request);
  completes_by(request, std::chrono::steady_clock::time_point::max());
  return value;
}

void send_to_first(const std::string& message) {
  MPI_Send(message.data(), static_cast<int>(message.size()), MPI_CHAR, 0, 0, messages);
}

std::optional<std::string> receive() {
  int waiting = 0;
  MPI_Status status;
  if (size() > 1) MPI_Iprobe(MPI_ANY_SOURCE, 0, messages, &waiting, &status);
  if (waiting == 0) return std::nullopt;
  int length = 0;
  MPI_Get_count(&status, MPI_CHAR, &length);
  std::string message(length, '\0');
  MPI_Recv(message.data(), length, MPI_CHAR, status.MPI_SOURCE, 0, messages, MPI_STATUS_IGNORE);
  return message;
}

#else

void start() {
  if (!launched_with_others()) return;
  throw InputError(
      "this build has no MPI, so every process would do the same work. Run it without mpirun, or install MPI "
      "and build again.");
}

void finish() {}
void abort(int /*exit_code*/, const std::function<void()>& report) { report(); }
int largest(int value) { return value; }
void send_to_first(const std::string& /*message*/) { throw std::logic_error("there is no other rank"); }
std::optional<std::string> receive() { return std::nullopt; }

#endif

}  // namespace bladerow::ranks
