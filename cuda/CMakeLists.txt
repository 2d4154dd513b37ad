# Code that calls this folder is guarded by BLADEROW_HAS_CUDA.
if(BLADEROW_CUDA)
  bladerow_library(cuda bladerow_bc)
  target_compile_definitions(bladerow_options INTERFACE BLADEROW_HAS_CUDA)
  target_compile_options(bladerow_options INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>")
else()
  add_library(bladerow_cuda INTERFACE)
endif()
