#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// The processes that an MPI launcher started together. Without start(), or without a launcher, there is one,
// and MPI is never touched. Any thread may ask for the numbers; only the one that called start() may talk.
namespace bladerow::ranks {

/// Joins the others if mpirun or srun started this process, unless BLADEROW_NO_MPI is set. Throws InputError
/// if there are others and this build has no MPI.
void start();

/// Throws InputError if srun started others that this process cannot reach, unless BLADEROW_NO_MPI is set.
void require_joined();

/// Waits for the others and leaves.
void finish();

int rank();
int size();

/// The same among the ranks on this machine, which share its cores and its GPUs.
int local_rank();
int local_size();

/// How many ranks, this one included, may run on any of its cores.
int on_same_cores();

/// Ends every rank after an error on any number of them, and has just one call `report`. If all have failed
/// it returns, and the caller exits; otherwise it aborts them all with this exit code.
void abort(int exit_code, const std::function<void()>& report);

/// The largest of the ranks' values. All must call it.
int largest(int value);

/// Replaces each value by its sum over the ranks. All must call it.
void sum(double* values, int count);

/// Bytes on their way to or from another rank.
struct Parcel {
  int other = 0;
  bool send = false;
  void* data = nullptr;
  std::size_t bytes = 0;
};

/// Starts moving the parcels. Those between two ranks match in the order in which they are posted.
struct Requests;
using Post = std::shared_ptr<Requests>;
Post post(const std::vector<Parcel>& parcels);
void wait(const Post& post);

/// Whether a parcel may lie in a GPU's memory. BLADEROW_HOST_HALOS forbids it.
bool reads_device_memory();

/// Posts a message to rank 0, from another rank. Those of one rank arrive in order.
void send_to_first(const std::string& message);

/// On rank 0, a message that has arrived, if any has.
std::optional<std::string> receive();

}  // namespace bladerow::ranks
