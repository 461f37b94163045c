#include "weir/io/detail/files.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <array>
#include <csignal>
#include <future>
#include <random>

#include "io/transport/decompress.h"
#include "io/transport/decompressors.h"
#include "io/transport/descriptor.h"
#include "support/errors.h"
#include "support/temp_dir.h"

namespace weir {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using detail::Descriptor;
using test::messageOf;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// Appends to `bytes`, so that they outlast an exception.
void drain(ByteSource& source, std::string& bytes, std::size_t step = 50'000) {
  std::string piece(step, '\0');
  while (const std::size_t count = source.read(piece)) bytes.append(piece, 0, count);
}

std::string contentOf(const std::string& path, std::size_t step = 50'000) {
  std::string bytes;
  drain(*openFile(path), bytes, step);
  return bytes;
}

std::string readOnce(ByteSource& source) {
  std::string bytes(100, '\0');
  bytes.resize(source.read(bytes));
  return bytes;
}

/// Enough to fill several blocks and buffers, even when compressed.
std::string manyLines() {
  std::mt19937 random(1);
  std::string text;
  while (text.size() < 600'000) text += std::to_string(random()) + "\n";
  return text;
}

void put(const Descriptor& file, std::string_view bytes) {
  ASSERT_EQ(write(file.get(), bytes.data(), bytes.size()), std::ssize(bytes));
}

/// Points a standard stream at `file` for a while.
class Redirection {
 public:
  Redirection(int stream, const Descriptor& file) : stream_(stream), saved_(dup(stream)) {
    std::fflush(stdout);
    dup2(file.get(), stream);
  }
  ~Redirection() { dup2(saved_.get(), stream_); }

 private:
  int stream_;
  Descriptor saved_;
};

/// Permissions do not bind root, so root becomes nobody for a while.
class OrdinaryUser {
 public:
  OrdinaryUser() : wasRoot_(geteuid() == 0 && seteuid(65534) == 0) {}
  ~OrdinaryUser() { EXPECT_TRUE(!wasRoot_ || seteuid(0) == 0); }

 private:
  bool wasRoot_;
};

class Files : public testing::Test {
 protected:
  std::string fifo(const std::string& name) const {
    EXPECT_EQ(mkfifo(dir.path(name).c_str(), 0600), 0);
    return dir.path(name);
  }

  /// What `command` prints when it is given `input`.
  std::string run(const std::string& command, std::string_view input) const {
    const std::string line =
        command + " < '" + dir.write("stdin", input) + "' > '" + dir.path("stdout") + "'";
    EXPECT_EQ(std::system(line.c_str()), 0) << line;
    return dir.read("stdout");
  }

  test::TempDir dir;
};

TEST_F(Files, GlobsMatchFilesInBytewiseOrder) {
  for (const char* name : {"b.csv", "\xc3\xa4.csv", "a9.csv", "a10.csv", "Z.csv", ".hidden.csv",
                           "c.txt", "folder.csv/inner"}) {
    dir.write(name, "");
  }
  EXPECT_THAT(findFiles(dir.path("*.csv")),
              ElementsAre(dir.path("Z.csv"), dir.path("a10.csv"), dir.path("a9.csv"),
                          dir.path("b.csv"), dir.path("\xc3\xa4.csv")));
  EXPECT_THAT(findFiles(dir.path("[ab]?.csv")), ElementsAre(dir.path("a9.csv")));
  EXPECT_THAT(findFiles(dir.path("*/inner")), ElementsAre(dir.path("folder.csv/inner")));
  EXPECT_THAT(findFiles("-"), ElementsAre("-"));
}

TEST_F(Files, ANameThatExistsIsNoPattern) {
  dir.write("a1.csv", "");
  dir.write("day1/x.csv", "");
  const std::string file = dir.write("a[1].csv", "");
  const std::string inFolder = dir.write("day[1]/x.csv", "");
  EXPECT_THAT(findFiles(file), ElementsAre(file));
  EXPECT_THAT(findFiles(dir.path("day[1]/*.csv")), ElementsAre(inFolder));
}

TEST_F(Files, AnInputThatIsNotThereIsNamed) {
  dir.write("folder/x", "");
  for (const auto& [name, cause] : {std::pair{"none.csv", "No such file"},
                                    {"folder", "Is a directory"},
                                    {"fold*", "no file matches"},
                                    {"none/*.csv", "no file matches"}}) {
    const std::string path = dir.path(name);
    EXPECT_THAT(messageOf<IoError>([&] { findFiles(path); }),
                AllOf(HasSubstr(path), HasSubstr(cause)));
    EXPECT_THAT(messageOf<IoError>([&] { openFile(path); }), HasSubstr(path));
  }
}

TEST_F(Files, ALackOfPermissionIsNamed) {
  const std::string file = dir.write("secret.csv", "x");
  fs::create_directory(dir.path("closed"));
  fs::permissions(dir.path(""), fs::perms(0755));
  fs::permissions(file, fs::perms::none);
  fs::permissions(dir.path("closed"), fs::perms::none);
  {
    const OrdinaryUser user;
    if (geteuid() == 0) GTEST_SKIP() << "cannot give up root";
    const auto denied = [](const std::string& path) {
      return AllOf(HasSubstr(path), HasSubstr("Permission denied"));
    };
    EXPECT_THAT(messageOf<IoError>([&] { findFiles(dir.path("*.csv")); }), denied(file));
    EXPECT_THAT(messageOf<IoError>([&] { findFiles(dir.path("*/*.csv")); }), denied("closed"));
    EXPECT_THAT(messageOf<IoError>([&] { openFile(file); }), denied(file));
    EXPECT_THAT(messageOf<IoError>([&] { checkWritable(file); }), denied(file));
    EXPECT_THAT(messageOf<IoError>([&] { checkWritable(dir.path("closed/new")); }), denied("new"));
  }
  fs::permissions(dir.path("closed"), fs::perms::owner_all);
}

TEST_F(Files, PlainBytesPassUnchangedEvenIfTheyBeginLikeASignature) {
  for (const std::string& text : {""s, "P"s, "\x1f"s, "PK,name\n"s, "PAR1,PAR2\n"s, "BZh9\n"s}) {
    EXPECT_EQ(contentOf(dir.write("in.gz", text), 1), text);
  }
  const std::string text = manyLines();
  EXPECT_TRUE(contentOf(dir.write("in", text)) == text);
  EXPECT_FALSE(openFile(dir.path("in"))->live());
}

TEST_F(Files, OtherFormatsAreRefusedByName) {
  for (const auto& [head, format] : {std::pair{"PK\x03\x04\x14\0"s, "zip archive"},
                                     {"PK\x03\x04\x14\0"s, "xlsx"},
                                     {"\xfd\x37\x7a\x58\x5a\0\0"s, "xz"},
                                     {"PAR1\x15\x04"s, "Parquet"}}) {
    const std::string path = dir.write("in.csv", head);
    EXPECT_THAT(messageOf<DataError>([&] { contentOf(path); }),
                AllOf(HasSubstr(path), HasSubstr(format)));
  }
}

TEST_F(Files, APipeIsOpenedWithoutAWriterAndReadAsItIsWritten) {
  const auto source = openFile(fifo("pipe"));
  EXPECT_TRUE(source->live());
  auto first = std::async(std::launch::async, [&] { return readOnce(*source); });
  Descriptor writer(open(dir.path("pipe").c_str(), O_WRONLY));
  put(writer, "P\n");
  EXPECT_EQ(first.get(), "P\n");
  put(writer, "x");
  EXPECT_EQ(readOnce(*source), "x");
  writer.close();
  EXPECT_EQ(readOnce(*source), "");
}

TEST_F(Files, AnInterruptEndsAWaitingReadAndLaterOnes) {
  const auto source = openFile(fifo("pipe"));
  auto waiting = std::async(std::launch::async, [&] { return readOnce(*source); });
  source->interrupt();
  EXPECT_THROW(waiting.get(), IoError);
  EXPECT_THROW(readOnce(*source), IoError);

  const auto file = openFile(dir.write("in", std::string(1000, 'x')));
  readOnce(*file);
  file->interrupt();
  EXPECT_THROW(readOnce(*file), IoError);
}

TEST_F(Files, ADashIsAStandardStreamWhichStaysOpen) {
  std::array<int, 2> ends{};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
  const Descriptor near(ends[0]);
  const Descriptor far(ends[1]);
  const Redirection input(STDIN_FILENO, near);
  for (const std::string text : {"one\n", "two\n"}) {
    {
      const Redirection output(STDOUT_FILENO, far);
      createFile("-")->close();
      createFile("-")->write(text);
    }
    const auto source = openFile("-");
    EXPECT_EQ(source->name(), "standard input");
    EXPECT_TRUE(source->live());
    EXPECT_EQ(readOnce(*source), text);
  }
}

TEST_F(Files, PlainOutputReplacesTheFileAndIsNotBuffered) {
  const auto sink = createFile(dir.write("out.csv", "something longer"));
  sink->write("a\n");
  EXPECT_EQ(dir.read("out.csv"), "a\n");
  sink->close();
}

TEST_F(Files, AFullDiskIsAnError) {
  for (const char* name : {"full.csv", "full.gz", "full.zst"}) {
    fs::create_symlink("/dev/full", dir.path(name));
    const auto sink = createFile(dir.path(name));
    const auto writeAndClose = [&] {
      sink->write("a\n");
      sink->close();
    };
    EXPECT_THAT(messageOf<IoError>(writeAndClose), AllOf(HasSubstr(name), HasSubstr("No space")));
    EXPECT_THROW(sink->close(), IoError);
  }
}

TEST_F(Files, AClosedPipeIsAnErrorAndLeavesSignalsAlone) {
  const auto previous = std::signal(SIGPIPE, SIG_DFL);
  Descriptor reader(open(fifo("pipe").c_str(), O_RDONLY | O_NONBLOCK));
  const auto sink = createFile(dir.path("pipe"));
  reader.close();
  EXPECT_THAT(messageOf<IoError>([&] { sink->write("a\n"); }),
              AllOf(HasSubstr(dir.path("pipe")), HasSubstr("Broken pipe")));
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  EXPECT_EQ(sigismember(&blocked, SIGPIPE), 0);
  EXPECT_EQ(std::signal(SIGPIPE, previous), SIG_DFL);
}

TEST_F(Files, CheckingAnOutputTouchesNothing) {
  checkWritable("-");
  checkWritable(dir.write("old", "kept"));
  checkWritable(dir.path("new"));
  EXPECT_EQ(dir.read("old"), "kept");
  EXPECT_FALSE(fs::exists(dir.path("new")));
  EXPECT_THAT(messageOf<IoError>([&] { checkWritable(dir.path("none/out")); }),
              HasSubstr("the folder " + dir.path("none") + " does not exist"));
  EXPECT_THAT(messageOf<IoError>([&] { checkWritable(dir.path("")); }), HasSubstr("a directory"));
  EXPECT_THROW(checkWritable(dir.path("old/out")), IoError);
  EXPECT_THROW(checkWritable(""), IoError);
}

TEST_F(Files, IdentitySeesThroughLinksAndDots) {
  const std::string file = dir.write("sub/a", "");
  fs::create_hard_link(file, dir.path("hard"));
  fs::create_symlink("sub/a", dir.path("soft"));
  fs::create_symlink("sub", dir.path("folder"));
  fs::create_symlink("sub/new", dir.path("dangling"));
  for (const char* name : {"hard", "soft", "folder/a", "sub/../sub/./a"}) {
    EXPECT_EQ(fileIdentity(dir.path(name)), fileIdentity(file)) << name;
  }
  const std::string future = fileIdentity(dir.path("sub/new"));
  for (const char* name : {"dangling", "folder/new", "sub/../sub//new"}) {
    EXPECT_EQ(fileIdentity(dir.path(name)), future) << name;
  }
  EXPECT_NE(fileIdentity(dir.write("sub/b", "")), fileIdentity(file));
  EXPECT_NE(fileIdentity(dir.path("new")), future);
  for (const std::string& path : {"-"s, "/dev/null"s, fifo("pipe")}) {
    EXPECT_EQ(fileIdentity(path), "");
  }
  const Redirection input(STDIN_FILENO, Descriptor(open(file.c_str(), O_RDONLY)));
  EXPECT_EQ(fileIdentity("/dev/stdin"), fileIdentity(file));
}

/// Checked against the program that the parameter names.
class CompressedFiles : public Files, public testing::WithParamInterface<std::string> {
 protected:
  std::string compressed(std::string_view text) const { return run(GetParam() + " -c", text); }
};

INSTANTIATE_TEST_SUITE_P(Programs, CompressedFiles, testing::Values("gzip", "zstd"));

TEST_P(CompressedFiles, IsRecognisedByContent) {
  const std::string text = manyLines();
  const std::string path = dir.write("in.csv", compressed(text));
  for (const std::size_t step : {7, 4096, 1 << 20}) EXPECT_TRUE(contentOf(path, step) == text);
}

TEST_P(CompressedFiles, StreamsMayFollowOneAnother) {
  const std::string path = dir.write("in", compressed("a\n") + compressed("") + compressed("b\n"));
  for (const std::size_t step : {1, 2, 100}) EXPECT_EQ(contentOf(path, step), "a\nb\n");
}

TEST_P(CompressedFiles, EveryTruncationIsAnErrorAfterTheGoodBytes) {
  const std::string first = compressed("first\n");
  const std::string second = compressed("second\n");
  for (std::size_t kept = 1; kept < second.size(); ++kept) {
    const std::string path = dir.write("in", first + second.substr(0, kept));
    std::string bytes;
    EXPECT_THAT(messageOf<DataError>([&] { drain(*openFile(path), bytes); }),
                AllOf(HasSubstr(path), HasSubstr("truncated")));
    EXPECT_TRUE(bytes.starts_with("first\n") && "first\nsecond\n"s.starts_with(bytes)) << bytes;
  }
}

TEST_P(CompressedFiles, DamageIsAnErrorAfterTheGoodBytes) {
  const std::string text = manyLines();
  std::string wrongChecksum = compressed(text);
  wrongChecksum.back() ^= 1;
  for (const std::string& damaged : {wrongChecksum, compressed(text) + "and some garbage"}) {
    const auto source = openFile(dir.write("in", damaged));
    std::string bytes;
    EXPECT_THAT(messageOf<DataError>([&] { drain(*source, bytes, 1 << 20); }),
                AllOf(HasSubstr(dir.path("in")), HasSubstr(GetParam())));
    EXPECT_TRUE(bytes == text);
    EXPECT_THROW(readOnce(*source), DataError);
  }
}

TEST_P(CompressedFiles, APipeYieldsWhatHasArrived) {
  const auto source = openFile(fifo("pipe"));
  const Descriptor writer(open(dir.path("pipe").c_str(), O_WRONLY));
  for (const char* text : {"a\n", "b\n"}) {
    put(writer, compressed(text));
    EXPECT_EQ(readOnce(*source), text);
  }
}

TEST_P(CompressedFiles, OutputFollowsTheExtension) {
  const std::string name = GetParam() == "gzip" ? "out.csv.gz" : "out.csv.zst";
  for (const std::string& text : {manyLines(), ""s}) {
    const auto sink = createFile(dir.path(name));
    sink->write(text.substr(0, text.size() / 3));
    sink->write(text.substr(text.size() / 3));
    sink->close();
    EXPECT_TRUE(run(GetParam() + " -dc", dir.read(name)) == text);
  }
}

using Decompressors = CompressedFiles;
INSTANTIATE_TEST_SUITE_P(Programs, Decompressors, testing::Values("gzip", "zstd", "bzip2"));

TEST_P(Decompressors, InputMayPauseAnywhereForAnyNumberOfPolls) {
  const std::string bytes = compressed("a\n") + compressed("") + compressed("b\n");
  const auto decompressor = detail::decompressorFor(detail::compressionShownBy(bytes));
  std::string text;
  std::array<char, 1> room{};
  for (const char& byte : bytes) {
    std::string_view input(&byte, 1);
    for (int poll = 0; poll < 50; ++poll) {
      const auto [produced, damage] = decompressor->decode(input, room);
      ASSERT_EQ(damage, "");
      text.append(room.data(), produced);
    }
  }
  EXPECT_EQ(text, "a\nb\n");
  EXPECT_TRUE(decompressor->complete());
}

TEST_P(Decompressors, AnEmptyStreamIsNoText) {
  EXPECT_EQ(contentOf(dir.write("empty", compressed(""))), "");
  EXPECT_EQ(contentOf(dir.write("in", compressed("") + compressed("a\n"))), "a\n");
}

TEST_F(Files, PaddingAndSkippableFramesArePassedOver) {
  EXPECT_EQ(contentOf(dir.write("padded", run("gzip -c", "a\n") + std::string(512, '\0'))), "a\n");
  const std::string skippable = "\x50\x2a\x4d\x18\x02\0\0\0xy"s;
  EXPECT_EQ(contentOf(dir.write("in", skippable + run("zstd -c", "a\n") + skippable)), "a\n");
}

}  // namespace
}  // namespace weir
