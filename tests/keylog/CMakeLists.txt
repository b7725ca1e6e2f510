twinseal_add_test(keylog key_log_test.cpp)
