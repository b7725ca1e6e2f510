// A socket as OpenSSL's transport. OpenSSL's own would raise SIGPIPE, and could be kept from
// blocking only by changing the caller's descriptor.
#pragma once

#include <openssl/types.h>

namespace twinseal::settle::tls {

struct Transport {
  int socket;
  // A peer that refuses us may be gone before we have sent all. Until the handshake ends, what it
  // cannot take is dropped, so that the next read finds its alert, which says why.
  bool in_handshake = true;
  // Set when the socket fails.
  int error_number = 0;
};

// `transport` must outlive `connection`, whose calls then never block.
void attach(SSL* connection, Transport& transport);

}  // namespace twinseal::settle::tls
