find_package(benchmark REQUIRED)

add_executable(twinseal_bench c_api.cpp chart.cpp command.cpp key_log.cpp ledger.cpp
                              ledger_load.cpp ledger_market.cpp ledger_nodes.cpp main.cpp
                              notes.cpp process.cpp quorum.cpp receipts.cpp report.cpp seal.cpp
                              signatures.cpp threshold.cpp tls.cpp)
target_link_libraries(twinseal_bench PRIVATE twinseal_settle twinseal_settle_internals
                                             benchmark::benchmark)

set_target_properties(twinseal_bench PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

add_subdirectory(gas)
