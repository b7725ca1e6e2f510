target_sources(twinseal_command_objects PRIVATE declarations.cpp decrypt.cpp encrypt.cpp keys.cpp)
