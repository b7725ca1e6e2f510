add_library(twinseal_core STATIC)
add_library(twinseal::core ALIAS twinseal_core)
set_target_properties(twinseal_core PROPERTIES POSITION_INDEPENDENT_CODE ON
                                               CXX_VISIBILITY_PRESET hidden)
target_compile_features(twinseal_core PUBLIC cxx_std_23)
target_include_directories(twinseal_core PUBLIC "${PROJECT_SOURCE_DIR}/include")

# What the library's own sources, its tests and its benchmarks compile against.
add_library(twinseal_internals INTERFACE)
target_include_directories(twinseal_internals INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(twinseal_internals SYSTEM INTERFACE "${TWINSEAL_HIGHWAY_INCLUDE_DIR}")
target_link_libraries(twinseal_internals INTERFACE OpenSSL::Crypto PkgConfig::sodium fmt::fmt
                                                   simdjson::simdjson Threads::Threads)
target_link_libraries(twinseal_core PRIVATE twinseal_internals)

# Each folder uses only those before it.
foreach(folder base hash mldsa ed25519 json suite merkle signed keylog record claim receipt audit)
  add_subdirectory(${folder})
endforeach()
