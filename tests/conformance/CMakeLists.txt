if(NOT TWINSEAL_BUILD_COMMAND)
  return()
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# Runs a module of this folder, or one class of it.
function(twinseal_add_conformance_test name tests)
  add_test(NAME conformance_${name} COMMAND Python3::Interpreter -B -m unittest ${tests}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(conformance_${name} PROPERTIES ENVIRONMENT
                       "PYTHONPATH=${PROJECT_SOURCE_DIR};TWINSEAL=$<TARGET_FILE:twinseal_command>")
endfunction()

twinseal_add_conformance_test(corpus test_corpus.Corpus)
twinseal_add_conformance_test(archival test_archival)
twinseal_add_conformance_test(mutation test_mutation)
twinseal_add_conformance_test(command test_command)
twinseal_add_conformance_test(differential test_differential.Quick)
set_tests_properties(conformance_corpus PROPERTIES LABELS python_only)
set_tests_properties(conformance_archival conformance_mutation PROPERTIES LABELS "python_only;long")
set_tests_properties(conformance_command PROPERTIES LABELS many_runs)

twinseal_add_conformance_test(signer_long test_corpus.LongSigner)
twinseal_add_conformance_test(differential_long test_differential.Long)
set_tests_properties(conformance_signer_long conformance_differential_long PROPERTIES LABELS long)
