target_sources(twinseal_core PRIVATE
  chain.cpp
  draft.cpp
  members.cpp
  signatures.cpp
  trust.cpp)
