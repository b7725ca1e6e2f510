target_sources(twinseal_objects PRIVATE
  arguments.cpp
  boundary.cpp
  keys.cpp
  raw.cpp
  records.cpp
  verifier.cpp)
