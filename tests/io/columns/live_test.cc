#include <gmock/gmock.h>

#include <optional>

#include "io/live/codec.h"
#include "support/temp_dir.h"
#include "weir/weir.h"

namespace weir::test {
namespace {

struct Quote {
  std::optional<int> t;
};
WEIR_FIELDS(Quote, t);

std::optional<int> fromMessage(const RecordFormat& format, const std::string& message) {
  Quote quote;
  EXPECT_FALSE(
      detail::Records(format, schemaOf<Quote>()).readMessages()->read(message, &quote).bad);
  return quote.t;
}

TEST(AMessage, IsReadByItself) {
  EXPECT_EQ(fromMessage(asJson(), R"({"T":5})"), std::nullopt);
  EXPECT_EQ(fromMessage(asJson(), R"({"T":5,"t":7})"), 7);
  EXPECT_EQ(fromMessage(asLog({.pattern = R"(t=(?<t>\d+))"}), "<13>quote t=7\n"), 7);
}

TEST(AFollowedFile, WarnsOfAKeyThatItHasNotHad) {
  const TempDir dir;
  std::string text;
  for (int i = 0; i < 1000; ++i) text += "{\"n\":1}\n";
  Job job;
  job.read<Quote>(followFile(dir.write("in.jsonl", text), asJson())).forEach([](const Quote&) {});
  RunOptions options;
  options.stateDirectory = dir.path("state");
  options.untilCaughtUp = true;
  EXPECT_THAT(job.run(options).warnings,
              testing::Contains(testing::HasSubstr("has the key \"t\"")));
}

}  // namespace
}  // namespace weir::test
