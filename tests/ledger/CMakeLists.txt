twinseal_add_test(ledger admission_test.cpp blocks_test.cpp chain.cpp forms_test.cpp
                         history_test.cpp model.cpp outcomes_test.cpp page.cpp receipts_test.cpp)
