target_sources(twinseal_settle_objects PRIVATE
  address.cpp
  client.cpp
  conversation.cpp
  reader.cpp
  server.cpp
  socket.cpp
  spelling.cpp
  stream.cpp)
target_include_directories(twinseal_settle_objects SYSTEM PRIVATE "${TWINSEAL_BOOST_INCLUDE_DIR}")
