add_executable(constant_time_check check.cpp ../../src/seal/age/bech32.cpp)
target_link_libraries(constant_time_check PRIVATE twinseal_core twinseal_internals)

# Valgrind checks the release build's own machine code, but cannot run AVX-512. MemorySanitizer can.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=memory")
  set(checker "")
else()
  find_program(TWINSEAL_VALGRIND valgrind REQUIRED)
  set(checker "${TWINSEAL_VALGRIND}" --quiet --error-exitcode=1)
endif()

add_test(NAME constant_time COMMAND ${checker} $<TARGET_FILE:constant_time_check>)
add_test(NAME constant_time_sees_a_leak COMMAND ${checker} $<TARGET_FILE:constant_time_check> --leak)
set_tests_properties(constant_time_sees_a_leak PROPERTIES
                     PASS_REGULAR_EXPRESSION "uninitiali[sz]ed.value")
set_tests_properties(constant_time constant_time_sees_a_leak PROPERTIES LABELS constant_time)
