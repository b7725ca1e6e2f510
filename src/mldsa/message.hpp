// What is signed, in the three forms that FIPS 204 allows, and the hash that makes each into mu.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include <twinseal/bytes.hpp>

#include "hash/shake.hpp"
#include "mldsa/params.hpp"

namespace twinseal::mldsa {

// Borrows its bytes.
class Message {
 public:
  // Algorithm 2: M' = 0 || |context| || context || message. The context has at most 255 bytes.
  static Message pure(ByteView message, ByteView context) { return {Form::pure, message, context}; }

  // Algorithm 7: M' as it is.
  static Message formatted(ByteView message) { return {Form::formatted, message, {}}; }

  static Message external_mu(const Hash& mu) { return {Form::mu, mu, {}}; }

  // Adds to `jobs` what, once run, leaves H(tr || M') in `mu`. That borrows this object.
  void derive_mu(const Hash& tr, Hash& mu, std::vector<hash::ShakeJob>& jobs) const {
    if (form_ == Form::mu) {
      std::ranges::copy(body_, mu.begin());
    } else {
      const ByteView header = form_ == Form::pure ? ByteView(header_) : ByteView();
      jobs.push_back({.input = {tr, header, context_, body_}, .output = mu});
    }
  }

  [[nodiscard]] Hash mu(const Hash& tr) const {
    Hash mu{};
    std::vector<hash::ShakeJob> jobs;
    derive_mu(tr, mu, jobs);
    hash::shake(jobs);
    return mu;
  }

 private:
  enum class Form : std::uint8_t { pure, formatted, mu };

  Message(Form form, ByteView body, ByteView context)
      : form_(form),
        header_{0, static_cast<std::uint8_t>(context.size())},
        context_(context),
        body_(body) {}

  Form form_;
  std::array<std::uint8_t, 2> header_;
  ByteView context_;
  ByteView body_;
};

}  // namespace twinseal::mldsa
