set_target_properties(test_input PROPERTIES LINK_LIBRARIES "test_support;bladerow_io;${RAPIDCHECK_LIBRARY}")
