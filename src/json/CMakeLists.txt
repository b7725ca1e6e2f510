target_sources(twinseal_core PRIVATE
  canonical.cpp
  elements.cpp
  number.cpp
  object.cpp
  output.cpp
  string.cpp)
