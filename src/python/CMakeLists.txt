# The Python package. An ordinary build leaves it in python/ for PYTHONPATH; pip installs the component `python`.
if(SKBUILD)
  set(need REQUIRED)
else()
  set(need QUIET)
endif()
set(PYBIND11_NOPYTHON ON) # only its headers are wanted
find_package(Python3 3.10 ${need} COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG ${need})
if(NOT TARGET Python3::Module OR NOT pybind11_FOUND)
  message(STATUS "No Python module: it needs pybind11 and the headers of Python 3.10 or later")
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/bladerow)
Python3_add_library(bladerow_python MODULE WITH_SOABI module.cpp)
target_link_libraries(bladerow_python PRIVATE bladerow_driver pybind11::headers)
# Another module's fmt, HDF5 or CUDA runtime must not meet ours.
target_link_options(bladerow_python PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
set_target_properties(bladerow_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
  INSTALL_RPATH_USE_LINK_PATH ON)

file(GLOB files CONFIGURE_DEPENDS bladerow/*.py bladerow/*.pyi bladerow/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(file ${files})
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC COPY_ON_ERROR)
endforeach()

if(NOT SKBUILD)
  set(SKBUILD_SCRIPTS_DIR bin)
endif()
set(only_if_asked COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS bladerow_python DESTINATION bladerow ${only_if_asked})
install(FILES ${files} DESTINATION bladerow ${only_if_asked})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/tools/package/licenses DESTINATION bladerow ${only_if_asked})
install(TARGETS bladerow DESTINATION ${SKBUILD_SCRIPTS_DIR} ${only_if_asked})
