// Files that cannot be read or written, and input past a limit, as the user of `weir run` meets
// them.

#include <unistd.h>

#include <csignal>

#include "cli/shell.h"

namespace weir::test {
namespace {

class BadInput : public Shell {
 protected:
  BadInput() {
    dir.write("in.csv", rows(2));
    dir.write("out.csv", earlier);
  }

  // The job is compiled before any limit is set.
  void SetUp() override { ASSERT_THAT(copy({"csv=in.csv", "out=-"}), prints(rows(2))); }

  static std::string rows(int count) {
    std::string text = "n,text\n";
    for (int n = 0; n < count; ++n) text += std::to_string(n) + ",row\n";
    return text;
  }

  /// `script` is for the shell, in which "$@" is the command.
  Process startCopy(Words values, const std::string& script = R"(exec "$@")") const {
    values.insert(values.begin(), {"run", fixture("probe/copy.spl"), "--threads", "2"});
    Words command = weirWith(values);
    command.insert(command.begin(), {"/bin/bash", "-c", script, "bash"});
    return {command, dir.path(""), environment};
  }

  Result copy(const Words& values, const std::string& script = R"(exec "$@")") const {
    return startCopy(values, script).wait();
  }

  const std::string earlier = "an earlier run's output\n";
};

TEST_F(BadInput, AMissingFileIsNamed) {
  EXPECT_THAT(copy({"csv=absent.csv", "out=out.csv"}),
              ends(1, "absent.csv: No such file or directory"));
  EXPECT_THAT(copy({"json=*.jsonl", "out=out.csv"}),
              ends(1, "*.jsonl: no file matches the pattern"));
  EXPECT_THAT(copy({"csv=tmp", "out=out.csv"}), ends(1, "tmp: Is a directory"));
  EXPECT_THAT(copy({"csv=in.csv", "out=absent/out.csv"}), ends(1, "absent does not exist"));
  EXPECT_EQ(dir.read("out.csv"), earlier);
}

TEST_F(BadInput, SoIsALackOfPermission) {
  // Without these capabilities, root is held to a file's mode like any owner.
  const std::string humbly =
      geteuid() != 0
          ? R"(exec "$@")"
          : R"(exec setpriv --bounding-set=-dac_override,-dac_read_search --inh-caps=-all "$@")";
  std::filesystem::permissions(dir.write("secret.csv", rows(2)), std::filesystem::perms::none);
  EXPECT_THAT(copy({"csv=secret.csv", "out=out.csv"}, humbly),
              ends(1, "secret.csv: Permission denied"));
  std::filesystem::permissions(dir.path("out.csv"), std::filesystem::perms::owner_read);
  EXPECT_THAT(copy({"csv=in.csv", "out=out.csv"}, humbly), ends(1, "out.csv: Permission denied"));
  EXPECT_EQ(dir.read("out.csv"), earlier);
}

TEST_F(BadInput, AnEmptyFileIsNoCsvButIsJsonLines) {
  dir.write("empty.csv", "");
  EXPECT_THAT(copy({"csv=empty.csv", "out=out.csv"}), ends(1, "empty.csv is empty"));
  EXPECT_EQ(dir.read("out.csv"), earlier);
  EXPECT_THAT(copy({"csv=[ei]*.csv", "json=empty.csv", "out=-"}), prints(rows(2)));
}

TEST_F(BadInput, NorIsAnyOtherInputThatEndsBeforeItsHeader) {
  dir.write("blank.csv", "\xEF\xBB\xBF\n\n");
  EXPECT_THAT(copy({"csv=blank.csv", "out=out.csv"}), ends(1, "blank.csv is empty"));
  EXPECT_THAT(copy({"csv=no.gz", "out=out.csv"}, R"(gzip </dev/null >no.gz; exec "$@")"),
              ends(1, "no.gz is empty"));
  EXPECT_THAT(copy({"csv=[bn][lo]*", "out=out.csv"}), ends(1, "is empty"));
  EXPECT_THAT(copy({"csv=-", "out=out.csv"}, R"(true | "$@")"), ends(1, "standard input is empty"));
  EXPECT_EQ(dir.read("out.csv"), earlier);
  EXPECT_THAT(copy({"csv=-", "out=-"}, R"(echo n,text | "$@")"), prints(rows(0)));
}

TEST_F(BadInput, AnOutputsNameNeverPromisesAnotherFormat) {
  EXPECT_THAT(copy({"csv=in.csv", "out=o.bz2"}, R"("$@" && bzip2 -dc o.bz2)"), prints(rows(2)));
  EXPECT_THAT(copy({"csv=in.csv", "out=o.xz"}), ends(2, "no writer for .xz"));
  EXPECT_THAT(copy({"csv=in.csv", "out=o.XLSX"}), ends(2, "no writer for .xlsx"));
}

TEST_F(BadInput, FlagsThatNeedStateOrThreadsSaySo) {
  EXPECT_THAT(copy({"csv=in.csv", "out=-", "--fresh"}), ends(2, "--fresh needs --state"));
  EXPECT_THAT(copy({"csv=in.csv", "out=-", "--until-caught-up"}),
              ends(2, "--until-caught-up needs --state"));
  EXPECT_THAT(copy({"csv=in.csv", "out=out.csv", "--threads", "128"},
                   R"(ulimit -s 65536 -v 2097152; exec "$@")"),
              ends(1, "cannot start 128 threads"));
  EXPECT_EQ(dir.read("out.csv"), earlier);
}

TEST_F(BadInput, StandardOutputMayNotLeadToTheInput) {
  EXPECT_THAT(copy({"csv=in.csv", "out=-"}, R"(exec "$@" >>in.csv)"), ends(2, "the same file"));
  EXPECT_EQ(dir.read("in.csv"), rows(2));
}

TEST_F(BadInput, ATruncatedGzipIsAnErrorAfterItsWholeRows) {
  const std::string all = rows(200'000);
  dir.write("in.csv", all);
  const Words values{"csv=cut.gz", "out=out.csv"};
  const auto cutAt = [](const std::string& size) {
    return "gzip -1 <in.csv | head -c " + size + R"( >cut.gz; exec "$@")";
  };
  EXPECT_THAT(copy(values, cutAt("12")), ends(1, "cut.gz: the gzip data is truncated"));
  EXPECT_EQ(dir.read("out.csv"), earlier);
  EXPECT_THAT(copy(values, cutAt("-1000")), ends(1, "cut.gz: the gzip data is truncated"));
  EXPECT_EQ(dir.read("out.csv"), earlier);
  const std::string written = copy({"csv=cut.gz", "out=-"}).out;
  EXPECT_TRUE(all.starts_with(written) && written.ends_with(",row\n"));
}

TEST_F(BadInput, AFullDiskIsAnError) {
  EXPECT_THAT(copy({"csv=in.csv", "out=/dev/full"}),
              ends(1, "cannot write /dev/full: No space left on device"));
  EXPECT_THAT(copy({"csv=in.csv", "out=-"}, R"(exec "$@" >/dev/full)"),
              ends(1, "cannot write standard output: No space left on device"));
}

TEST_F(BadInput, SoIsALimitOnTheSizeOfFiles) {
  const std::string all = rows(20'000);
  dir.write("in.csv", all);
  EXPECT_THAT(copy({"csv=in.csv", "out=out.csv"}, R"(ulimit -f 64; exec "$@")"),
              ends(1, "out.csv: File too large"));
  EXPECT_TRUE(dir.read("out.csv") == earlier);
}

TEST_F(BadInput, AClosedPipeIsAnErrorUnlessItIsStandardOutput) {
  dir.write("in.csv", rows(200'000));
  EXPECT_THAT(
      copy({"csv=in.csv", "out=/dev/fd/3"}, R"(set -o pipefail; "$@" 3>&1 >/dev/null | true)"),
      ends(1, "cannot write /dev/fd/3: Broken pipe"));

  Process job = startCopy({"csv=in.csv", "out=-"});
  ASSERT_EQ(job.line(), rows(0));
  job.closeOutput();
  const Result result = job.wait();
  EXPECT_EQ(result.status, -SIGPIPE);
  EXPECT_EQ(result.err, "");
}

TEST_F(BadInput, OutputThatNamesTheInputIsRefused) {
  std::filesystem::create_symlink("in.csv", dir.path("soft"));
  std::filesystem::create_hard_link(dir.path("in.csv"), dir.path("hard"));
  const auto refused = ends(2, "which is the same file: write to another");
  for (const std::string name : {"in.csv", "tmp/../in.csv", "soft", "hard"}) {
    EXPECT_THAT(copy({"csv=in.csv", "out=" + name}), refused) << name;
  }
  EXPECT_THAT(copy({"csv=*.csv", "out=in.csv"}), refused);
  EXPECT_THAT(copy({"csv=-", "out=in.csv"}, R"(exec "$@" <in.csv)"), refused);
  EXPECT_EQ(dir.read("in.csv"), rows(2));
}

TEST_F(BadInput, InputPastALimitIsRefusedInBoundedMemoryAndTime) {
  const std::string caps = "ulimit -v 2097152 -t 20; ";
  const auto endless = [&](const std::string& start) {
    return caps + "{ printf '" + start + R"('; tr '\0' a </dev/zero; } | "$@")";
  };
  EXPECT_THAT(copy({"csv=-", "out=out.csv"}, endless(R"(n,text\n1,")")),
              ends(1, "standard input:2: the record is longer than 16777216 bytes"));
  EXPECT_THAT(copy({"json=-", "out=out.csv"}, endless(R"({"n":1,"text":")")),
              ends(1, "standard input:1: the line is longer than 16777216 bytes"));
  constexpr std::size_t depth = 1'000'000;
  dir.write("deep.jsonl", R"({"n":1,"text":"a","more":)" + std::string(depth, '[') +
                              std::string(depth, ']') + "}\n");
  EXPECT_THAT(copy({"json=deep.jsonl", "out=out.csv"}, caps + R"(exec "$@")"),
              ends(1, "is nested too deeply: the limit is 1023 levels"));
  EXPECT_EQ(dir.read("out.csv"), earlier);
}

}  // namespace
}  // namespace weir::test
