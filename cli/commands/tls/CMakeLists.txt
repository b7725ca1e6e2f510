target_sources(twinseal_command_objects PRIVATE
  certificates.cpp
  connections.cpp
  declarations.cpp
  describe.cpp
  relay.cpp
  sockets.cpp)
