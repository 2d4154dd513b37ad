# Before a build is packed for other machines, this compiles its kernels for every card. cpack and tools/bundle run it.
if(NOT DEFINED ENV{BLADEROW_PACK_AS_BUILT})
  execute_process(COMMAND ${CMAKE_COMMAND} -DBLADEROW_ALL_CARDS=ON ${CPACK_BLADEROW_BUILD} COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${CMAKE_COMMAND} --build ${CPACK_BLADEROW_BUILD} --target bladerow bladerow_shared
                  COMMAND_ERROR_IS_FATAL ANY)
endif()
