# Node.js cannot load a library that was built with a sanitizer, or for another machine.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
if(CMAKE_CROSSCOMPILING OR "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" MATCHES "-fsanitize=")
  return()
endif()

function(twinseal_add_node_test name environment)
  add_test(NAME ${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/node.sh" ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
endfunction()

set(library "TWINSEAL_LIBRARY=$<TARGET_FILE:twinseal_shared>")
twinseal_add_node_test(example_evm "${library}" examples/evm/main.js)
twinseal_add_node_test(javascript_evm "${library}" --test tests/javascript/evm.test.js)
twinseal_add_node_test(javascript_records "TWINSEAL=$<TARGET_FILE:twinseal_command>"
                       --test tests/javascript/records.test.js)
