target_sources(twinseal_settle_objects PRIVATE
  suite.cpp)
