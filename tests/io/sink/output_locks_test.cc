#include "io/sink/output_locks.h"

#include <gtest/gtest.h>

#include "support/temp_dir.h"

namespace weir::test {
namespace {

TEST(OutputLocks, HoldWhatIsSpeltOutAndTheFirstAndLatestOfMany) {
  const TempDir dir;
  const auto name = [&](int n) { return dir.path(std::to_string(n)); };
  detail::OutputLocks locks;
  for (int n = 0; n < 1000; ++n) {
    ASSERT_TRUE(locks.takeOneOfMany(name(n)));
    ASSERT_TRUE(n != 500 || locks.take(name(n)));
  }
  for (int n = 0; n < 1000; ++n)
    EXPECT_EQ(detail::OutputLocks().take(name(n)), n >= 256 && n < 968 && n != 500) << n;
}

}  // namespace
}  // namespace weir::test
