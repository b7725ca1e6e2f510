target_sources(twinseal_objects PRIVATE
  blake3.cpp
  kernels/blake3_kernels.cpp
  kernels/hash_kernels.cpp
  sha512.cpp
  shake.cpp)
