#include "threshold/plan.hpp"

#include <algorithm>

#include <twinseal/text.hpp>

#include "base/secret.hpp"
#include "suite/key_file.hpp"
#include "threshold/files.hpp"
#include "threshold/hashing.hpp"

namespace twinseal::settle::threshold {
namespace {

constexpr std::size_t kMaxNameSize = 32;

Result<void> check_member(const Member& member) {
  if (const Result<void> named = check_member_name(member.name); !named) return named;
  if (member.identity.kind() == KeyKind::hybrid &&
      member.inbox.suite() == Suite::x25519_ml_kem_768) {
    return {};
  }
  return fail(Reason::invalid_argument, "{} needs a hybrid identity, and an inbox of the suite {}",
              member.name, name_of(Suite::x25519_ml_kem_768));
}

Result<void> check_distinct(const Member& one, const Member& other) {
  if (one.name == other.name) {
    return fail(Reason::duplicate_key, "two members are called {}", one.name);
  }
  if (std::ranges::equal(one.identity.ed25519(), other.identity.ed25519()) ||
      std::ranges::equal(one.identity.ml_dsa(), other.identity.ml_dsa()) ||
      one.inbox == other.inbox) {
    return fail(Reason::duplicate_key, "{} and {} share a key", other.name, one.name);
  }
  return {};
}

std::string roster_of(const std::vector<Member>& members) {
  std::string roster;
  for (const Member& member : members) Writer(roster).sized(member.encode());
  return roster;
}

}  // namespace

Result<void> check_member_name(std::string_view name) {
  if (!name.empty() && name.size() <= kMaxNameSize && name[0] != '-' && name[0] != '_' &&
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string_view::npos) {
    return {};
  }
  return fail(Reason::invalid_argument,
              "\"{}\" is no member's name, which has 1 to {} lower-case letters and digits, and "
              "after the first also - and _",
              printable(name.substr(0, 2 * kMaxNameSize)), kMaxNameSize);
}

Result<Member> Member::parse(ByteView contents) {
  Result<Reader> in = read_file_header(contents, FileKind::member);
  if (!in) return pass_on(in);
  const std::string_view name = in->string();
  const ByteView ml_dsa = in->bytes(kMlDsa65KeySize);
  const ByteView ed25519 = in->bytes(kEd25519KeySize);
  const ByteView inbox_bytes = in->bytes(find_suite(Suite::x25519_ml_kem_768)->key_size);
  if (!in->at_end()) return damaged(FileKind::member);

  if (const Result<void> named = check_member_name(name); !named) return pass_on(named);
  Result<PublicKey> identity = PublicKey::from_halves(ed25519, ml_dsa);
  if (!identity) return pass_on(identity);
  Result<SuiteKey> inbox = SuiteKey::from_bytes(Suite::x25519_ml_kem_768, inbox_bytes);
  if (!inbox) return pass_on(inbox);
  return Member{std::string(name), std::move(*identity), std::move(*inbox)};
}

Bytes Member::encode() const {
  std::string bytes = file_header(FileKind::member);
  Writer(bytes)
      .string(name)
      .bytes(identity.ml_dsa())
      .bytes(identity.ed25519())
      .bytes(inbox.bytes());
  return copy_of(bytes);
}

std::string Member::fingerprint() const { return suite::fingerprint_of(encode()); }

Result<Plan> Plan::assemble(std::size_t threshold, std::vector<Member> members,
                            const Label& label) {
  const Result<Size> size = find_size(threshold, members.size());
  if (!size) return pass_on(size);
  for (Seat seat = 0; seat < members.size(); ++seat) {
    if (const Result<void> fit = check_member(members[seat]); !fit) return pass_on(fit);
    for (Seat other = 0; other < seat; ++other) {
      const Result<void> distinct = check_distinct(members[seat], members[other]);
      if (!distinct) return pass_on(distinct);
    }
  }
  Plan plan;
  plan.size_ = *size;
  plan.label_ = label;
  plan.id_ = hash_of("ceremony", {little_endian(threshold), little_endian(members.size()),
                                  bytes_of(roster_of(members)), label});
  plan.members_ = std::move(members);
  return plan;
}

Result<Plan> Plan::create(std::size_t threshold, std::vector<Member> members) {
  Label label{};
  random_bytes(label);
  return assemble(threshold, std::move(members), label);
}

Result<Plan> Plan::parse(ByteView contents) {
  Result<Reader> in = read_file_header(contents, FileKind::plan);
  if (!in) return pass_on(in);
  const auto threshold = in->number<std::uint8_t>();
  std::vector<ByteView> cards(in->number<std::uint8_t>());
  for (ByteView& card : cards) card = in->sized();
  const auto label = in->array<sizeof(Label)>();
  if (!in->at_end()) return damaged(FileKind::plan);

  std::vector<Member> members;
  for (const ByteView card : cards) {
    Result<Member> member = Member::parse(card);
    if (!member) return pass_on(member);
    members.push_back(std::move(*member));
  }
  return assemble(threshold, std::move(members), label);
}

Bytes Plan::encode() const {
  std::string bytes = file_header(FileKind::plan);
  Writer(bytes)
      .number<std::uint8_t>(static_cast<std::uint8_t>(size_.threshold))
      .number<std::uint8_t>(static_cast<std::uint8_t>(size_.parties))
      .literal(roster_of(members_))
      .bytes(label_);
  return copy_of(bytes);
}

}  // namespace twinseal::settle::threshold
