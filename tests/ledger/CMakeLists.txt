twinseal_add_test(ledger admission_test.cpp blocks_test.cpp chain.cpp forms_test.cpp
                         history_test.cpp model.cpp note_node_test.cpp note_story.cpp notes_test.cpp
                         outcomes_test.cpp page.cpp receipts_test.cpp)
set_target_properties(ledger_test PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
