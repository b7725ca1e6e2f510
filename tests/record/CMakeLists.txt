twinseal_add_test(record corpus_test.cpp file_test.cpp record_test.cpp)
