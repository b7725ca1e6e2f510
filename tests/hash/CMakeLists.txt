twinseal_add_test(hash blake3_test.cpp hash_test.cpp)
