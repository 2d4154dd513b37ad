cmake_minimum_required(VERSION 3.22)
project(bladerow VERSION 1.0.0 DESCRIPTION "3D Euler solver for turbomachinery blade rows" LANGUAGES C CXX)

option(BLADEROW_CUDA "Build the CUDA backend if the toolkit is found" ON)
option(BLADEROW_TESTS "Build the tests" ON)
option(BLADEROW_WERROR "Treat compiler warnings as errors" OFF)
set(BLADEROW_DATA "" CACHE PATH "Folder of public blade data; tests that need it are skipped without it")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(BLADEROW_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
      set(CMAKE_CUDA_ARCHITECTURES 90)
    endif()
    enable_language(CUDA)
    if(CMAKE_VERSION VERSION_LESS 3.25.2) # which does not know that nvcc has C++20
      set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
      set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
    endif()
    set(CMAKE_CUDA_STANDARD 20)
    set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  else()
    message(STATUS "No CUDA toolkit found: building the CPU backends only")
    set(BLADEROW_CUDA OFF)
  endif()
endif()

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

# The library bladerow_<name>, made of every source file under the calling folder.
function(bladerow_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
  if(sources)
    add_library(bladerow_${name} STATIC ${sources})
    target_link_libraries(bladerow_${name} PUBLIC bladerow_options ${ARGN})
  else()
    add_library(bladerow_${name} INTERFACE)
    target_link_libraries(bladerow_${name} INTERFACE bladerow_options ${ARGN})
  endif()
endfunction()

foreach(folder mesh physics bc cuda io src/solver src/backends src/post src/driver src/cli)
  add_subdirectory(${folder})
endforeach()

if(BLADEROW_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
