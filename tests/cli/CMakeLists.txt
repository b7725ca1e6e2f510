if(NOT TARGET twinseal_command)
  return()
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# Runs modules of this folder, or classes of them, against the built command.
function(twinseal_add_command_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LABELS)
  add_test(NAME cli_${name} COMMAND Python3::Interpreter -B -m unittest ${arg_UNPARSED_ARGUMENTS}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(cli_${name} PROPERTIES ENVIRONMENT "TWINSEAL=$<TARGET_FILE:twinseal_command>"
                                              LABELS "${arg_LABELS}")
endfunction()

foreach(topic usage keys records outputs files offline inspect terminal claims audit keylog trust
              receipts receipt_chains)
  twinseal_add_command_test(${topic} test_${topic})
endforeach()
twinseal_add_command_test(age test_age.Files test_age.Terminals test_age.WithAge test_age.Keys)
twinseal_add_command_test(age_passphrases_long test_age.LongPassphrases LABELS long)
twinseal_add_command_test(age_faults_long test_age.LongFaults LABELS traced long)
twinseal_add_command_test(authority test_authority LABELS threads)
twinseal_add_command_test(ledger test_ledger LABELS threads)
twinseal_add_command_test(streams test_streams LABELS threads)
twinseal_add_command_test(seal test_seal.Envelopes test_seal.Commitments)
twinseal_add_command_test(seal_faults_long test_seal.LongFaults LABELS traced long)
twinseal_add_command_test(threshold test_threshold.Ceremonies test_threshold.Families
                          test_threshold.Authority test_threshold.Attempts test_threshold.Terminals)
twinseal_add_command_test(threshold_faults_long test_threshold.LongInterruptedSigning
                          test_threshold.LongInterruptedCeremony LABELS traced long)
twinseal_add_command_test(wallet test_wallet.Folders test_wallet.Payments test_wallet.Exchanges
                          test_wallet.Reduced)
twinseal_add_command_test(wallet_long test_wallet.Long LABELS long)
twinseal_add_command_test(wallet_faults_long test_wallet.LongFaults LABELS traced long)

# The openssl command that came with our OpenSSL goes before the system's.
twinseal_add_command_test(tls test_tls LABELS threads)
if(OPENSSL_ROOT_DIR)
  set_property(TEST cli_tls APPEND PROPERTY ENVIRONMENT_MODIFICATION
               "PATH=path_list_prepend:${OPENSSL_ROOT_DIR}/bin")
endif()

# These cap or measure memory, which a sanitizer's own would swamp.
twinseal_add_command_test(limits test_limits LABELS capped)
twinseal_add_command_test(memory test_memory.Quick LABELS capped)
twinseal_add_command_test(receipt_memory test_receipt_memory.Quick LABELS capped)
twinseal_add_command_test(age_memory test_age.QuickMemory LABELS capped)
twinseal_add_command_test(age_memory_long test_age.LongMemory LABELS capped long)
twinseal_add_command_test(full_size_long test_full_size LABELS capped long)
twinseal_add_command_test(huge_file_long test_memory.LongFile LABELS capped long)
twinseal_add_command_test(million_records_long test_memory.LongStream LABELS capped long)
twinseal_add_command_test(receipt_memory_long test_receipt_memory.Long LABELS capped long)

# These start the command under strace, once for each step that it takes.
twinseal_add_command_test(kills test_kills LABELS traced many_runs long)
twinseal_add_command_test(faults test_faults.Writers test_faults.Verifiers
                          LABELS traced many_runs long)
twinseal_add_command_test(faults_long test_faults.Others test_faults.OtherErrors LABELS traced long)
