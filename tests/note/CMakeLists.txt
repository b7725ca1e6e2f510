# These walk millions of gates, so unlike the tests they are optimised.
add_library(note_support STATIC gates.cpp predicates.cpp scenes.cpp)
target_link_libraries(note_support PUBLIC twinseal_test_support)

twinseal_add_test(note bundle_test.cpp circuits_test.cpp forgeries_test.cpp hashes_test.cpp)
target_link_libraries(note_test PRIVATE note_support)
