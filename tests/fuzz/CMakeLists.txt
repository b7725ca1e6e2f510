# Every build describes these files, for clang-tidy. Only the fuzzer's build compiles them.
add_library(twinseal_fuzz_targets OBJECT EXCLUDE_FROM_ALL
            main.cpp receipts.cpp signed_json.cpp values.cpp)
target_link_libraries(twinseal_fuzz_targets PUBLIC twinseal_test_support)

option(TWINSEAL_BUILD_FUZZER "Instrument the library for libFuzzer, which needs clang" OFF)
if(NOT TWINSEAL_BUILD_FUZZER)
  return()
endif()

target_compile_options(twinseal_core PRIVATE -fsanitize=fuzzer-no-link
    "-fsanitize-coverage-ignorelist=${CMAKE_CURRENT_SOURCE_DIR}/unguided.txt")
add_executable(twinseal_fuzz ../verifier/cases.cpp)
target_link_libraries(twinseal_fuzz PRIVATE twinseal_fuzz_targets)
target_link_options(twinseal_fuzz PRIVATE -fsanitize=fuzzer)
