find_package(Boost REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

bladerow_library(mesh)
target_link_libraries(bladerow_mesh PRIVATE Boost::headers Eigen3::Eigen)
