find_package(Eigen3 REQUIRED NO_MODULE)

bladerow_library(solver bladerow_io)
target_link_libraries(bladerow_solver PRIVATE Eigen3::Eigen)
if(BLADEROW_MPI)
  target_link_libraries(bladerow_solver PUBLIC MPI::MPI_C)
  target_compile_definitions(bladerow_solver PUBLIC BLADEROW_HAS_MPI OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()
