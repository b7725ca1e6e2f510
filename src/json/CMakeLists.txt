target_sources(twinseal_objects PRIVATE
  canonical.cpp
  elements.cpp
  number.cpp
  object.cpp
  output.cpp
  string.cpp)
