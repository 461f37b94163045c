// The state of a key group, as release 0.1 wrote it into Flink's savepoints.

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "native/packet.h"
#include "native/task.h"
#include "weir/weir.h"

namespace weir::test {
namespace {

struct Reading {
  Timestamp time;
  std::string key;
  int value = 0;
};
WEIR_FIELDS(Reading, time, key, value);

std::shared_ptr<Graph> sumsOfReadings(const FileChoice& choice) {
  const auto job = std::make_shared<Job>();
  job->chooseFilesBy(choice);
  job->generate(3,
                [](std::uint64_t i) {
                  return Reading{Timestamp(std::chrono::seconds(1 + i)), "a", 1 << i};
                })
      .eventTime(&Reading::time)
      .keyBy(&Reading::key)
      .window(tumbling(std::chrono::minutes(1)))
      .aggregate(sum(&Reading::value))
      .map([](const auto& result) { return std::pair(result.key, result.value); })
      .write(csv("sums", {.header = false}));
  return job;
}

TEST(SavedFlinkState, HasItsOpenWindowAndTheTuplesThatWaited) {
  const flink::Builder builder{sumsOfReadings, "/"};
  flink::Task source(builder, 0, false);
  source.add(0, "", "");
  const std::string packet = source.poll().packets.at(0);
  // The key's group is in the name, since it may not change either.
  const std::uint32_t group = flink::addressOf(packet).group;
  const std::string path = WEIR_SAVED_FOLDER "/flink-group-" + std::to_string(group);
  if (std::getenv("WEIR_RECORD_STATE") != nullptr && !std::filesystem::exists(path)) {
    flink::Task window(builder, 1, true);
    window.add(group, "", "");
    window.push(packet);
    window.advance(Timestamp(std::chrono::milliseconds(1500)));
    window.poll();
    std::ofstream(path) << window.save(group);
  }

  std::ostringstream state;
  state << std::ifstream(path).rdbuf();
  flink::Task window(builder, 1, true);
  window.add(group, "", state.str());
  EXPECT_EQ(window.metrics().at({"window", "waitingTuples"}), 1);
  window.end(group);
  EXPECT_EQ(window.poll().packets.at(0).substr(4), "a,7\n");
}

}  // namespace
}  // namespace weir::test
