#include "signed/draft.hpp"

#include <algorithm>
#include <limits>

#include "base/fail.hpp"
#include "json/string.hpp"
#include "signed/members.hpp"
#include "signed/signatures.hpp"

namespace twinseal::signed_item {

Result<Draft> Draft::prepare(const Family& family, std::string_view prefix, const PublicKey& signer,
                             std::string_view content, std::size_t max_size) {
  const auto object = json::Object::parse(content, max_size, family.malformed);
  if (!object) return pass_on(object);
  std::string message(prefix);
  const auto added = append_unsigned_item(message, *object, family, signer, max_size);
  if (!added) return pass_on(added);
  return Draft(family, signer, std::move(message), prefix.size());
}

Result<Draft> Draft::parse(const Family& family, std::string_view prefix, std::string_view message,
                           std::size_t max_size) {
  if (!message.starts_with(prefix)) {
    return fail(family.malformed, "the prepared message does not begin with {}",
                json::excerpt(prefix));
  }
  const auto object =
      json::Object::parse(message.substr(prefix.size()), max_size, family.malformed);
  if (!object) return pass_on(object);
  const auto signer = read_signer(*object, family);
  if (!signer) return pass_on(signer);

  auto draft = prepare(family, prefix, *signer, content_of(*object, family), max_size);
  if (draft && draft->message() != message) {
    return fail(family.malformed,
                "the prepared message was altered: it must stay byte for byte as it was made, with "
                "no line break added");
  }
  return draft;
}

std::string Draft::content() const { return content_of(signed_part(), *family_); }

Result<std::string> Draft::attach(ByteView signature) const {
  const auto verifier = Verifier::shared();
  if (!verifier) return pass_on(verifier);
  const auto signatures = pair_with(signature);
  if (!signatures) return pass_on(signatures);
  return finish(*signatures, verifier->verify_batch(std::span(&*signatures, 1)).front());
}

std::vector<Result<std::string>> Draft::sign(const SecretKey& key,
                                             std::span<const Result<Draft>> drafts,
                                             Signing signing) {
  std::vector<Result<std::string>> results(drafts.size());
  const auto verifier = Verifier::shared(key.backend());
  if (!verifier) {
    std::ranges::fill(results, pass_on(verifier));
    return results;
  }

  std::vector<Result<Bytes>> signatures(drafts.size());
  std::vector<SignedMessage> batch;
  std::vector<std::size_t> places;
  const auto sign_one = [&](std::size_t i) -> Result<SignedMessage> {
    if (!drafts[i]) return pass_on(drafts[i]);
    signatures[i] = key.sign(bytes_of(drafts[i]->message()), {.signing = signing});
    if (!signatures[i]) return pass_on(signatures[i]);
    return drafts[i]->pair_with(*signatures[i]);
  };
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    if (const auto message = sign_one(i)) {
      batch.push_back(*message);
      places.push_back(i);
    } else {
      results[i] = pass_on(message);
    }
  }

  const std::vector<SignatureStatus> statuses = verifier->verify_batch(batch);
  for (std::size_t i = 0; i < batch.size(); ++i) {
    results[places[i]] = drafts[places[i]]->finish(batch[i], statuses[i]);
  }
  return results;
}

json::Object Draft::signed_part() const {
  // The message was written from a parsed object, so it parses.
  return json::Object::parse(message().substr(prefix_size_),
                             std::numeric_limits<std::size_t>::max(), family_->malformed)
      .value();
}

Result<SignedMessage> Draft::pair_with(ByteView signature) const {
  return split_signature(signer_, bytes_of(message_), signature, *family_);
}

Result<std::string> Draft::finish(const SignedMessage& signatures, SignatureStatus status) const {
  const auto valid = judge(status, signer_.kind() == KeyKind::hybrid, *family_);
  if (!valid) return pass_on(valid);
  return with_signatures(signed_part(), signatures);
}

}  // namespace twinseal::signed_item
