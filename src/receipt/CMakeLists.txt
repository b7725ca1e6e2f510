target_sources(twinseal_objects PRIVATE
  binary_form.cpp
  group.cpp
  hashes.cpp
  issue.cpp
  json_read.cpp
  json_scan.cpp
  json_write.cpp
  log.cpp
  reader.cpp
  state.cpp
  state_format.cpp
  verify.cpp
  vouched.cpp
  writer.cpp)
