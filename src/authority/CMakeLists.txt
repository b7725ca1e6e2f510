target_sources(twinseal_settle_objects PRIVATE
  deployment.cpp
  form.cpp
  scheme.cpp
  signature.cpp
  signing_key.cpp
  slh_dsa.cpp
  suite.cpp
  suite_key.cpp
  suite_secret.cpp)
