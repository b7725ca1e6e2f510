// The folder in which the files of ceremonies and attempts meet. Anyone may have written to it, so
// files are known by their contents, a bad one is reported and passed over, and none is replaced.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "commands/threshold/shared.hpp"

namespace twinseal::cli {

// Makes the folder if need be. Gives the path of STEM.EXTENSION there or, if another file has that
// name, of STEM.2.EXTENSION and so on.
std::string put_in_folder(const std::filesystem::path& folder, std::string_view stem,
                          std::string_view extension, ByteView contents);

// "ceremony-1a2b3c4d", with which the names of an exchange's files begin.
[[nodiscard]] std::string exchange_stem(threshold::FileKind kind, const threshold::Id& id);

class ExchangeFolder {
 public:
  // A folder, or a plan or proposal, which is then the only one that counts in its folder.
  explicit ExchangeFolder(const std::string& path);

  // As it was given, and safe to show.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  // Every file of ours that it holds.
  [[nodiscard]] std::vector<std::string> paths() const;

  // Copies count once.
  template <class Form>
  using Visitor = std::function<void(const std::string& path, Form form)>;
  void for_each_plan(const Visitor<threshold::Plan>& visit) const;
  void for_each_proposal(const Visitor<threshold::Proposal>& visit) const;

  // These fail unless there is exactly one.
  [[nodiscard]] threshold::Plan plan() const;
  [[nodiscard]] threshold::Proposal proposal() const;

  // With the group file that the folder holds, and no messages yet.
  [[nodiscard]] Result<threshold::Attempt> attempt(threshold::Proposal proposal) const;

  // The file of each message, by its round and sender.
  using Messages = std::map<std::pair<std::size_t, threshold::Seat>, std::string>;
  // Adds the exchange's messages to it. Fails with `misbehaved`, and names the files that show it.
  [[nodiscard]] Result<Messages> fill(threshold::Exchange& exchange) const;

 private:
  struct Entry {
    std::string path;
    threshold::FileKind kind{};
    // Of a message.
    std::optional<threshold::Heading> heading;
  };

  void examine(const std::string& path);
  template <class Form>
  void for_each(threshold::FileKind kind, const Visitor<Form>& visit) const;
  template <class Form>
  [[nodiscard]] Form only(threshold::FileKind kind) const;

  std::string name_;
  std::filesystem::path folder_;
  std::optional<std::string> chosen_;
  std::vector<Entry> entries_;
};

}  // namespace twinseal::cli
