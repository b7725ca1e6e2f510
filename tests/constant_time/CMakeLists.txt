add_executable(constant_time_check check.cpp proof.cpp)
target_link_libraries(constant_time_check PRIVATE proof_samples)

# Valgrind checks the release build's own machine code, but cannot run AVX-512. MemorySanitizer can.
set(leaks leak leak-mask)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=memory")
  set(checker "")
else()
  find_program(TWINSEAL_VALGRIND valgrind REQUIRED)
  set(checker "${TWINSEAL_VALGRIND}" --quiet --error-exitcode=1)
  # The prover's secrets pass through OpenSSL, where only Valgrind can follow them.
  list(APPEND leaks leak-blinding)
endif()

add_test(NAME constant_time COMMAND ${checker} $<TARGET_FILE:constant_time_check>)
set_tests_properties(constant_time PROPERTIES LABELS constant_time)
foreach(leak IN LISTS leaks)
  string(MAKE_C_IDENTIFIER constant_time_sees_a_${leak} name)
  add_test(NAME ${name} COMMAND ${checker} $<TARGET_FILE:constant_time_check> --${leak})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "uninitiali[sz]ed.value"
                                          LABELS constant_time)
endforeach()
