find_package(ZLIB REQUIRED)

bladerow_library(driver bladerow_backends bladerow_post ZLIB::ZLIB)
set_source_files_properties(bench/ceilings.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

# The installed libbladerow.so is the public header's one source file on top of the static libraries.
get_target_property(sources bladerow_driver SOURCES)
list(FILTER sources EXCLUDE REGEX "/library/bladerow\\.cpp$")
set_target_properties(bladerow_driver PROPERTIES SOURCES "${sources}")

add_library(bladerow_shared SHARED library/bladerow.cpp)
target_link_libraries(bladerow_shared PRIVATE bladerow_driver)
target_link_options(bladerow_shared PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/library/exports.map LINKER:--as-needed)
target_compile_features(bladerow_shared INTERFACE cxx_std_17)
set_target_properties(bladerow_shared PROPERTIES OUTPUT_NAME bladerow EXPORT_NAME bladerow
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
