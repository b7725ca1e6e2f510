#include "commands/authority/files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <twinseal/text.hpp>

#include "new_files.hpp"
#include "output.hpp"
#include "settings.hpp"

namespace twinseal::cli {

bool WholeFile::is_json() const { return trimmed(contents).starts_with('{'); }

bool WholeFile::is_form(std::string_view kind) const {
  return is_json() && contents.contains(R"("kind")") &&
         contents.contains(fmt::format(R"("{}")", kind));
}

WholeFile read_whole(const std::string& path, std::size_t limit, ExitStatus status) {
  InputFile input = open_input(path);
  const Result<SecretBytes> contents = input.read_all(limit);
  if (contents) return {input.name(), std::string(text_of(contents->expose()))};
  if (status == ExitStatus::refused) throw item_failure(input.name(), contents.error());
  throw Failure(contents.error().message);
}

WholeFile read_form(const std::string& path, std::size_t limit, ExitStatus status) {
  WholeFile file = read_whole(path, limit + kPaddingAllowance, status);
  if (trimmed(file.contents).empty()) throw Failure(file.name + " is empty");
  return file;
}

std::vector<std::string> inputs(std::initializer_list<std::optional<std::string>> paths,
                                std::vector<std::string> more) {
  for (const std::optional<std::string>& path : paths) {
    if (path) more.push_back(*path);
  }
  if (std::ranges::count(more, kStandardStream) > 1) {
    throw Failure("only one of the inputs can be standard input");
  }
  return more;
}

std::optional<Bytes> read_body(const std::optional<std::string>& path) {
  if (!path) return std::nullopt;
  InputFile input = open_input(*path);
  const SecretBytes body = must(input.read_all(settle::kMaxMessageSize));
  const auto key = settle::SuiteKey::parse(body.expose());
  if (!key && key.error().reason == Reason::secret_key_given) {
    throw Failure(input.name() + " holds a secret key, and a body is shown to others");
  }
  return Bytes(body.expose().begin(), body.expose().end());
}

Result<InstructionMessage> parse_instruction_message(const WholeFile& file) {
  if (file.is_form("twinseal.instruction")) {
    Result<settle::Instruction> instruction = settle::Instruction::parse(file.contents);
    if (!instruction) return std::unexpected(instruction.error());
    return InstructionMessage{std::move(instruction->input), std::move(instruction->body), true};
  }
  Result<settle::SigningInput> input = file.is_json()
                                           ? settle::SigningInput::parse(file.contents)
                                           : settle::SigningInput::decode(bytes_of(file.contents));
  if (!input) return std::unexpected(input.error());
  return InstructionMessage{.input = std::move(*input)};
}

Result<settle::Approval> parse_approval(const WholeFile& file) {
  return file.is_json() ? settle::Approval::parse(file.contents)
                        : settle::Approval::decode(bytes_of(file.contents));
}

Result<settle::KeyRecord> parse_key_record(const WholeFile& file) {
  if (!file.is_form("twinseal.enrolment")) return settle::KeyRecord::parse(file.contents);
  Result<settle::Enrolment> enrolment = settle::Enrolment::parse(file.contents);
  if (!enrolment) return std::unexpected(enrolment.error());
  return std::move(enrolment->record);
}

settle::SuiteKey load_suite_key(const std::string& path) {
  return must_be_key(settle::SuiteKey::load(path));
}

void write_new_form(const std::string& path, std::string_view what, std::string_view json) {
  if (path == kStandardStream) {
    Output(path, {}).finish_json_line(json);
    return;
  }
  AtomicFile file = create_new(path, what);
  must(file.write(bytes_of(std::string(json) + '\n')));
  must(file.commit());
}

RegistryFile::RegistryFile(const std::string& path)
    : store_(must(settle::open_store(path))), registry_(must(settle::KeyRegistry::open(*store_))) {}

std::string RegistryFile::key_id(const std::string& typed) const {
  std::string whole = fmt::format("{}/{}", registry_.deployment().id(), typed);
  return !registry_.find(typed) && registry_.find(whole) ? whole : typed;
}

}  // namespace twinseal::cli
