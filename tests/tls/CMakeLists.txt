twinseal_add_test(tls tls_test.cpp)

add_test(NAME tls_configured COMMAND tls_test --gtest_brief=1 --gtest_filter=*Handshakes*)
set_tests_properties(tls_configured PROPERTIES ENVIRONMENT
                                               "OPENSSL_CONF=${CMAKE_CURRENT_SOURCE_DIR}/loose.cnf")
