target_sources(twinseal_objects PRIVATE
  kernels/poly_kernels.cpp
  prepared_key.cpp
  sampling.cpp
  sign.cpp
  signature.cpp
  signing_key.cpp
  verify.cpp)
