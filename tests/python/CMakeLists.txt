# Python cannot load a library that needs a sanitizer's runtime, or is for another processor.
if(CMAKE_CROSSCOMPILING OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# The install test takes pip and setuptools from the system's packages, which only its Python sees.
find_program(TWINSEAL_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)

set(environment "TWINSEAL=$<TARGET_FILE:twinseal_command>"
                "TWINSEAL_LIBRARY=$<TARGET_SONAME_FILE:twinseal_shared>")
add_test(NAME python_package COMMAND Python3::Interpreter -B -m unittest test_package)
add_test(NAME python_install COMMAND "${TWINSEAL_SYSTEM_PYTHON}" -B -m unittest test_install)
set_tests_properties(python_package python_install PROPERTIES ENVIRONMENT "${environment}"
                     WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_property(TEST python_package APPEND
             PROPERTY ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/python")
