#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include <twinseal/files.hpp>

#include "base/descriptor.hpp"
#include "support/random.hpp"
#include "support/results.hpp"
#include "support/vectors.hpp"

namespace {

// What the file system under test lacks, and what it has been asked to flush.
struct Simulation {
  bool no_unnamed_files = false;
  bool no_rename_flags = false;
  int flush_error = 0;
  std::vector<std::string> flushed;
};

Simulation simulation;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the linker dictates these names.
extern "C" {

int __real_fsync(int descriptor);
int __real_openat(int folder, const char* path, int flags, ...);
int __real_renameat2(int from_folder, const char* from, int to_folder, const char* to,
                     unsigned flags);

int __wrap_fsync(int descriptor) {
  struct stat status = {};
  ::fstat(descriptor, &status);
  simulation.flushed.emplace_back(S_ISDIR(status.st_mode) ? "folder" : "file");
  errno = simulation.flush_error;
  return errno != 0 ? -1 : __real_fsync(descriptor);
}

int __wrap_openat(int folder, const char* path, int flags, mode_t mode) {
  errno = simulation.no_unnamed_files && (flags & O_TMPFILE) == O_TMPFILE ? EOPNOTSUPP : 0;
  return errno != 0 ? -1 : __real_openat(folder, path, flags, mode);
}

int __wrap_renameat2(int from_folder, const char* from, int to_folder, const char* to,
                     unsigned flags) {
  errno = simulation.no_rename_flags && flags != 0 ? EINVAL : 0;
  return errno != 0 ? -1 : __real_renameat2(from_folder, from, to_folder, to, flags);
}
}
// NOLINTEND(readability-identifier-naming)

namespace twinseal::test {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

class InFolder : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = testing::TempDir() + "twinseal-XXXXXX";
    ASSERT_NE(::mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
    fs::current_path(folder_);
    simulation = {};
  }

  void TearDown() override {
    fs::current_path(before_);
    fs::remove_all(folder_);
    ::umask(mask_);
  }

 private:
  fs::path folder_;
  fs::path before_ = fs::current_path();
  mode_t mask_ = ::umask(022);
};

Names listing() {
  Names names;
  for (const auto& entry : fs::directory_iterator(".")) names.insert(entry.path().filename());
  return names;
}

void put(const fs::path& path, std::string_view contents) { std::ofstream(path) << contents; }

unsigned mode_of(const fs::path& path) {
  return static_cast<unsigned>(fs::status(path).permissions());
}

Result<void> save(const fs::path& path, std::string_view contents,
                  const AtomicFileOptions& options = {}) {
  Result<AtomicFile> file = AtomicFile::create(path, options);
  if (!file) return pass_on(file);
  if (Result<void> written = file->write(bytes_of(contents)); !written) return written;
  return file->commit();
}

std::string path_of(const Descriptor& descriptor) {
  return "/dev/fd/" + std::to_string(descriptor.get());
}

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

Pipe make_pipe(int flags = 0) {
  std::array<int, 2> ends{};
  EXPECT_EQ(::pipe2(ends.data(), flags), 0);
  return {.reader = Descriptor(ends[0]), .writer = Descriptor(ends[1])};
}

using Reading = InFolder;

TEST_F(Reading, AFileUpToItsLimit) {
  put("five", "12345");
  InputFile file = must(InputFile::open("five"));
  EXPECT_EQ(file.name(), "five");
  EXPECT_EQ(file.size(), 5);
  EXPECT_TRUE(fails_with(file.read_all(4), Reason::limit_exceeded, "five is larger than"));
  EXPECT_EQ(text_of(must(file.read_all(5)).expose()), "12345");
  EXPECT_EQ(must(must(InputFile::open("five")).read_all(SIZE_MAX)).size(), 5);

  put("empty", "");
  EXPECT_EQ(must(must(InputFile::open("empty")).read_all(0)).size(), 0);
}

TEST_F(Reading, AnEndlessStreamIsRefused) {
  InputFile zeros = must(InputFile::open("/dev/zero"));
  EXPECT_FALSE(zeros.size());
  for (const std::size_t limit : {0, 1, 4096, 100'000}) {
    EXPECT_TRUE(fails_with(zeros.read_all(limit), Reason::limit_exceeded, std::to_string(limit)));
  }
}

TEST_F(Reading, APipeGivesWhatIsThere) {
  const Pipe pipe = make_pipe();
  InputFile input = must(InputFile::open(path_of(pipe.reader)));
  must(save(path_of(pipe.writer), "abc"));
  Bytes buffer(100);
  EXPECT_EQ(must(input.read(buffer)), 3);
}

TEST_F(Reading, NonBlockingPipesAreWaitedFor) {
  Pipe pipe = make_pipe(O_NONBLOCK);
  const Descriptor real_input(::dup(STDIN_FILENO));
  ::dup2(pipe.reader.get(), STDIN_FILENO);

  const Bytes sent = Random(1).bytes(1'000'000);
  const std::jthread writer([&, end = std::move(pipe.writer)]() mutable {
    EXPECT_TRUE(save(path_of(end), text_of(sent)));
    end = Descriptor();
  });
  const Result<SecretBytes> received = InputFile::standard_input().read_all(sent.size());
  EXPECT_NE(::fcntl(STDIN_FILENO, F_GETFD), -1) << "standard input was closed";
  ::dup2(real_input.get(), STDIN_FILENO);
  EXPECT_TRUE(received && std::ranges::equal(received->expose(), sent));
}

TEST_F(Reading, ErrorsNameTheFileAndTheCause) {
  EXPECT_TRUE(fails_with(InputFile::open("no\x1bne"), Reason::io_error,
                         R"(cannot open no\u001bne: no such file)"));
  EXPECT_TRUE(fails_with(InputFile::open("."), Reason::io_error, "is a directory"));
}

enum class FileSystem : std::uint8_t { local, without_unnamed_files, like_nfs };

class Writing : public InFolder, public testing::WithParamInterface<FileSystem> {
 protected:
  void SetUp() override {
    InFolder::SetUp();
    simulation.no_unnamed_files = GetParam() != FileSystem::local;
    simulation.no_rename_flags = GetParam() == FileSystem::like_nfs;
  }
};

INSTANTIATE_TEST_SUITE_P(FileSystems, Writing,
                         testing::Values(FileSystem::local, FileSystem::without_unnamed_files,
                                         FileSystem::like_nfs));

TEST_P(Writing, AFileAppearsOnlyWhenCommitted) {
  AtomicFile file = must(AtomicFile::create("out"));
  must(file.write(bytes_of("one ")));
  must(file.write(bytes_of("two")));
  EXPECT_FALSE(fs::exists("out"));
  EXPECT_TRUE(GetParam() == FileSystem::local || listing().size() == 1) << "no draft has a name";
  must(file.commit());
  EXPECT_EQ(read_file("out"), "one two");
  EXPECT_EQ(listing(), Names{"out"});
  EXPECT_EQ(simulation.flushed, (std::vector<std::string>{"file", "folder"}));
  EXPECT_TRUE(fails_with(file.write(bytes_of("three")), Reason::invalid_argument, "committed"));
  EXPECT_TRUE(fails_with(file.commit(), Reason::invalid_argument, "committed"));
}

TEST_P(Writing, AnAbandonedFileLeavesTheOldOne) {
  put("out", "old");
  must(must(AtomicFile::create("out")).write(bytes_of("new")));
  EXPECT_EQ(read_file("out"), "old");
  EXPECT_EQ(listing(), Names{"out"});
}

TEST_P(Writing, Modes) {
  must(save("out", "1"));
  EXPECT_EQ(mode_of("out"), 0644);
  ASSERT_EQ(::chmod("out", 0762), 0);
  must(save("out", "2"));
  EXPECT_EQ(mode_of("out"), 0762);
  must(save("out", "3", {.secret = true}));
  EXPECT_EQ(mode_of("out"), 0600);
  EXPECT_EQ(read_file("out"), "3");
  must(save("key", "4", {.secret = true, .replace = false}));
  EXPECT_EQ(mode_of("key"), 0600);
  EXPECT_EQ(listing(), (Names{"key", "out"}));
}

TEST_P(Writing, WithoutReplacingTheFirstToCommitWins) {
  {
    AtomicFile slow = must(AtomicFile::create("key", {.replace = false}));
    must(slow.write(bytes_of("slow")));
    must(save("key", "quick", {.replace = false}));
    EXPECT_TRUE(fails_with(slow.commit(), Reason::file_exists, "key already exists"));
  }
  EXPECT_TRUE(fails_with(AtomicFile::create("key", {.replace = false}), Reason::file_exists));
  EXPECT_EQ(read_file("key"), "quick");

  fs::create_symlink("elsewhere", "link");
  EXPECT_TRUE(fails_with(save("link", "", {.replace = false}), Reason::file_exists));
  EXPECT_EQ(listing(), (Names{"key", "link"}));
}

TEST_P(Writing, LinksAreFollowedAndKept) {
  fs::create_directory("folder");
  fs::create_symlink("folder/second", "first");
  fs::create_symlink("target", "folder/second");
  for (const char* contents : {"made", "replaced"}) {
    must(save("first", contents));
    EXPECT_EQ(read_file("folder/target"), contents);
    EXPECT_TRUE(fs::is_symlink("first") && fs::is_symlink("folder/second"));
  }
  fs::create_symlink("loop", "loop");
  EXPECT_TRUE(fails_with(save("loop", ""), Reason::io_error, "symbolic links"));
}

TEST_P(Writing, TheLongestNameCanBeReplaced) {
  const std::string name(255, 'n');
  must(save(name, "1"));
  must(save(name, "2"));
  EXPECT_EQ(read_file(name), "2");
}

TEST_P(Writing, AFailedWriteIsNeverCommitted) {
  put("out", "old");
  rlimit before = {};
  ASSERT_EQ(::getrlimit(RLIMIT_FSIZE, &before), 0);
  const rlimit small = {.rlim_cur = 10, .rlim_max = before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  {
    AtomicFile file = must(AtomicFile::create("out"));
    ::setrlimit(RLIMIT_FSIZE, &small);
    const Result<void> written = file.write(Bytes(11));
    ::setrlimit(RLIMIT_FSIZE, &before);
    EXPECT_TRUE(fails_with(written, Reason::io_error, "cannot write out: file too large"));
    EXPECT_TRUE(fails_with(file.commit(), Reason::io_error, "file too large"));
  }
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(read_file("out"), "old");
  EXPECT_EQ(listing(), Names{"out"});
}

TEST_P(Writing, ADiskThatFillsAtTheFlushLeavesTheOldFile) {
  put("out", "old");
  simulation.flush_error = ENOSPC;
  EXPECT_TRUE(fails_with(save("out", "new"), Reason::io_error, "no space left on device"));
  EXPECT_EQ(read_file("out"), "old");
  EXPECT_EQ(listing(), Names{"out"});
}

TEST_P(Writing, ImpossiblePathsFailAtOnce) {
  put("file", "");
  for (const char* path : {"", "absent/out", "absent/"}) {
    EXPECT_TRUE(fails_with(AtomicFile::create(path), Reason::io_error, "no such file")) << path;
  }
  EXPECT_TRUE(fails_with(AtomicFile::create("."), Reason::io_error, "is a directory"));
  EXPECT_TRUE(fails_with(AtomicFile::create("file/out"), Reason::io_error, "not a directory"));
  EXPECT_TRUE(fails_with(AtomicFile::create(std::string(256, 'n')), Reason::io_error, "too long"));
  EXPECT_EQ(listing(), Names{"file"});
}

using WritingInPlace = InFolder;

TEST_F(WritingInPlace, Devices) {
  must(save("/dev/null", "gone"));
  EXPECT_TRUE(fails_with(save("/dev/full", "x"), Reason::io_error,
                         "cannot write /dev/full: no space left on device"));
  EXPECT_TRUE(fs::is_character_file("/dev/null") && fs::is_character_file("/dev/full"));
}

// As with "-o /dev/stdout >> log".
TEST_F(WritingInPlace, ADescriptorKeepsItsPlaceInARegularFile) {
  put("log", "before ");
  const Descriptor log(::open("log", O_WRONLY | O_APPEND));
  fs::create_symlink(path_of(log), "stdout");
  must(save("stdout", "after"));
  EXPECT_EQ(read_file("log"), "before after");
}

using WritingDeathTest = InFolder;

[[noreturn]] void die_while_writing() {
  AtomicFile file = must(AtomicFile::create("out"));
  must(file.write(bytes_of("new")));
  std::raise(SIGKILL);
  std::abort();
}

TEST_F(WritingDeathTest, AKillLeavesNothing) {
  if (!Descriptor(::open(".", O_TMPFILE | O_WRONLY, 0600))) {
    GTEST_SKIP() << "the temporary folder's file system has no unnamed files";
  }
  put("out", "old");
  EXPECT_EXIT(die_while_writing(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(read_file("out"), "old");
  EXPECT_EQ(listing(), Names{"out"});
}

// Modes do not bind the superuser.
[[noreturn]] void check_modes_as_an_ordinary_user() {
  constexpr uid_t kNobody = 65534;
  if (::geteuid() == 0 && ::seteuid(kNobody) != 0) std::abort();
  put("frozen", "old");
  ::chmod("frozen", 0444);
  ::mkdir("drop-box", 0300);
  const bool right = fails_with(save("frozen", "new"), Reason::io_error, "permission denied") &&
                     save("drop-box/out", "new") && read_file("drop-box/out") == "new";
  ::chmod("drop-box", 0700);
  std::_Exit(right ? 0 : 1);
}

TEST_F(WritingDeathTest, ModesAreRespected) {
  fs::permissions(".", fs::perms::all);
  EXPECT_EXIT(check_modes_as_an_ordinary_user(), testing::ExitedWithCode(0), "");
  EXPECT_EQ(read_file("frozen"), "old");
}

}  // namespace
}  // namespace twinseal::test
