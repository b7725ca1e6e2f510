twinseal_add_test(verifier cases.cpp differential_test.cpp verifier_test.cpp)
twinseal_add_test(key_cache key_cache_test.cpp)
set_tests_properties(key_cache PROPERTIES LABELS threads)
