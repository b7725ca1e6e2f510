add_executable(sign_and_verify sign_and_verify.cpp)
target_link_libraries(sign_and_verify PRIVATE twinseal::core)
add_test(NAME example_sign_and_verify COMMAND sign_and_verify)

if(NOT TARGET twinseal_command)
  return()
endif()

# Each script runs in a temporary folder, which is then removed.
foreach(script demo records files offline claims audit-log rotate)
  add_test(NAME example_${script}
           COMMAND bash -c [[work=$(mktemp -d) && trap 'rm -r "$work"' EXIT && bash "$0" "$work"]]
                   "${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh")
  set_tests_properties(example_${script} PROPERTIES ENVIRONMENT
                                                    "TWINSEAL=$<TARGET_FILE:twinseal_command>")
endforeach()
