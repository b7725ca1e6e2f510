# What the libraries' own sources, their tests and their benchmarks compile against.
add_library(twinseal_internals INTERFACE)
target_include_directories(twinseal_internals INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(twinseal_internals SYSTEM INTERFACE "${TWINSEAL_HIGHWAY_INCLUDE_DIR}")
target_link_libraries(twinseal_internals INTERFACE OpenSSL::Crypto PkgConfig::twinseal_sodium
                                                   fmt::fmt simdjson::simdjson Threads::Threads)

# Not part of a static library, whose user may be sharing that OpenSSL.
if(OPENSSL_CRYPTO_LIBRARY MATCHES "\\.a$")
  add_library(twinseal_private_openssl OBJECT private_openssl.cpp)
  set_target_properties(twinseal_private_openssl PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(twinseal_private_openssl PRIVATE OpenSSL::Crypto)
endif()

# For the binaries that we ship: the shared libraries and the command.
function(twinseal_link_for_shipping target)
  # Binding a symbol at its first call would save the vector registers, secrets too, on the stack.
  target_link_options(${target} PRIVATE LINKER:-z,relro,-z,now)
  if(TARGET twinseal_private_openssl)
    target_link_libraries(${target} PRIVATE twinseal_private_openssl)
  endif()
endfunction()

# Compiles FOLDERS once, as OBJECTS, for both the static library twinseal_PART and the shared
# library SHARED. twinseal::PART names one of the two. Each folder uses only those before it.
function(twinseal_add_library part)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OBJECTS;SHARED;FILE" "FOLDERS;USES")
  add_library(${arg_OBJECTS} OBJECT)
  set_target_properties(${arg_OBJECTS} PROPERTIES POSITION_INDEPENDENT_CODE ON
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${arg_OBJECTS} PRIVATE -fno-semantic-interposition)
  target_include_directories(${arg_OBJECTS} PRIVATE "${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(${arg_OBJECTS} PRIVATE ${arg_USES})
  foreach(folder IN LISTS arg_FOLDERS)
    add_subdirectory(${folder})
  endforeach()
  twinseal_join_by_folder(${arg_OBJECTS})

  add_library(twinseal_${part} STATIC $<TARGET_OBJECTS:${arg_OBJECTS}>)
  add_library(${arg_SHARED} SHARED $<TARGET_OBJECTS:${arg_OBJECTS}>)
  foreach(library twinseal_${part} ${arg_SHARED})
    # A project that has not enabled C++ cannot be asked for a standard of it.
    target_compile_features(${library} INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_23>)
    target_include_directories(${library}
                               INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
    target_link_libraries(${library} PRIVATE ${arg_USES})
    # A parent project builds only the one that it links.
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT TWINSEAL_INSTALL)
      set_target_properties(${library} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
  endforeach()

  if(BUILD_SHARED_LIBS)
    add_library(twinseal::${part} ALIAS ${arg_SHARED})
  else()
    add_library(twinseal::${part} ALIAS twinseal_${part})
  endif()

  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  set_target_properties(${arg_SHARED} PROPERTIES OUTPUT_NAME ${arg_FILE} EXPORT_NAME ${part}
                        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                        LINK_DEPENDS "${exports}")
  # It is never unloaded, since OpenSSL leaves a destructor with each thread that has used it.
  target_link_options(${arg_SHARED} PRIVATE "LINKER:--version-script=${exports}"
                                            LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
  twinseal_link_for_shipping(${arg_SHARED})
endfunction()

twinseal_add_library(core OBJECTS twinseal_objects SHARED twinseal_shared FILE twinseal
  FOLDERS base hash mldsa ed25519 json suite merkle signed keylog record claim receipt audit
          precompile c_api
  USES twinseal_internals)

if(NOT TWINSEAL_BUILD_SETTLE)
  return()
endif()

add_library(twinseal_settle_internals INTERFACE)
target_link_libraries(twinseal_settle_internals INTERFACE OpenSSL::SSL SQLite::SQLite3
                                                          twinseal_internals)
# Some of OpenSSL's macros would put our paths in the binaries.
target_compile_definitions(twinseal_settle_internals INTERFACE OPENSSL_NO_FILENAMES)
twinseal_add_library(settle OBJECTS twinseal_settle_objects SHARED twinseal_settle_shared
  FILE twinseal-settle
  FOLDERS authority seal threshold proof note ledger node
  USES twinseal_settle_internals)
target_link_libraries(twinseal_settle PUBLIC twinseal_core)
# Core's shared library comes first, and gives what is public. The static one then adds the helpers
# that it hides, which keep no state that the two copies would have to share.
target_link_libraries(twinseal_settle_shared PUBLIC twinseal_shared PRIVATE twinseal_core)
# Clang leaves a sanitizer's symbols for the program to bring.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  target_link_options(twinseal_settle_shared PRIVATE LINKER:--no-undefined)
endif()
