target_link_libraries(test_solver PRIVATE bladerow_driver ${RAPIDCHECK_LIBRARY})
