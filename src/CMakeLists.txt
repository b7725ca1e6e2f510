# What the library's own sources, its tests and its benchmarks compile against.
add_library(twinseal_internals INTERFACE)
target_include_directories(twinseal_internals INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(twinseal_internals SYSTEM INTERFACE "${TWINSEAL_HIGHWAY_INCLUDE_DIR}")
target_link_libraries(twinseal_internals INTERFACE OpenSSL::Crypto PkgConfig::twinseal_sodium
                                                   fmt::fmt simdjson::simdjson Threads::Threads)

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
foreach(library twinseal_core twinseal_shared)
  # A project that has not enabled C++ cannot be asked for a standard of it.
  target_compile_features(${library} INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_23>)
  target_include_directories(${library} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_link_libraries(${library} PRIVATE twinseal_internals)
endforeach()

if(BUILD_SHARED_LIBS)
  add_library(twinseal::core ALIAS twinseal_shared)
else()
  add_library(twinseal::core ALIAS twinseal_core)
endif()
# A parent project builds only the one that it links.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT TWINSEAL_INSTALL)
  set_target_properties(twinseal_core twinseal_shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# Not part of the static library, whose user may be sharing that OpenSSL.
if(OPENSSL_CRYPTO_LIBRARY MATCHES "\\.a$")
  add_library(twinseal_private_openssl OBJECT private_openssl.cpp)
  set_target_properties(twinseal_private_openssl PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(twinseal_private_openssl PRIVATE OpenSSL::Crypto)
endif()

# For the binaries that we ship: the shared library and the command.
function(twinseal_link_for_shipping target)
  # Binding a symbol at its first call would save the vector registers, secrets too, on the stack.
  target_link_options(${target} PRIVATE LINKER:-z,relro,-z,now)
  if(TARGET twinseal_private_openssl)
    target_link_libraries(${target} PRIVATE twinseal_private_openssl)
  endif()
endfunction()

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(twinseal_shared PROPERTIES OUTPUT_NAME twinseal EXPORT_NAME core
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                      LINK_DEPENDS "${exports}")
# It is never unloaded, since OpenSSL leaves a destructor with each thread that has used it.
target_link_options(twinseal_shared PRIVATE "LINKER:--version-script=${exports}"
                                            LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
twinseal_link_for_shipping(twinseal_shared)
