if(NOT TARGET twinseal_command)
  return()
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# Runs a module of this folder, or one class of it, against the built command.
function(twinseal_add_command_test name tests)
  add_test(NAME cli_${name} COMMAND Python3::Interpreter -B -m unittest ${tests}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(cli_${name} PROPERTIES ENVIRONMENT "TWINSEAL=$<TARGET_FILE:twinseal_command>")
endfunction()

foreach(topic usage keys records streams outputs files offline inspect terminal claims audit
              keylog trust)
  twinseal_add_command_test(${topic} test_${topic})
endforeach()
set_tests_properties(cli_streams PROPERTIES LABELS threads)

twinseal_add_command_test(memory test_memory.Quick)
twinseal_add_command_test(huge_file_long test_memory.LongFile)
twinseal_add_command_test(million_records_long test_memory.LongStream)
set_tests_properties(cli_huge_file_long cli_million_records_long PROPERTIES LABELS long)

twinseal_add_command_test(receipts test_receipts)
twinseal_add_command_test(receipt_chains test_receipt_chains)
twinseal_add_command_test(receipt_memory test_receipt_memory.Quick)
twinseal_add_command_test(receipt_memory_long test_receipt_memory.Long)
set_tests_properties(cli_receipt_memory_long PROPERTIES LABELS long)
