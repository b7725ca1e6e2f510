target_sources(twinseal_objects PRIVATE
  append.cpp
  confirm.cpp
  log.cpp
  log_file.cpp
  prepare.cpp
  revision.cpp
  rules.cpp
  store_file.cpp
  trust_store.cpp
  walk.cpp)
