find_package(Boost REQUIRED COMPONENTS program_options)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(bladerow ${sources})
target_link_libraries(bladerow PRIVATE bladerow_driver Boost::program_options)
if(NOT EXISTS ${PROJECT_SOURCE_DIR}/src/driver/solve_case.cpp)
  set_target_properties(bladerow PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
