target_sources(twinseal_core PRIVATE
  auditor.cpp
  report.cpp)
