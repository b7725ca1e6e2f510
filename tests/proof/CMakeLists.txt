# The constant-time check and the fuzzer use these too. The first cannot link GoogleTest, which is
# not built with MemorySanitizer.
add_library(proof_samples STATIC samples.cpp)
target_include_directories(proof_samples PUBLIC ..)
target_link_libraries(proof_samples PUBLIC twinseal_settle twinseal_settle_internals)

# It proves thousands of times, so unlike the tests it is optimised.
add_library(proof_reference STATIC algebra.cpp onlookers.cpp reference.cpp)
target_link_libraries(proof_reference PUBLIC proof_samples twinseal_test_support)

twinseal_add_test(proof binding_test.cpp cheaters_test.cpp field_test.cpp hiding_test.cpp
                        prover_test.cpp transcript_test.cpp)
target_link_libraries(proof_test PRIVATE proof_reference)
