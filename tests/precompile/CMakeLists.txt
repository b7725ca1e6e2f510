twinseal_add_test(precompile gas_test.cpp vectors_test.cpp verify_test.cpp)
set_tests_properties(precompile PROPERTIES LABELS threads)

# A program of its own, since it replaces operator new.
twinseal_add_test(precompile_faults faults_test.cpp)
target_link_libraries(precompile_faults_test PRIVATE twinseal_test_allocator)

# No setting, good or bad, changes a result or a price.
foreach(setting TWINSEAL_ISA=portable TWINSEAL_ISA=abacus TWINSEAL_BACKEND=openssl
                TWINSEAL_BACKEND=abacus)
  string(REPLACE "=" "_" name "precompile_with_${setting}")
  add_test(NAME ${name} COMMAND precompile_test --gtest_filter=PrecompileSamples.*)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT ${setting})
endforeach()
