twinseal_add_test(json json_test.cpp)
