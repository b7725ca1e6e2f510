target_sources(twinseal_objects PRIVATE
  chain.cpp
  draft.cpp
  members.cpp
  signatures.cpp
  trust.cpp)
