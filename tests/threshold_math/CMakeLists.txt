# The statistics run over many thousands of slots, so unlike the tests they are optimised.
add_library(threshold_math_support STATIC committee.cpp measures.cpp variants.cpp)
target_link_libraries(threshold_math_support PUBLIC twinseal_test_support)

twinseal_add_test(threshold_math frost_test.cpp kernels_test.cpp leaks_test.cpp signatures_test.cpp
                                 slots_test.cpp structure_test.cpp)
target_link_libraries(threshold_math_test PRIVATE threshold_math_support)
