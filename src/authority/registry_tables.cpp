#include "authority/registry_tables.hpp"

#include "authority/encoding.hpp"
#include "authority/key_record_codec.hpp"
#include "authority/scheme.hpp"

namespace twinseal::settle {
namespace {

// The version that opens this value is that of all the others.
constexpr std::string_view kStateName = "registry/state";

std::string row_name(std::string_view table, std::string_view id) {
  return fmt::format("registry/{}/{}", table, id);
}

std::vector<std::string> half_names(const KeyRecord& record) {
  std::vector<std::string> names;
  for (const ByteView half : components_of(record.suite, record.public_key)) {
    names.push_back(row_name("half", text_of(sha256(half))));
  }
  return names;
}

std::string encode_state(const RegistryState& state) {
  std::string bytes;
  Writer(bytes)
      .number<std::uint16_t>(kVersion)
      .string(state.network)
      .string(state.deployment.id())
      .number<std::uint8_t>(std::to_underlying(state.deployment.mode()))
      .sized(state.administrator ? state.administrator->encode(KeyEncoding::der) : Bytes())
      .number<std::uint64_t>(state.clock)
      .number<std::uint64_t>(state.changes);
  return bytes;
}

Result<RegistryState> decode_state(std::string_view stored) {
  Reader in(bytes_of(stored));
  const Result<void> known = check_version(in.number<std::uint16_t>(), "the registry");
  if (in.ok() && !known) return pass_on(known);
  const std::string_view network = in.string();
  const std::string_view id = in.string();
  Result<Deployment> deployment =
      Deployment::create(std::string(id), static_cast<Mode>(in.number<std::uint8_t>()));
  if (!deployment) return pass_on(deployment);
  const ByteView administrator = in.sized();
  RegistryState state{.network = std::string(network),
                      .deployment = std::move(*deployment),
                      .clock = in.number<std::uint64_t>(),
                      .changes = in.number<std::uint64_t>()};
  if (const Result<void> whole = check_end(in, "its state"); !whole) return pass_on(whole);
  if (administrator.empty()) return state;
  Result<SuiteKey> key = SuiteKey::parse(administrator);
  if (!key) return pass_on(key);
  state.administrator = std::move(*key);
  return state;
}

}  // namespace

Result<void> RegistryTables::start(Store& store, RegistryState state) {
  return store.atomically(Access::write, [&]() -> Result<void> {
    const Result<std::optional<std::string>> earlier = store.get(kStateName);
    if (!earlier) return pass_on(earlier);
    if (*earlier) return fail(Reason::file_exists, "the store has a registry already");
    return store.put(kStateName, encode_state(state));
  });
}

void RegistryTables::load_state() {
  const std::optional<std::string> stored = get(kStateName);
  if (!stored) {
    if (!failure_) failure_ = {Reason::io_error, "the store holds no registry"};
    return;
  }
  Result<RegistryState> state = decode_state(*stored);
  if (state) {
    state_ = std::move(*state);
  } else if (state.error().reason == Reason::unknown_version) {
    failure_ = state.error();
  } else {
    damaged(state.error().message);
  }
}

void RegistryTables::save_state() { put(kStateName, encode_state(*state_)); }

std::optional<KeyRecord> RegistryTables::find(std::string_view key_id) {
  const std::optional<std::string> stored = get(row_name("key", key_id));
  return stored ? decode(*stored) : std::nullopt;
}

std::optional<KeyRecord> RegistryTables::successor_of(const KeyRecord& record) {
  const std::optional<std::string> id = get(row_name("successor", record.key_id));
  if (!id) return std::nullopt;
  std::optional<KeyRecord> successor = find(*id);
  // Generations rise, so a walk down the line ends.
  if (successor && successor->key_version > record.key_version) return successor;
  damaged("a key's successor is missing");
  return std::nullopt;
}

std::optional<std::string> RegistryTables::earlier_holder(const KeyRecord& record) {
  for (const std::string& name : half_names(record)) {
    if (std::optional<std::string> id = get(name)) return id;
  }
  return std::nullopt;
}

void RegistryTables::for_each(const std::function<void(KeyRecord)>& visit) {
  const Result<void> whole = store_->scan(row_name("key", ""), [&](std::string_view stored) {
    if (std::optional<KeyRecord> record = decode(stored)) visit(std::move(*record));
  });
  if (!whole && !failure_) failure_ = whole.error();
}

void RegistryTables::insert(const KeyRecord& record) {
  put(row_name("key", record.key_id), encode_record(record));
  changed_[record.key_id] = record;
  for (const std::string& name : half_names(record)) put(name, record.key_id);
  if (record.rotation_proof) {
    put(row_name("successor", record.rotation_proof->old_key_id), record.key_id);
  }
}

void RegistryTables::end_at(KeyRecord& record, Seconds at) {
  if (record.revoked_at && *record.revoked_at <= at) return;
  record.revoked_at = at;
  put(row_name("key", record.key_id), encode_record(record));
  changed_[record.key_id] = record;
}

std::vector<KeyRecord> RegistryTables::changed() const {
  std::vector<KeyRecord> records;
  records.reserve(changed_.size());
  for (const auto& [id, record] : changed_) records.push_back(record);
  return records;
}

std::optional<std::string> RegistryTables::find_policy(ByteView hash) {
  return get(row_name("policy", text_of(hash)));
}

void RegistryTables::insert_policy(ByteView hash, std::string_view json) {
  put(row_name("policy", text_of(hash)), json);
}

Result<void> RegistryTables::spend(std::string_view what, ByteView message, Seconds now) {
  const std::string name = row_name(fmt::format("spent-{}", what), text_of(Sha512::of(message)));
  if (const std::optional<std::string> stored = get(name)) {
    return fail(Reason::replayed, "this {} was accepted at {}", what,
                time_text(Reader(bytes_of(*stored)).number<Seconds>()));
  }
  std::string time;
  Writer(time).number<Seconds>(now);
  put(name, time);
  return {};
}

std::optional<std::string> RegistryTables::get(std::string_view name) {
  if (failure_) return std::nullopt;
  Result<std::optional<std::string>> value = store_->get(name);
  if (value) return std::move(*value);
  failure_ = value.error();
  return std::nullopt;
}

void RegistryTables::put(std::string_view name, std::string_view value) {
  if (failure_) return;
  if (const Result<void> done = store_->put(name, value); !done) failure_ = done.error();
}

std::optional<KeyRecord> RegistryTables::decode(std::string_view stored) {
  Result<KeyRecord> record = decode_record(stored);
  if (record) return std::move(*record);
  damaged(record.error().message);
  return std::nullopt;
}

void RegistryTables::damaged(std::string_view cause) {
  if (!failure_) failure_ = fail(Reason::io_error, "the registry is damaged: {}", cause).error();
}

}  // namespace twinseal::settle
