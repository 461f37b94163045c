#include <gmock/gmock.h>
#include <xxhash.h>

#include "store/states.h"
#include "support/errors.h"
#include "support/simulated_file_system.h"
#include "weir/core/error.h"
#include "weir/store/state_directory.h"

namespace weir::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Damage : public testing::Test {
 protected:
  void commit(const std::vector<OperatorState>& states) {
    Store store(files, "state");
    store.load();
    for (const OperatorState& state : states) store.commit({state}, {});
  }

  /// "latest", "older" or "refused". Checks that whatever reports damage names the file.
  std::string outcome(const std::string& path) {
    EXPECT_THAT(verifyCheckpoints("state", files), ElementsAre(HasSubstr(path)));
    try {
      const StoreContents found = Store(files, "state").load();
      if (found.damage.empty()) return summary(found) == summary({latest}) ? "latest" : "wrong";
      EXPECT_THAT(found.damage, HasSubstr(path));
      return summary(found) == summary({older}) ? "older" : "wrong";
    } catch (const StateError& error) {
      EXPECT_THAT(error.what(), HasSubstr(path));
      return "refused";
    }
  }

  /// Deletes, extends, truncates and flips a file: a small one at every byte.
  void expectOutcome(const std::string& name, const std::string& expected) {
    const std::string path = "state/" + name, whole = files.peek(path).value();
    std::vector<std::optional<std::string>> forms{std::nullopt};
    if (!whole.empty()) forms.emplace_back(whole + '\0');
    for (std::size_t i = 0; i < whole.size(); i += whole.size() < 1000 ? 1 : 9999) {
      forms.emplace_back(whole.substr(0, i));
      (*forms.emplace_back(whole))[i] ^= 3;
    }
    for (const auto& form : forms) {
      files.put(path, form);
      ASSERT_EQ(outcome(path), expected) << path;
    }
    files.put(path, whole);
  }

  SimulatedFileSystem files;
  OperatorState older{"a", "sum", 1, {large('s'), large('1'), "one"}};
  OperatorState latest{"a", "sum", 2, {large('s'), large('2'), "two"}};
};

TEST_F(Damage, ToAnyFileGivesTheLatestTheOlderOrARefusal) {
  commit({older, latest});
  ASSERT_EQ(files.peekNames("state").size(), 6);
  expectOutcome("checkpoint-1.weir", "latest");
  expectOutcome("part-1-1.weir", "latest");
  expectOutcome("checkpoint-2.weir", "older");
  expectOutcome("part-2-0.weir", "older");
  expectOutcome("part-1-0.weir", "refused");
  expectOutcome("latest-2.weir", "refused");
}

TEST_F(Damage, ToTheOnlyCheckpointIsNoFreshStart) {
  commit({{"a", "", 1, {"small"}}});
  expectOutcome("checkpoint-1.weir", "refused");
  expectOutcome("latest-1.weir", "refused");
}

TEST_F(Damage, NeverLeadsBackAcrossAClear) {
  commit({{"a", "", 1}, {"a", "", 2}});
  const auto first = files.peek("state/checkpoint-1.weir");
  const auto second = files.peek("state/checkpoint-2.weir");
  Store(files, "state").clear();
  files.put("state/checkpoint-1.weir", first);
  files.put("state/checkpoint-2.weir", second);
  EXPECT_THAT(Store(files, "state").load().operators, IsEmpty());
  commit({latest});
  expectOutcome("checkpoint-1.weir", "refused");
}

TEST_F(Damage, IsLeftBehindByTheNextCommitWhichWritesItsPartsAgain) {
  commit({older, latest});
  files.put("state/part-2-0.weir", large('?'));
  commit({latest});
  EXPECT_THAT(verifyCheckpoints("state", files), IsEmpty());
  expectOutcome("checkpoint-3.weir", "older");
}

TEST_F(Damage, IncludesFilesFromAnotherDirectoryAndIsCuredByAClear) {
  commit({older, latest});
  files.put("state/checkpoint-2.weir", files.peek("state/checkpoint-1.weir"));
  EXPECT_EQ(outcome("state/checkpoint-2.weir"), "older");
  files.put("state/latest-7.weir", "");
  EXPECT_EQ(outcome("state/latest-7.weir"), "refused");
  Store(files, "state").clear();
  EXPECT_THAT(files.peekNames("state"), ElementsAre("latest-0.weir"));
}

// What follows is written from docs/state-format.md. Version 1 must stay readable.

std::string number(std::uint64_t value) { return {reinterpret_cast<const char*>(&value), 8}; }
std::string text(const std::string& bytes) { return number(bytes.size()) + bytes; }

std::string checkpointFile(std::uint64_t version, const std::string& content) {
  const std::string bytes = "WEIRCKPT" + number(version) + content;
  return bytes + number(XXH3_64bits(bytes.data(), bytes.size()));
}

TEST(Format, BothVersionsAreAsDocumented) {
  const std::string part = large('x');
  const XXH128_hash_t hash = XXH3_128bits(part.data(), part.size());
  const std::string content = number(1) + number(0) + number(1) + text("a") + text("sum") +
                              number(9) + number(2) + number(0) + text("small") + number(1) +
                              number(0) + number(part.size()) + number(hash.low64) +
                              number(hash.high64);
  const OperatorState state{"a", "sum", 9, {"small", part}};

  SimulatedFileSystem files;
  files.put("old/latest-1.weir", "");
  files.put("old/checkpoint-1.weir", checkpointFile(1, content));
  files.put("old/part-1-0.weir", part);
  EXPECT_EQ(summary(Store(files, "old").load()), summary({state}));

  Store store(files, "new");
  store.load();
  store.commit({state}, {});
  EXPECT_EQ(files.peek("new/checkpoint-1.weir"), checkpointFile(2, content));
  EXPECT_EQ(files.peekNames("new"), files.peekNames("old"));
}

TEST_F(Damage, IsNotWhatANewerFormatIsCalled) {
  commit({older, latest});
  files.put("state/checkpoint-2.weir", checkpointFile(3, "anything"));
  const auto refusal = HasSubstr("state/checkpoint-2.weir has format version 3");
  EXPECT_THAT(messageOf<StateError>([&] { Store(files, "state").load(); }), refusal);
  EXPECT_THAT(messageOf<StateError>([&] { verifyCheckpoints("state", files); }), refusal);
}

TEST_F(Damage, IsFoundUnderAGoodChecksumToo) {
  commit({older, latest});
  const std::string start = number(2) + number(0);
  for (const std::string& content :
       {start + number(~0ULL), start + number(1) + number(~0ULL), start + number(0) + "more"}) {
    files.put("state/checkpoint-2.weir", checkpointFile(1, content));
    EXPECT_EQ(outcome("state/checkpoint-2.weir"), "older");
  }
}

}  // namespace
}  // namespace weir::test
