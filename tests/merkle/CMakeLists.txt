twinseal_add_test(merkle merkle_test.cpp)
