target_sources(twinseal_command_objects PRIVATE
  combine.cpp
  committee.cpp
  dealer.cpp
  declarations.cpp
  describe.cpp
  exchange_folder.cpp
  export.cpp
  propose.cpp
  proposed.cpp
  proposed_registry.cpp
  shared.cpp
  status.cpp
  turn.cpp)
