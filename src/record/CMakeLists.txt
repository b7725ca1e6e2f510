target_sources(twinseal_objects PRIVATE
  domain.cpp
  file_signature.cpp
  file_statement.cpp
  raw_signature.cpp
  sign.cpp
  stream.cpp
  verify.cpp)
