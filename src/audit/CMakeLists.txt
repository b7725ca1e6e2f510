target_sources(twinseal_objects PRIVATE
  auditor.cpp
  report.cpp)
