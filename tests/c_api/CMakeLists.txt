twinseal_add_test(c_api arguments_test.cpp keys_test.cpp signatures_test.cpp)
twinseal_add_test(c_api_memory memory_test.cpp)
target_link_libraries(c_api_memory_test PRIVATE twinseal_test_allocator)
twinseal_add_test(c_api_openssl_memory openssl_memory_test.cpp)
twinseal_add_test(c_api_threads threads_test.cpp)
set_tests_properties(c_api_threads PROPERTIES LABELS threads)

# Ignoring a verdict draws a warning, even with no warning asked for.
file(CONFIGURE OUTPUT ignored_result.c CONTENT [[
#include <twinseal.h>
void ignore(const twinseal_raw_item* item) { twinseal_verify_raw(NULL, item, NULL); }
]])
add_test(NAME c_api_ignored_result
         COMMAND "${CMAKE_C_COMPILER}" "-I${PROJECT_SOURCE_DIR}/include" -c ignored_result.c)
set_tests_properties(c_api_ignored_result PROPERTIES PASS_REGULAR_EXPRESSION "-Wunused-result")
