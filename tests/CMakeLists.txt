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
target_include_directories(test_support SYSTEM PUBLIC ${RAPIDCHECK_INCLUDE_DIR})

foreach(area ${areas})
  file(GLOB sources CONFIGURE_DEPENDS ${area}/*.cpp)
  add_executable(test_${area} ${sources})
  bladerow_batch(test_${area})
  if(TARGET bladerow_${area})
    target_link_libraries(test_${area} PRIVATE test_support bladerow_${area})
  else()
    target_link_libraries(test_${area} PRIVATE test_support bladerow_driver)
  endif()
  add_test(NAME ${area} COMMAND test_${area} --source=${PROJECT_SOURCE_DIR} --data=${BLADEROW_DATA})
  include(${area}/extra.cmake OPTIONAL)
endforeach()

# tools/fuzz links these with libFuzzer. Here they are only compiled, which also shows them to clang-tidy.
file(GLOB fuzzers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/fuzzers/*.cpp)
add_library(fuzzers OBJECT ${fuzzers})
target_link_libraries(fuzzers PRIVATE bladerow_options)

# The tests of the whole program run it as a user would.
file(GLOB scripts CONFIGURE_DEPENDS cli/*_test.py)
foreach(script ${scripts})
  cmake_path(GET script STEM module)
  string(REPLACE _test "" name cli_${module})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "BLADEROW=$<TARGET_FILE:bladerow>;BLADEROW_SANITIZE=${BLADEROW_SANITIZE}")
endforeach()

# The longest start first when several run at once.
set_tests_properties(solver kernels cli_ranks cli_cases PROPERTIES COST 100)
