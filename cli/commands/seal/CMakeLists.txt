target_sources(twinseal_command_objects PRIVATE commitment.cpp declarations.cpp describe.cpp
                                                envelope.cpp shared.cpp)
