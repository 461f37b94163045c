#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "store/states.h"
#include "support/errors.h"
#include "support/simulated_file_system.h"
#include "support/temp_dir.h"
#include "weir/core/error.h"
#include "weir/store/state_directory.h"

namespace weir::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class SimulatedStore : public testing::Test {
 protected:
  SimulatedFileSystem files;
  Store store{files, "state"};
};

TEST_F(SimulatedStore, ASmallCommitTakesThreeSyncsAndAnUnchangedPartIsNotWrittenAgain) {
  store.load();
  store.commit({{"a", "", 1, {large('x'), "one"}}, {"b", "", 1, {large('y')}}}, {});
  store.load();
  const std::int64_t bytes = files.bytesWritten(), syncs = files.syncs();
  store.commit({{"a", "", 2, {large('x'), "two"}}}, {});
  EXPECT_LT(files.bytesWritten() - bytes, 300);
  EXPECT_EQ(files.syncs() - syncs, 3);
}

TEST_F(SimulatedStore, KeepsTwoCheckpointsAndWhatIsNotItsOwn) {
  const std::vector<std::string> foreign{"checkpoint-1", "checkpoint-01.weir", "latest-x.weir",
                                         "notes.txt", "part-1.weir"};
  for (const std::string& name : foreign) files.put("state/" + name, "theirs");
  store.load();
  store.commit({{"a", "", 1, {large('s'), large('1')}}}, {});
  files.put("state/part-2-0.weir", "left by a failed write");
  files.put("state/part-9-0.weir", "left by a failed write");
  for (const char filler : {'2', '3', '4'}) {
    store.commit({{"a", "", 1, {large('s'), large(filler)}}}, {});
  }
  std::vector<std::string> expected = foreign;
  expected.insert(expected.end(), {"checkpoint-3.weir", "checkpoint-4.weir", "latest-4.weir",
                                   "part-1-0.weir", "part-3-0.weir", "part-4-0.weir"});
  EXPECT_THAT(files.peekNames("state"), testing::UnorderedElementsAreArray(expected));

  store.clear();
  expected = foreign;
  expected.emplace_back("latest-0.weir");
  EXPECT_THAT(files.peekNames("state"), testing::UnorderedElementsAreArray(expected));
}

TEST_F(SimulatedStore, LoadingChangesNothing) {
  store.load();
  EXPECT_THAT(files.peekNames("state"), IsEmpty());
  store.finish();
  files.put("state/checkpoint-2.weir", "left by a failed write");
  files.restart(SimulatedFileSystem::Crash::Process);
  files.observe([] { ADD_FAILURE() << "a file has changed"; });
  EXPECT_TRUE(Store(files, "state").load().finished);
}

TEST_F(SimulatedStore, ADirectoryEmptiedUnderAJobIsNoFreshStart) {
  store.load();
  store.commit({{"a", "", 1}}, {});
  for (const std::string& name : files.peekNames("state")) files.put("state/" + name, std::nullopt);
  EXPECT_THAT(messageOf<StateError>([&] { store.load(); }), HasSubstr("state/latest-1.weir"));
}

TEST_F(SimulatedStore, IsListedWhileItIsLocked) {
  EXPECT_THAT(listCheckpoints("state", files), IsEmpty());
  store.load();
  store.commit({{"window", "sum", 7, {large('x'), "12345"}}, {"map", "", 7}}, {});
  store.finish();
  const auto operators =
      ElementsAre(FieldsAre("window", "sum", 7, 70'005), FieldsAre("map", "", 7, 0));
  EXPECT_THAT(listCheckpoints("state", files),
              ElementsAre(FieldsAre(2, true, operators, ""), FieldsAre(1, false, operators, "")));

  files.put("state/checkpoint-2.weir", "");
  EXPECT_THAT(listCheckpoints("state", files),
              ElementsAre(FieldsAre(2, false, IsEmpty(), HasSubstr("checkpoint-2.weir is damaged")),
                          FieldsAre(1, false, operators, "")));
  EXPECT_THROW(listCheckpoints("absent", files), IoError);
}

TEST_F(SimulatedStore, ARunningJobDoesNotLookLikeDamage) {
  store.load();
  std::atomic<bool> done = false;
  std::thread job([&] {
    for (char cut = 1; cut < 100; ++cut) store.commit({{"a", "", cut, {large(cut)}}}, {});
    done = true;
  });
  do {
    EXPECT_THAT(verifyCheckpoints("state", files), IsEmpty());
  } while (!done);
  job.join();
}

TEST(RealStore, CreatesItsDirectoryAndReadsBackWhatItWrote) {
  const TempDir dir;
  const OperatorState state{"a", "sum", -1, {"", std::string("\0\xFF", 2), large('x')}};
  {
    Store store(systemFileSystem(), dir.path("new/state/"));
    EXPECT_THAT(store.load().operators, IsEmpty());
    store.commit({state, {"gone", "", 1}}, {});
    store.commit({}, {"gone"});
  }
  EXPECT_THAT(Store(systemFileSystem(), dir.path("new/state")).load().operators,
              ElementsAre(FieldsAre("a", "sum", -1, state.parts)));
  EXPECT_THAT(verifyCheckpoints(dir.path("new/state")), IsEmpty());
}

TEST(RealStore, NamesAPathThatIsNoDirectory) {
  const TempDir dir;
  const std::string file = dir.write("file", "");
  EXPECT_EQ(messageOf<IoError>([&] { Store(systemFileSystem(), file); }),
            "cannot lock " + file + ": Not a directory");
}

TEST(RealStore, KeepsASecondJobOutUntilTheFirstEnds) {
  const TempDir dir;
  const auto open = [&] { return Store(systemFileSystem(), dir.path("state")); };
  {
    const Store first = open();
    EXPECT_THAT(messageOf<IoError>(open), HasSubstr("state: another job has it"));
  }
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) {
    const Store held = open();
    raise(SIGSTOP);
    _exit(0);
  }
  waitpid(child, nullptr, WUNTRACED);
  EXPECT_THROW(open(), IoError);
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  EXPECT_NO_THROW(open());
}

}  // namespace
}  // namespace weir::test
