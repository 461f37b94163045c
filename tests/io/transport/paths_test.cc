#include "io/transport/paths.h"

#include <gmock/gmock.h>

#include "support/temp_dir.h"
#include "weir/core/error.h"

namespace weir {
namespace {

TEST(FileTime, KeepsItsOrderBeyondWhatATimestampHolds) {
  EXPECT_EQ(detail::fileTime({2, 5}), Timestamp(Duration(2'000'000'005)));
  // The last second of ext4, in 2446.
  EXPECT_GT(detail::fileTime({15'032'385'535, 0}), detail::fileTime({8'000'000'000, 0}));
  EXPECT_LT(detail::fileTime({INT64_MIN, 0}), detail::fileTime({-8'000'000'000, 0}));
}

TEST(MoveFile, CrossesFileSystemsOrLeavesTheOriginal) {
  const test::TempDir dir;
  std::string other = "/dev/shm/weir-test-XXXXXX";
  if (mkdtemp(other.data()) == nullptr) GTEST_SKIP() << "there is no second file system";
  const std::string path = dir.write("rows", "abc");
  std::filesystem::create_directory(other + "/folder");
  EXPECT_THROW(detail::moveFile(path, other + "/folder"), IoError);
  EXPECT_FALSE(std::filesystem::exists(other + "/.folder.weir-tmp"));
  detail::moveFile(path, other + "/rows");
  EXPECT_FALSE(std::filesystem::exists(path));
  detail::moveFile(other + "/rows", path);
  EXPECT_EQ(dir.read("rows"), "abc");
  std::filesystem::remove_all(other);
}

}  // namespace
}  // namespace weir
