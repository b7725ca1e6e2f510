twinseal_add_test(audit audit_test.cpp)
