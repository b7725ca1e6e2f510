# These tests use the project as it is shipped, so they leave out every other kind of build.
if(NOT PROJECT_IS_TOP_LEVEL OR NOT TWINSEAL_INSTALL OR CMAKE_CROSSCOMPILING
   OR NOT CMAKE_BUILD_TYPE STREQUAL Release OR CMAKE_CXX_FLAGS MATCHES -fsanitize)
  return()
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# The command uses nearly all of the C++ API, so this fails to link if some is not exported.
add_executable(command_on_shared_library $<TARGET_OBJECTS:twinseal_command>
                                         $<TARGET_OBJECTS:twinseal_command_objects>)
target_link_libraries(command_on_shared_library PRIVATE twinseal_settle_shared fmt::fmt
                                                        Threads::Threads)

set(environment
    "PATH=path_list_prepend:${CMAKE_CURRENT_BINARY_DIR}"
    "CMAKE=set:${CMAKE_COMMAND}"
    "CC=set:${CMAKE_C_COMPILER}"
    "CXX=set:${CMAKE_CXX_COMPILER}"
    "TWINSEAL_BUILD=set:${PROJECT_BINARY_DIR}"
    "TWINSEAL_VERSION=set:${PROJECT_VERSION}"
    "TWINSEAL_PRIVATE_OPENSSL=set:$<TARGET_EXISTS:twinseal_private_openssl>")

function(twinseal_add_package_test name tests)
  add_test(NAME package_${name} COMMAND Python3::Interpreter -B -m unittest ${tests}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(package_${name} PROPERTIES ENVIRONMENT_MODIFICATION "${environment}")
endfunction()

foreach(topic install exports host_process manual)
  twinseal_add_package_test(${topic} test_${topic})
endforeach()

twinseal_add_package_test(subproject test_subproject.Configured)
twinseal_add_package_test(subproject_long test_subproject.Built)
set_tests_properties(package_subproject_long PROPERTIES LABELS long)

if(EXISTS /etc/debian_version)
  twinseal_add_package_test(deb test_deb)
endif()
