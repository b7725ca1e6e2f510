find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# clang-tidy looks for its settings above the file that joins the sources, in the build tree.
if(CMAKE_UNITY_BUILD)
  configure_file(.clang-tidy .clang-tidy COPYONLY)
endif()

add_subdirectory(support)

# One GoogleTest program per folder. Tests in a suite whose name starts with "Long" are too slow
# for CI, and run under the label "long".
function(twinseal_add_test name)
  add_executable(${name}_test ${ARGN})
  target_link_libraries(${name}_test PRIVATE twinseal_test_support)
  # Optimising a test takes longer than running it.
  target_compile_options(${name}_test PRIVATE -O0)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1 --gtest_filter=-Long*:*/Long*)
  add_test(NAME ${name}_long COMMAND ${name}_test --gtest_brief=1 --gtest_filter=Long*:*/Long*)
  set_tests_properties(${name}_long PROPERTIES LABELS long)
endfunction()

foreach(folder base hash mldsa ed25519 json suite verifier merkle keylog record claim receipt audit
               precompile c_api authority seal threshold threshold_math proof age tls ledger node
               note wallet conformance constant_time fuzz)
  add_subdirectory(${folder})
endforeach()
if(TWINSEAL_BUILD_COMMAND)
  foreach(folder cli python javascript package)
    add_subdirectory(${folder})
  endforeach()
endif()
