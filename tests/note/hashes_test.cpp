// The hashes of notes, the gates that compute them, and the tree.
#include "note/hashes.hpp"

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <utility>

#include "note/actions.hpp"
#include "note/circuit/sha512_template.hpp"
#include "note/gates.hpp"
#include "note/scenes.hpp"
#include "support/oracles.hpp"

namespace twinseal::settle::notes::model {
namespace {

Bytes concatenated(std::initializer_list<ByteView> parts) {
  Bytes all;
  for (const ByteView part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

// In hex, and of as many bytes as are asked for.
std::string openssl_tagged(const std::string& tag, std::initializer_list<ByteView> parts,
                           std::size_t size = 32) {
  std::string prefix = "twinseal/note/v1/" + tag;
  prefix.resize(96, '\0');
  const Bytes message = concatenated({bytes_of(prefix), scene_hashes().net(), concatenated(parts)});
  return to_hex(test::openssl_hash("SHA512", message, 64)).substr(0, 2 * size);
}

// FIPS 180-4, section 5.1.2, for a message that follows `before` bytes of whole blocks.
Bytes padded(Bytes message, std::size_t before) {
  const std::size_t bits = 8 * (before + message.size());
  message.push_back(0x80);
  message.resize((message.size() + 16 + 127) / 128 * 128 - 8);
  return concatenated({message, big_endian(bits)});
}

TEST(NoteHashes, GiveTheKnownAnswers) {
  const Hashes hashes(Net{});
  const Word owner = hashes.owner({hashes.public_half(filled(1)), filled(2), {}, 0});
  const Word leaf = leaf_of(hashes.commitment({owner, filled(3), filled(4), 1000}));
  EXPECT_EQ(to_hex(owner), "13842e11e513e9c501d4031f1461e95c74acb4c3c6d8ab48475439036d567b0d");
  EXPECT_EQ(to_hex(leaf), "9dece08481be68530a2714af0400b3ca80c463c2d05291e9cbdaf6fba363f8db");
  EXPECT_EQ(to_hex(hashes.nullifier(filled(2), leaf, 5)),
            "8c479f75f9e1fa97540380fc82243a50704e399de7eb311f7a122f04975ff0c6");
  EXPECT_EQ(to_hex(Tree(hashes).root()),
            "ac66c35917b9cbcf0069d2b86781cf31eb630604463d4cc97ac8be2509375a85");
}

TEST(NoteHashes, EachTagIsSha512AfterItsPrefix) {
  const std::map<Tag, std::string> names = {
      {Tag::ak, "ak"},     {Tag::own, "own"},   {Tag::cm, "cm"},       {Tag::nf, "nf"},
      {Tag::node, "node"}, {Tag::lock, "lock"}, {Tag::fillr, "fillr"}, {Tag::fillm, "fillm"},
      {Tag::res, "res"},   {Tag::out, "out"},   {Tag::tx, "tx"},       {Tag::asset, "asset"}};
  ASSERT_EQ(names.size(), kTags);
  const Hashes& hashes = scene_hashes();
  const proof::Gates& gates = transfer_relation().circuit.layout().common;
  Random random(1);
  for (const auto& [tag, name] : names) {
    for (const std::size_t size : {0, 1, 111, 112, 128, 1000}) {
      const Bytes first = random.bytes(size / 3);
      const Bytes second = random.bytes(size - size / 3);
      EXPECT_EQ(to_hex(hashes.whole(tag, {first, second})),
                openssl_tagged(name, {first, second}, 64));
      EXPECT_EQ(to_hex(hashes.half(tag, {first, second})), openssl_tagged(name, {first, second}));
    }
    const Bytes message = random.bytes(random.below(112));
    EXPECT_EQ(to_hex(compress(gates, hashes.start(tag), padded(message, 128))),
              openssl_tagged(name, {message}, 64));
  }
}

TEST(NoteHashes, EachValueHashesItsFieldsInOrder) {
  const Hashes& hashes = scene_hashes();
  const Word a = filled(1);
  const Word b = filled(2);
  const Word c = filled(3);
  constexpr std::uint64_t kNumber = 0x8102030405060708;
  const Bytes number = {0x81, 2, 3, 4, 5, 6, 7, 8};
  const Bytes price = {0xf1, 2, 3, 4, 5, 6, 0xe1, 8, 9, 10, 11, 12};

  EXPECT_EQ(to_hex(hashes.asset("cash")), openssl_tagged("asset", {bytes_of("cash")}));
  EXPECT_EQ(to_hex(hashes.public_half(a)), openssl_tagged("ak", {a}));
  EXPECT_EQ(to_hex(hashes.owner({a, b, c, kNumber})), openssl_tagged("own", {a, b, c, number}));
  EXPECT_EQ(to_hex(hashes.lock({a, b, c, 0xf10203040506, 0xe108090a0b0c})),
            openssl_tagged("lock", {a, b, c, price}));
  EXPECT_EQ(to_hex(hashes.commitment({a, b, c, kNumber})),
            openssl_tagged("cm", {a, b, c, number}, 64));
  EXPECT_EQ(to_hex(hashes.nullifier(a, b, kNumber)), openssl_tagged("nf", {a, b, number}));
  const FillSecrets secrets = hashes.fill_secrets(a, b, c);
  EXPECT_EQ(to_hex(secrets.r[0]) + to_hex(secrets.r[1]), openssl_tagged("fillr", {a, b, c}, 64));
  EXPECT_EQ(to_hex(secrets.mask), openssl_tagged("fillm", {a, b, c}, 16));

  Random random(2);
  const Bundle bundle = FillScene(random).bundle();
  EXPECT_EQ(to_hex(bundle.id(hashes.net())), openssl_tagged("tx", {bundle.encode()}, 64));
}

// OpenSSL always pads, so these children are a message with its padding.
TEST(NoteHashes, ANodeIsOneCompression) {
  const Bytes message = Random(3).bytes(111);
  const Bytes block = padded(message, 128);
  Reader in(block);
  const Children children = {in.array<32>(), in.array<32>(), in.array<32>(), in.array<32>()};
  EXPECT_EQ(to_hex(scene_hashes().node(children)), openssl_tagged("node", {message}));
}

TEST(NoteHashes, ASlipHoldsTwoMaskedAmounts) {
  FillSecrets secrets{};
  secrets.mask.fill(0x10);
  const Slip slip = write_slip({0x0102030405060708, kMost}, secrets);
  EXPECT_EQ(to_hex(slip), "1112131415161718efefefefefefefef");
  EXPECT_EQ(read_slip(slip, secrets).proceeds, 0x0102030405060708U);
  EXPECT_EQ(read_slip(slip, secrets).rest, kMost);
}

TEST(Sha512Template, AgreesWithOpenssl) {
  const proof::Gates gates = sha512_template();
  EXPECT_EQ(gates.size(), 59'904U);

  // FIPS 180-4, section 5.3.5.
  const Bytes start =
      concatenated({big_endian(0x6a09e667f3bcc908), big_endian(0xbb67ae8584caa73b),
                    big_endian(0x3c6ef372fe94f82b), big_endian(0xa54ff53a5f1d36f1),
                    big_endian(0x510e527fade682d1), big_endian(0x9b05688c2b3e6c1f),
                    big_endian(0x1f83d9abfb41bd6b), big_endian(0x5be0cd19137e2179)});
  Random random(4);
  std::vector<Bytes> messages = {{}, Bytes(111, 0xff), Bytes(112), Bytes(256, 0xff)};
  while (messages.size() < 24) messages.push_back(random.bytes(random.below(500)));
  for (const Bytes& message : messages) {
    Sha512Digest state = Reader(start).array<64>();
    const Bytes blocks = padded(message, 0);
    for (Reader in(blocks); !in.at_end();) state = compress(gates, state, in.bytes(128));
    EXPECT_EQ(to_hex(state), to_hex(test::openssl_hash("SHA512", message, 64))) << message.size();
  }
}

std::string written(const Tree& tree) {
  std::string bytes;
  Writer out(bytes);
  tree.write(out);
  return bytes;
}

std::optional<Tree> tree_from(std::string_view bytes) {
  Reader in(bytes_of(bytes));
  return Tree::read(scene_hashes(), in);
}

// What a tree would write that had taken so many leaves, most of them zeros.
std::string crafted(const SparseTree& plain, std::uint64_t size) {
  std::string bytes;
  Writer out(bytes);
  out.number<std::uint64_t>(size);
  for (const Children& children : plain.path(size - 1)) {
    for (const Word& child : children) out.bytes(child);
  }
  return bytes;
}

void append_to_both(Tree& tree, SparseTree& plain, Random& random) {
  const std::uint64_t position = tree.size();
  const Word leaf = random.array<32>();
  plain.leaves[position] = leaf;
  EXPECT_EQ(tree.append(leaf), position);
  EXPECT_EQ(tree.size(), position + 1);
  EXPECT_EQ(tree.root(), plain.root()) << position;
  EXPECT_TRUE(tree.last_path() == plain.path(position)) << position;
}

TEST(NoteTree, AgreesWithAPlainOneAndGivesEveryPath) {
  Random random(5);
  Tree tree(scene_hashes());
  SparseTree plain;
  EXPECT_EQ(tree.root(), plain.root());
  std::map<std::pair<std::size_t, std::uint64_t>, Children> kept;
  for (std::uint64_t position = 0; position < 270; ++position) {
    append_to_both(tree, plain, random);
    for (std::size_t level = 0; level < kTreeDepth; ++level) {
      kept[{level, parent_place(position, level)}] = tree.last_path()[level];
    }
  }
  for (std::uint64_t position = 0; position < tree.size(); ++position) {
    Path path{};
    for (std::size_t level = 0; level < kTreeDepth; ++level) {
      path[level] = kept.at({level, parent_place(position, level)});
    }
    EXPECT_TRUE(path == plain.path(position)) << position;
  }
}

TEST(NoteTree, CrossesEveryBorderAndFillsUp) {
  Random random(6);
  for (std::uint64_t span = 4; span < kTreeCapacity; span *= 4) {
    for (std::uint64_t border = span; border <= 4 * span; border += span) {
      SparseTree plain;
      for (int i = 0; i < 8; ++i) plain.leaves[random.below(border - 3)] = random.array<32>();
      Tree tree = tree_from(crafted(plain, border - 3)).value();
      EXPECT_EQ(tree.root(), plain.root());
      while (tree.size() < std::min(border + 2, kTreeCapacity)) append_to_both(tree, plain, random);
      EXPECT_EQ(written(tree), crafted(plain, tree.size()));
    }
  }
}

TEST(NoteTree, GoesOnFromWhatItWrote) {
  Random random(7);
  Tree tree(scene_hashes());
  for (int i = 0; i < 20; ++i) {
    Tree copy = tree_from(written(tree)).value();
    EXPECT_EQ(copy.root(), tree.root());
    const Word leaf = random.array<32>();
    EXPECT_EQ(copy.append(leaf), tree.append(leaf));
    EXPECT_EQ(written(copy), written(tree));
  }
}

TEST(NoteTree, ReadsNothingShortOrOverfull) {
  const std::string full = crafted({}, kTreeCapacity);
  EXPECT_EQ(tree_from(full).value().size(), kTreeCapacity);
  EXPECT_FALSE(tree_from(""));
  EXPECT_FALSE(tree_from(full.substr(0, full.size() - 1)));
  EXPECT_FALSE(tree_from(crafted({}, kTreeCapacity + 1)));
  EXPECT_FALSE(tree_from(crafted({}, kMost)));
}

}  // namespace
}  // namespace twinseal::settle::notes::model
