target_sources(twinseal_core PRIVATE
  backward_lines.cpp
  file.cpp
  format.cpp
  issue.cpp
  verify.cpp)
