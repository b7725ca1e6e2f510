twinseal_add_test(receipt issue_test.cpp verify_test.cpp)
