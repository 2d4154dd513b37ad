find_package(GTest REQUIRED)

# Each folder of *_test.cpp files is one program, test_<folder>. It links the library that the folder is
# named after, or else the driver and so everything.
file(GLOB test_files CONFIGURE_DEPENDS */*_test.cpp)
set(areas "")
foreach(file ${test_files})
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(GET folder FILENAME area)
  list(APPEND areas ${area})
endforeach()
list(REMOVE_DUPLICATES areas)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC bladerow_options GTest::gtest GTest::gmock)

foreach(area ${areas})
  file(GLOB sources CONFIGURE_DEPENDS ${area}/*.cpp)
  add_executable(test_${area} ${sources})
  if(TARGET bladerow_${area})
    target_link_libraries(test_${area} PRIVATE test_support bladerow_${area})
  else()
    target_link_libraries(test_${area} PRIVATE test_support bladerow_driver)
  endif()
  add_test(NAME ${area} COMMAND test_${area} --source=${PROJECT_SOURCE_DIR} --data=${BLADEROW_DATA})
  include(${area}/extra.cmake OPTIONAL)
endforeach()
