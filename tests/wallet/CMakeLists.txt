twinseal_add_test(wallet files_test.cpp history_test.cpp payments_test.cpp texts_test.cpp
                  trades_test.cpp world.cpp)
