cmake_minimum_required(VERSION 3.25)
project(twinseal VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Hybrid Ed25519 and ML-DSA-65 signatures for records and files")

option(TWINSEAL_BUILD_COMMAND "Build the twinseal command" ON)
option(TWINSEAL_BUILD_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(TWINSEAL_BUILD_BENCH "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TWINSEAL_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

include(cmake/Warnings.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(src)
if(TWINSEAL_BUILD_COMMAND)
  add_subdirectory(cli)
endif()
if(TWINSEAL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(TWINSEAL_BUILD_COMMAND)
    add_subdirectory(examples)
  endif()
endif()
