# Every build describes these files, for clang-tidy. Only the fuzzer's build compiles them.
add_library(twinseal_fuzz_targets OBJECT EXCLUDE_FROM_ALL
            age.cpp authority.cpp command.cpp ledger.cpp main.cpp notes.cpp precompile.cpp
            proof.cpp receipts.cpp sealing.cpp signed_json.cpp threshold.cpp tls.cpp values.cpp
            wallet.cpp)
target_include_directories(twinseal_fuzz_targets PRIVATE "${PROJECT_SOURCE_DIR}/cli")
target_link_libraries(twinseal_fuzz_targets PUBLIC proof_samples twinseal_test_support)

option(TWINSEAL_BUILD_FUZZER "Instrument the library for libFuzzer, which needs clang" OFF)
if(NOT TWINSEAL_BUILD_FUZZER)
  return()
endif()

foreach(library twinseal_objects twinseal_settle_objects)
  target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link
      "-fsanitize-coverage-ignorelist=${CMAKE_CURRENT_SOURCE_DIR}/unguided.txt")
endforeach()
# Optimising all of settle with both instruments takes minutes, so only its arithmetic is.
target_compile_options(twinseal_settle_objects PRIVATE -O0)
get_target_property(arithmetic twinseal_settle_objects SOURCES)
list(FILTER arithmetic INCLUDE REGEX "/kernels/|/bech32.cpp")
foreach(folder proof circuit)
  list(APPEND arithmetic "${PROJECT_BINARY_DIR}/src/CMakeFiles/twinseal_settle_objects.dir/Unity/unity_UnifiedSource_${folder}_cxx.cxx")
endforeach()
set_property(SOURCE ${arithmetic} TARGET_DIRECTORY twinseal_settle_objects
             APPEND PROPERTY COMPILE_OPTIONS -O1)
# A parser among the arithmetic, which does guide the fuzzer.
set_source_files_properties("${PROJECT_SOURCE_DIR}/src/mldsa/signature.cpp"
                            TARGET_DIRECTORY twinseal_objects PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set(command_readers ../../cli/batch_reader.cpp ../../cli/failure.cpp ../../cli/input.cpp)
set_source_files_properties(${command_readers} PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link
                                                          SKIP_UNITY_BUILD_INCLUSION ON)
add_executable(twinseal_fuzz ../verifier/cases.cpp ${command_readers})
target_link_libraries(twinseal_fuzz PRIVATE twinseal_fuzz_targets)
target_link_options(twinseal_fuzz PRIVATE -fsanitize=fuzzer)
