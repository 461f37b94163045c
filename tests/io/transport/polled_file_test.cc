#include "io/transport/polled_file.h"

#include <gmock/gmock.h>

#include <fstream>

#include "support/temp_dir.h"

namespace weir {
namespace {

TEST(PolledFile, WaitsForTheRestOfASignature) {
  const test::TempDir dir;
  ASSERT_EQ(std::system(("echo text | bzip2 > " + dir.path("whole")).c_str()), 0);
  const std::string whole = dir.read("whole"), path = dir.write("growing", whole.substr(0, 3));
  detail::PolledFile file(path, {.hot = true});
  EXPECT_EQ(file.read(), "");
  std::ofstream(path, std::ios::app) << whole.substr(3);
  EXPECT_EQ(file.read(), "text\n");
}

TEST(PolledFile, GivesTextThatEndsWithinASignature) {
  const test::TempDir dir;
  detail::PolledFile file(dir.write("short", "BZ"), {});
  EXPECT_EQ(file.read(), "BZ");
  EXPECT_EQ(file.read(), std::nullopt);
}

}  // namespace
}  // namespace weir
