// The part of ranks.hpp that the solver uses while it steps.
#include "src/solver/ranks.hpp"

#ifdef BLADEROW_HAS_MPI
#include <mpi.h>
#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif
#endif

#include <algorithm>
#include <cstdlib>

namespace bladerow::ranks {

#ifdef BLADEROW_HAS_MPI

struct Requests : std::vector<MPI_Request> {};

void sum(double* values, int count) {
  if (size() > 1) MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

Post post(const std::vector<Parcel>& parcels) {
  constexpr std::size_t longest = std::size_t{1} << 30;  // MPI counts in ints
  Post requests = std::make_shared<Requests>();
  for (const Parcel& parcel : parcels) {
    for (std::size_t done = 0; done < parcel.bytes; done += longest) {
      char* data = static_cast<char*>(parcel.data) + done;
      const int count = static_cast<int>(std::min(parcel.bytes - done, longest));
      if (parcel.send) {
        MPI_Isend(data, count, MPI_BYTE, parcel.other, 0, MPI_COMM_WORLD, &requests->emplace_back());
      } else {
        MPI_Irecv(data, count, MPI_BYTE, parcel.other, 0, MPI_COMM_WORLD, &requests->emplace_back());
      }
    }
  }
  // Most MPIs move a long message only from inside their own calls, so this one sets it going.
  int done = 0;
  if (!requests->empty()) {
    MPI_Testall(static_cast<int>(requests->size()), requests->data(), &done, MPI_STATUSES_IGNORE);
  }
  return requests;
}

void wait(const Post& post) {
  if (!post->empty()) MPI_Waitall(static_cast<int>(post->size()), post->data(), MPI_STATUSES_IGNORE);
}

#else

void sum(double* /*values*/, int /*count*/) {}
Post post(const std::vector<Parcel>& /*parcels*/) { return {}; }
void wait(const Post& /*post*/) {}

#endif

bool reads_device_memory() {
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
  return std::getenv("BLADEROW_HOST_HALOS") == nullptr && MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

}  // namespace bladerow::ranks
