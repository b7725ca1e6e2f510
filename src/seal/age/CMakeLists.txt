target_sources(twinseal_settle_objects PRIVATE
  armor.cpp
  bech32.cpp
  file.cpp
  header.cpp
  hybrid_stanza.cpp
  identities.cpp
  key_lines.cpp
  payload.cpp
  recipient.cpp
  scrypt_stanza.cpp
  x_wing.cpp)
