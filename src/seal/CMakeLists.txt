target_sources(twinseal_settle_objects PRIVATE
  commitment.cpp
  envelope.cpp
  envelope_cipher.cpp
  hybrid_kem.cpp
  ml_kem.cpp
  sealing.cpp
  terms.cpp)
add_subdirectory(age)
add_subdirectory(tls)
