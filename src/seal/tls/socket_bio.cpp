#include "seal/tls/socket_bio.hpp"

#include <openssl/ssl.h>
#include <sys/socket.h>

#include "base/descriptor.hpp"
#include "base/openssl.hpp"

namespace twinseal::settle::tls {
namespace {

template <class Call>
int transfer(BIO* bio, int direction, const Call& call) {
  Transport& transport = *static_cast<Transport*>(BIO_get_data(bio));
  BIO_clear_retry_flags(bio);
  const ssize_t count = uninterrupted([&] { return call(transport); });
  if (count < 0 && errno == EAGAIN) BIO_set_flags(bio, direction | BIO_FLAGS_SHOULD_RETRY);
  if (count < 0 && errno != EAGAIN) transport.error_number = errno;
  return static_cast<int>(count);
}

int receive_from_socket(BIO* bio, char* buffer, int size) {
  return transfer(bio, BIO_FLAGS_READ, [&](const Transport& from) {
    return ::recv(from.socket, buffer, size, MSG_DONTWAIT);
  });
}

int send_to_socket(BIO* bio, const char* bytes, int size) {
  return transfer(bio, BIO_FLAGS_WRITE, [&](const Transport& to) {
    const ssize_t count = ::send(to.socket, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    const bool peer_left = count < 0 && (errno == EPIPE || errno == ECONNRESET);
    return peer_left && to.in_handshake ? size : count;
  });
}

long control_socket(BIO* /*bio*/, int command, long /*number*/, void* /*pointer*/) {
  return command == BIO_CTRL_FLUSH ? 1 : 0;
}

// Never freed, since a connection may be in use while the program exits.
const BIO_METHOD* socket_method() {
  static const BIO_METHOD* const method = [] {
    BIO_METHOD* made = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "twinseal socket");
    openssl::require(made != nullptr);
    BIO_meth_set_read(made, receive_from_socket);
    BIO_meth_set_write(made, send_to_socket);
    BIO_meth_set_ctrl(made, control_socket);
    return made;
  }();
  return method;
}

}  // namespace

void attach(SSL* connection, Transport& transport) {
  BIO* bio = BIO_new(socket_method());
  openssl::require(bio != nullptr);
  BIO_set_data(bio, &transport);
  BIO_set_init(bio, 1);
  SSL_set_bio(connection, bio, bio);
}

}  // namespace twinseal::settle::tls
