target_sources(test_report PRIVATE output/examples.cpp)
