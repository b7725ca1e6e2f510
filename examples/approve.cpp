// One instruction, approved by two members of three.
#include <iostream>
#include <string>
#include <vector>

#include <twinseal/settle.hpp>

namespace settle = twinseal::settle;

int main() {
  constexpr settle::Seconds kNow = 1'900'000'000;
  const settle::Scope scope = {"main", "venue-a", "dvp"};

  std::vector<settle::SigningKey> keys;
  settle::QuorumPolicy policy{.context = {'a'}, .threshold = 2};
  for (const std::string name : {"ann", "bo", "cy"}) {
    const twinseal::ByteView key =
        keys.emplace_back(settle::SigningKey::generate().value()).public_key().bytes();
    policy.members.push_back({.node = static_cast<std::uint16_t>(keys.size()),
                              .key = {.participant_id = name,
                                      .key_id = name,
                                      .public_key = {key.begin(), key.end()},
                                      .not_after = kNow + 86'400}});
  }
  const settle::Committee committee = settle::Committee::create(policy).value();

  const settle::SigningInput input{.scope = scope,
                                   .sequence = 1,
                                   .expires_at = kNow + 900,
                                   .body_hash = twinseal::sha256(twinseal::bytes_of("buy 7"))};
  const twinseal::Bytes message = input.encode().value();
  const std::vector shares = {committee.sign_share(1, keys[0], message, kNow).value(),
                              committee.sign_share(3, keys[2], message, kNow).value()};
  const settle::Approval approval = committee.assemble(shares, message, kNow).value();

  const auto approved =
      committee.verify_instruction(approval, message, {.scope = scope, .now = kNow});
  std::cout << (approved ? "approved" : approved.error().message) << '\n';
  return approved ? 0 : 1;
}
