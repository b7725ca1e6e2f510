find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(twinseal_sodium REQUIRED IMPORTED_TARGET libsodium>=1.0.18)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)

# Only Highway's headers are used: src/base/isa.cpp does the dispatch.
find_path(TWINSEAL_HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)

# ./run puts a static OpenSSL 3.5+ here when the system's is older. A parent project picks its own.
if(PROJECT_IS_TOP_LEVEL)
  option(TWINSEAL_SYSTEM_OPENSSL "Use the system's OpenSSL, even if .deps/openssl has another" OFF)
  if(NOT TWINSEAL_SYSTEM_OPENSSL AND NOT DEFINED OPENSSL_ROOT_DIR
     AND EXISTS "${PROJECT_SOURCE_DIR}/.deps/openssl/lib/libcrypto.a")
    set(OPENSSL_ROOT_DIR "${PROJECT_SOURCE_DIR}/.deps/openssl")
    set(OPENSSL_USE_STATIC_LIBS ON)
  endif()
  # If that has come or gone since the last run, the cached paths are the wrong OpenSSL's.
  if(DEFINED CACHE{TWINSEAL_LAST_OPENSSL_ROOT}
     AND NOT "${TWINSEAL_LAST_OPENSSL_ROOT}" STREQUAL "${OPENSSL_ROOT_DIR}")
    unset(OPENSSL_INCLUDE_DIR CACHE)
    unset(OPENSSL_CRYPTO_LIBRARY CACHE)
    unset(OPENSSL_SSL_LIBRARY CACHE)
  endif()
  set(TWINSEAL_LAST_OPENSSL_ROOT "${OPENSSL_ROOT_DIR}" CACHE INTERNAL "")
endif()
find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)

if(TWINSEAL_BUILD_SETTLE)
  find_package(OpenSSL 3.0 REQUIRED COMPONENTS SSL)
  find_package(SQLite3 REQUIRED)
  # Only the headers of Beast's HTTP parser are used.
  find_path(TWINSEAL_BOOST_INCLUDE_DIR boost/beast/http/basic_parser.hpp REQUIRED)
endif()
