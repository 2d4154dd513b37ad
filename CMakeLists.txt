cmake_minimum_required(VERSION 3.22)
project(bladerow VERSION 1.0.0 DESCRIPTION "Flow solver for turbomachinery blade rows" LANGUAGES C CXX)

option(BLADEROW_CUDA "Build the CUDA backend if the toolkit is found" ON)
option(BLADEROW_ALL_CARDS "Compile for every card from the T4 on, not just this machine's" OFF)
option(BLADEROW_MPI "Build with MPI if it is found" ON)
option(BLADEROW_PYTHON "Build the Python module if pybind11 and Python's headers are found" ON)
option(BLADEROW_TESTS "Build the tests if their libraries are found" ON)
option(BLADEROW_BATCH "Compile each folder as one unit: faster from nothing, slower after one edit" ON)
option(BLADEROW_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(BLADEROW_WERROR "Treat compiler warnings as errors" OFF)
set(BLADEROW_DATA "" CACHE PATH "Folder of public blade data; tests that need it are skipped without it")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# The static libraries also go into libbladerow.so, which exports only its own header's names.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cuda/toolkit.cmake)

if(BLADEROW_MPI)
  find_package(MPI QUIET COMPONENTS C)
  if(NOT MPI_C_FOUND)
    message(STATUS "No MPI found: building for one process only")
    set(BLADEROW_MPI OFF)
  endif()
endif()
set(BLADEROW_BUILT_WITH_MPI ${BLADEROW_MPI} CACHE INTERNAL "")

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)

# What every target shares: includes from the top of the tree, warnings, OpenMP and fmt.
add_library(bladerow_options INTERFACE)
target_include_directories(bladerow_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(bladerow_options INTERFACE BLADEROW_VERSION="${PROJECT_VERSION}")
target_compile_options(bladerow_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${BLADEROW_WERROR}>>:-Werror>"
  "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${BLADEROW_WERROR}>>:--Werror=all-warnings>")
target_link_libraries(bladerow_options INTERFACE OpenMP::OpenMP_CXX fmt::fmt)

if(BLADEROW_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS")
  target_compile_options(bladerow_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=address,undefined;-fno-sanitize-recover=all>")
  target_link_options(bladerow_options INTERFACE -fsanitize=address,undefined)
endif()

# Most of a file's compile time goes on library headers, so the files of one folder share them.
# Their private names must therefore differ.
function(bladerow_batch target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${BLADEROW_BATCH} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# The library bladerow_<name>, made of every source file under the calling folder.
function(bladerow_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
  if(sources)
    add_library(bladerow_${name} STATIC ${sources})
    target_link_libraries(bladerow_${name} PUBLIC bladerow_options ${ARGN})
    bladerow_batch(bladerow_${name})
  else()
    add_library(bladerow_${name} INTERFACE)
    target_link_libraries(bladerow_${name} INTERFACE bladerow_options ${ARGN})
  endif()
endfunction()

foreach(folder mesh physics bc cuda io src/solver src/backends src/post src/driver src/cli)
  add_subdirectory(${folder})
endforeach()

# A sanitized module would need a sanitized interpreter.
if(BLADEROW_PYTHON AND NOT BLADEROW_SANITIZE)
  add_subdirectory(src/python)
endif()

include(tools/package/install.cmake)

if(BLADEROW_TESTS)
  find_package(GTest QUIET)
  find_package(Boost QUIET COMPONENTS context)
  find_library(RAPIDCHECK_LIBRARY rapidcheck)
  find_path(RAPIDCHECK_INCLUDE_DIR rapidcheck.h)
  find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
  if(TARGET GTest::gmock AND TARGET Boost::context AND RAPIDCHECK_LIBRARY AND Python3_FOUND)
    enable_testing()
    add_subdirectory(tests)
  else()
    message(STATUS "No tests: they need GoogleTest, GoogleMock, RapidCheck, Boost.Context and Python 3.10")
  endif()
endif()
