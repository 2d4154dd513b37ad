target_link_libraries(test_kernels PRIVATE Boost::context)
