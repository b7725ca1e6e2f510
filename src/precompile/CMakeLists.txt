target_sources(twinseal_objects PRIVATE gas.cpp input.cpp precompile.cpp)
