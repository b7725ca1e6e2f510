twinseal_add_test(node etcd_test.cpp http_test.cpp)
