find_package(Boost REQUIRED COMPONENTS program_options)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(bladerow ${sources})
bladerow_batch(bladerow)
target_link_libraries(bladerow PRIVATE bladerow_driver Boost::program_options)
