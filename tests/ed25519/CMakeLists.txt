twinseal_add_test(ed25519 curve_test.cpp field_test.cpp)
