set_tests_properties(output PROPERTIES ENVIRONMENT
  "ASAN_OPTIONS=fast_unwind_on_malloc=0;LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_LIST_DIR}/leaks.supp'")
