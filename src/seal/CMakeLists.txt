target_sources(twinseal_settle_objects PRIVATE ml_kem.cpp)
add_subdirectory(age)
add_subdirectory(tls)
