# Builds cases/*.yaml into the library as raw string literals, behind examples.hpp.
file(GLOB example_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cases/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${example_files})
set(example_texts "")
foreach(file ${example_files})
  cmake_path(GET file STEM name)
  file(READ ${file} text)
  string(REGEX MATCH "# ([^\n]*)" comment "${text}")
  string(APPEND example_texts "{\"${name}\", R\"example(${CMAKE_MATCH_1})example\", R\"example(${text})example\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/examples.cpp @ONLY CONTENT [[
#include "io/examples.hpp"
const std::vector<bladerow::Example>& bladerow::examples() {
  static const std::vector<Example> all = {@example_texts@};
  return all;
}
]])
target_sources(bladerow_io PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated/examples.cpp)
