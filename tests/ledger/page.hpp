// docs/ledger-format.md once more, with OpenSSL's hashes and none of the library's encoders.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <twinseal/settle/ledger/views.hpp>

namespace twinseal::settle::ledger::page {

using Rows = std::map<std::string, std::string>;

std::string u8(std::uint64_t number);
std::string u16(std::uint64_t number);
std::string u32(std::uint64_t number);
std::string u64(std::uint64_t number);
std::string lp(std::string_view text);
std::string raw(ByteView bytes);

Hash hash(std::string_view tag, std::string_view input);

std::string fields(const Roster& roster);
std::string fields(const Profile& profile);
std::string fields(const Reserve& terms);
std::string fields(const std::vector<Signature>& signatures);

std::string form(const Charter& charter);
std::string form(const Profile& profile);
std::string form(const Transaction& transaction);
std::string form(const SignedTransaction& request);
std::string form(const Header& header);
std::string form(const Block& block);
std::string form(const Receipt& receipt);
std::string form(const NotePage& page);
std::string backup(const std::vector<Block>& blocks);

Hash id(const Transaction& transaction);
Hash root(const std::vector<Entry>& entries);
Hash state_root(const Rows& rows);

// Without hand-overs.
Receipt receipt(const Block& block, std::uint32_t index);

// What a party's key signs, and what a validator does.
std::string instruction(const Charter& charter, const Transaction& transaction,
                        const Signer& signer, std::uint64_t sequence, Suite suite);
std::string share(const Hash& genesis, const Profile& profile, const Header& header);

}  // namespace twinseal::settle::ledger::page
