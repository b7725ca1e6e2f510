target_sources(twinseal_objects PRIVATE
  ed25519.cpp
  field.cpp
  kernels/ifma.cpp
  kernels/ifma_single.cpp
  kernels/plain.cpp
  point.cpp
  scalar.cpp
  table.cpp)
