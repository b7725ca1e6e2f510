twinseal_add_test(seal seal_test.cpp)
