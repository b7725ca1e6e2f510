target_sources(twinseal_objects PRIVATE
  backward_lines.cpp
  file.cpp
  format.cpp
  issue.cpp
  verify.cpp)
