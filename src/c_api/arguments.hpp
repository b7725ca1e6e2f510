// The way in from C. Each function checks an argument, and throws a `Failure` if it is no good.
#pragma once

#include <twinseal.h>

#include <cstddef>
#include <span>
#include <string_view>

#include <twinseal/keys.hpp>
#include <twinseal/verifier.hpp>

#include "base/fail.hpp"
#include "c_api/boundary.hpp"
#include "c_api/handles.hpp"

namespace twinseal::c_api {

template <class... Args>
[[noreturn]] void bad_argument(fmt::format_string<Args...> format, Args&&... args) {
  throw Failure(fail(Reason::invalid_argument, format, std::forward<Args>(args)...).error());
}

template <class T>
T* required(T* pointer, std::string_view name) {
  if (pointer == nullptr) bad_argument("{} is null", name);
  return pointer;
}

template <class T>
std::span<T> read_array(T* first, std::size_t count, std::string_view name) {
  return {count == 0 ? first : required(first, name), count};
}

// Returns its failure, for an item of a batch, which must not stop the rest.
[[nodiscard]] Result<ByteView> view_of(twinseal_bytes bytes, std::string_view name);

inline ByteView read_bytes(twinseal_bytes bytes, std::string_view name) {
  return must(view_of(bytes, name));
}

KeyKind read_kind(twinseal_key_kind kind);
KeyEncoding read_encoding(twinseal_encoding encoding);
Backend read_backend(twinseal_backend backend);
Signing read_signing(twinseal_signing signing);

// The shared one, for null.
Verifier read_verifier(const twinseal_verifier* verifier);

// Fills `known` from a struct that begins with its size, and that may be another release's.
void copy_options(const void* given, std::span<std::byte> known, std::size_t first_size,
                  std::string_view name);

// `first_size` is the struct's size in the release that introduced it.
template <class Options>
Options read_options(const Options* given, std::size_t first_size, std::string_view name) {
  Options options{};
  copy_options(given, std::as_writable_bytes(std::span(&options, 1)), first_size, name);
  return options;
}

}  // namespace twinseal::c_api

// Where a member ends. No struct of options ends in padding, which a later member would inherit.
#define TWINSEAL_END_OF(type, member) (offsetof(type, member) + sizeof(decltype(type::member)))
