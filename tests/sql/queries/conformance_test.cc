#include <gmock/gmock.h>

#include <algorithm>

#include "sql/queries/case.h"
#include "sql/queries/script.h"

namespace weir::sql {
namespace {

using Runner = std::function<std::string(const Case&, const WorkFolder&, Way)>;

void checkAll(const Runner& run) {
  ASSERT_EQ(recordedCases().size(), 632);
  int overflows = 0;
  for (const Case& recorded : recordedCases()) {
    const std::string& name = recorded["name"].text;
    const WorkFolder folder;
    try {
      const std::string result = run(recorded, folder, {Mode::Flink, ResultFormat::Json});
      EXPECT_FALSE(recorded["error"].isTrue() || name.find("overflow") != std::string::npos)
          << name;
      EXPECT_EQ(differenceOf(recorded, result), "") << name;
    } catch (const Mistake& mistake) {
      EXPECT_TRUE(recorded["error"].isTrue()) << name << ": " << mistake.what();
    } catch (const std::exception& failure) {
      // Where a number does not fit, Flink wraps it or gives NULL, and Weir stops.
      EXPECT_THAT(failure.what(), testing::HasSubstr("overflow")) << name;
      ++overflows;
    }
  }
  EXPECT_EQ(overflows, 7);
}

/// Each file has that many thirds of its lines.
void writeFiles(const Case& recorded, const WorkFolder& folder, std::size_t thirds = 3) {
  for (const std::string& name : recorded["files"].names) {
    const std::string& text = recorded["files"][name].text;
    const std::size_t size =
        thirds == 3 ? text.size() : text.rfind('\n', text.size() * thirds / 3) + 1;
    const std::size_t has = std::filesystem::exists(name) ? std::filesystem::file_size(name) : 0;
    std::ofstream(folder.path(name), std::ios::app) << text.substr(has, size - has);
  }
}

Runner with(std::size_t threads, std::size_t batchSize) {
  return [=](const Case& recorded, const WorkFolder& folder, Way way) {
    writeFiles(recorded, folder);
    way.run = {.threads = threads, .batchSize = batchSize};
    return resultOf(recorded["sql"].text, way);
  };
}

TEST(Conformance, GivesFlinksTables) { checkAll(with(1, 0)); }
TEST(Conformance, OnThreeThreads) { checkAll(with(3, 0)); }
TEST(Conformance, RowByRow) { checkAll(with(1, 1)); }
TEST(Conformance, InSmallBatchesOnTwoThreads) { checkAll(with(2, 3)); }

TEST(Conformance, AcrossTwoRestores) {
  checkAll([](const Case& recorded, const WorkFolder& folder, Way way) {
    std::string result;
    for (const std::size_t thirds : {1, 2, 3}) {
      writeFiles(recorded, folder, thirds);
      way.run = {.threads = thirds, .stateDirectory = "state", .untilCaughtUp = thirds < 3};
      result = resultOf(recorded["sql"].text, way);
    }
    return result;
  });
}

}  // namespace
}  // namespace weir::sql
