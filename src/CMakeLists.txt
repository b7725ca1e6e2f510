# What the library's own sources, its tests and its benchmarks compile against.
add_library(twinseal_internals INTERFACE)
target_include_directories(twinseal_internals INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(twinseal_internals SYSTEM INTERFACE "${TWINSEAL_HIGHWAY_INCLUDE_DIR}")
target_link_libraries(twinseal_internals INTERFACE OpenSSL::Crypto PkgConfig::sodium fmt::fmt
                                                   simdjson::simdjson Threads::Threads)

# The sources are compiled once, for both libraries.
add_library(twinseal_objects OBJECT)
set_target_properties(twinseal_objects PROPERTIES POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_options(twinseal_objects PRIVATE -fno-semantic-interposition)
target_include_directories(twinseal_objects PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(twinseal_objects PRIVATE twinseal_internals)

# Each folder uses only those before it.
foreach(folder base hash mldsa ed25519 json suite merkle signed keylog record claim receipt audit
               precompile c_api)
  add_subdirectory(${folder})
endforeach()
twinseal_join_by_folder(twinseal_objects)

add_library(twinseal_core STATIC $<TARGET_OBJECTS:twinseal_objects>)
add_library(twinseal_shared SHARED $<TARGET_OBJECTS:twinseal_objects>)
add_library(twinseal::core ALIAS twinseal_core)
foreach(library twinseal_core twinseal_shared)
  target_compile_features(${library} PUBLIC cxx_std_23)
  target_include_directories(${library} PUBLIC "${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(${library} PRIVATE twinseal_internals)
endforeach()

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(twinseal_shared PROPERTIES OUTPUT_NAME twinseal LINK_DEPENDS "${exports}"
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_options(twinseal_shared PRIVATE "LINKER:--version-script=${exports}" LINKER:-z,now)
