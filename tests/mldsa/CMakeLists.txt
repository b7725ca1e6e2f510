twinseal_add_test(mldsa kernels_test.cpp scheme_test.cpp vectors_test.cpp)
