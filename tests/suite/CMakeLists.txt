twinseal_add_test(suite key_files_test.cpp signing_test.cpp)
target_compile_definitions(suite_test PRIVATE TWINSEAL_VERSION="${PROJECT_VERSION}"
                                              TWINSEAL_EMULATED=$<BOOL:${CMAKE_CROSSCOMPILING}>)
