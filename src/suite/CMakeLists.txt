target_sources(twinseal_objects PRIVATE
  der.cpp
  key_cache.cpp
  key_encryption.cpp
  key_file.cpp
  key_info.cpp
  ml_dsa.cpp
  native_backend.cpp
  native_verifier.cpp
  pem.cpp
  public_key.cpp
  runtime.cpp
  secret_key.cpp
  verifier.cpp)

if(OPENSSL_VERSION VERSION_GREATER_EQUAL 3.5)
  target_sources(twinseal_objects PRIVATE openssl_backend.cpp)
else()
  target_sources(twinseal_objects PRIVATE openssl_absent.cpp)
endif()

set_source_files_properties(runtime.cpp TARGET_DIRECTORY twinseal_objects PROPERTIES
                            COMPILE_DEFINITIONS TWINSEAL_VERSION="${PROJECT_VERSION}")
