twinseal_add_test(claim claim_test.cpp)
