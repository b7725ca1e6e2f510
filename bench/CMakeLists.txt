find_package(benchmark REQUIRED)

add_executable(twinseal_bench c_api.cpp chart.cpp command.cpp key_log.cpp main.cpp quorum.cpp
                              receipts.cpp report.cpp seal.cpp signatures.cpp tls.cpp)
target_link_libraries(twinseal_bench PRIVATE twinseal_settle twinseal_settle_internals
                                             benchmark::benchmark)

add_subdirectory(gas)
