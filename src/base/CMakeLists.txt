target_sources(twinseal_objects PRIVATE
  atomic_file.cpp
  declassify.cpp
  digest.cpp
  file_lock.cpp
  growing_file.cpp
  hex.cpp
  input_buffer.cpp
  input_file.cpp
  isa.cpp
  kernels/hex_kernels.cpp
  paths.cpp
  result.cpp
  secret.cpp
  text.cpp
  time.cpp)

# The constant-time check replaces this object with its own.
set_source_files_properties(declassify.cpp TARGET_DIRECTORY twinseal_objects
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
