add_library(twinseal_test_support STATIC edwards.cpp oracles.cpp random.cpp vectors.cpp)
target_include_directories(twinseal_test_support PUBLIC ..)
target_compile_definitions(twinseal_test_support PUBLIC TWINSEAL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(twinseal_test_support PUBLIC twinseal_settle twinseal_settle_internals
                                                   GTest::gtest GTest::gtest_main)

add_library(twinseal_test_allocator OBJECT allocator.cpp)
target_include_directories(twinseal_test_allocator PUBLIC ..)
