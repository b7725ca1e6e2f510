twinseal_add_test(authority quorum_test.cpp registry_test.cpp signature_test.cpp vectors_test.cpp)
