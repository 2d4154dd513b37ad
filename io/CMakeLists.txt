find_package(yaml-cpp REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(PNG REQUIRED)
find_library(CGNS_LIBRARY cgns REQUIRED)

bladerow_library(io bladerow_bc yaml-cpp nlohmann_json::nlohmann_json ${CGNS_LIBRARY} HDF5::HDF5 PNG::PNG)
include(examples.cmake)
include(view_script.cmake)
