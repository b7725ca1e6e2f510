target_sources(twinseal_settle_objects PRIVATE
  authority.cpp
  causes.cpp
  certificate.cpp
  connection.cpp
  context.cpp
  names.cpp
  peer.cpp
  socket_bio.cpp
  x509.cpp)
