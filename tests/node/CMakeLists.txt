twinseal_add_test(node etcd_test.cpp http_test.cpp)

if(TARGET twinseal_command)
  twinseal_add_test(cluster cluster_test.cpp network.cpp processes.cpp)
  target_compile_definitions(cluster_test
                             PRIVATE TWINSEAL_COMMAND="$<TARGET_FILE:twinseal_command>")
  add_dependencies(cluster_test twinseal_command)
  set_tests_properties(cluster PROPERTIES LABELS threads)
endif()
