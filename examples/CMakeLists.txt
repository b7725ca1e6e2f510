add_executable(sign_and_verify sign_and_verify.cpp)
target_link_libraries(sign_and_verify PRIVATE twinseal::core)
add_test(NAME example_sign_and_verify COMMAND sign_and_verify)

add_executable(approve approve.cpp)
target_link_libraries(approve PRIVATE twinseal::settle)
add_test(NAME example_approve COMMAND approve)

# This also shows that twinseal.h is strict C99.
add_executable(sign_and_verify_c sign_and_verify.c)
set_target_properties(sign_and_verify_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF
                                                   LINKER_LANGUAGE CXX)
target_compile_options(sign_and_verify_c PRIVATE -pedantic-errors -Wstrict-prototypes)
target_link_libraries(sign_and_verify_c PRIVATE twinseal::core)
add_test(NAME example_sign_and_verify_c COMMAND sign_and_verify_c)

if(NOT TARGET twinseal_command)
  return()
endif()

# Each script runs in a temporary folder, which is then removed.
set(scripts demo records files offline claims audit-log rotate approval certificate encrypt ledger)
if(OPENSSL_VERSION VERSION_GREATER_EQUAL 3.5)
  list(APPEND scripts seal tls cluster threshold private-dvp private-order)
endif()
foreach(script IN LISTS scripts)
  add_test(NAME example_${script}
           COMMAND bash -c [[work=$(mktemp -d) && trap 'rm -r "$work"' EXIT && bash "$0" "$work"]]
                   "${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh")
  set_tests_properties(example_${script} PROPERTIES ENVIRONMENT
                                                    "TWINSEAL=$<TARGET_FILE:twinseal_command>")
endforeach()
if(OPENSSL_VERSION VERSION_LESS 3.5)
  set_tests_properties(example_encrypt PROPERTIES DISABLED ON)
endif()
if(TEST example_private-order)
  # It waits for a reservation to expire, and a slow build needs longer to fill it before then.
  set_tests_properties(example_private-order PROPERTIES LABELS long)
  set_property(TEST example_private-order APPEND PROPERTY ENVIRONMENT ORDER_SECONDS=30)
endif()
if(TEST example_cluster)
  # Every build uses the one etcd that set-up unpacks.
  set(etcd "${PROJECT_SOURCE_DIR}/build/etcd/usr/bin/etcd")
  set_property(TEST example_cluster APPEND PROPERTY ENVIRONMENT "ETCD=${etcd}")
  if(NOT EXISTS "${etcd}")
    set_tests_properties(example_cluster PROPERTIES DISABLED ON)
  endif()
endif()
