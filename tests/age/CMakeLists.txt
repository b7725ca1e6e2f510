twinseal_add_test(age age_test.cpp)
