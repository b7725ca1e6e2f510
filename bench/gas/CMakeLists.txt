add_executable(twinseal_gas main.cpp)
target_include_directories(twinseal_gas PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(twinseal_gas PRIVATE twinseal_core twinseal_internals)
