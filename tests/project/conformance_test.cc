// The replayer must fail a case whose record is wrong, or its passes would mean nothing.

#include <gmock/gmock.h>

#include <utility>

#include "project/programs.h"
#include "support/temp_dir.h"

namespace weir::test {
namespace {

using Changes = std::vector<std::pair<std::string, std::string>>;

/// Replays the case as it is, and once with each piece of text replaced.
void expectOnlyTheOriginalToPass(const std::string& family, std::string original,
                                 const Changes& changes) {
  std::erase_if(original, [](char c) { return c == ' ' || c == '\n'; });
  const TempDir dir;
  std::ofstream(dir.path("right")) << original;
  EXPECT_EQ(runProgram("weir-conformance", {family, dir.path("right")}).text,
            "1 passed, 0 failed\n");
  for (const auto& [from, to] : changes) {
    std::ofstream(dir.path("wrong"))
        << std::string(original).replace(original.find(from), from.size(), to);
    const Outcome outcome = runProgram("weir-conformance", {family, dir.path("wrong")});
    EXPECT_THAT(outcome.text, testing::StartsWith("FAILED x: ")) << from << " to " << to;
    EXPECT_EQ(outcome.status, 1);
  }
}

TEST(Conformance, NoticesAWrongAnswerToAnSplCase) {
  expectOnlyTheOriginalToPass("spl", R"(
    {"id": "x", "window": {"kind": "tumbling", "evict": {"time": 10}, "partitioned": true},
     "steps": [
      {"in": ["tuple", 7, 1], "out": [["beforeInsert", 1, 7, 0], ["afterInsert", 1, 7, 1]]},
      {"in": ["tuple", 8, 2], "out": [["beforeInsert", 2, 8, 0], ["afterInsert", 2, 8, 1]]},
      {"in": ["windowMarker"], "out": [["error"]]},
      {"in": ["clock", 15], "out": [["at", 10], {"anyOrder": [
        [["beforeFlush", 2, [8]], ["afterFlush", 2, []]],
        [["beforeFlush", 1, [7]], ["afterFlush", 1, []]]]}]}]})",
                              {{"1,7,1]", "1,7,2]"},
                               {R"(,["afterInsert",2,8,1])", ""},
                               {R"(["error"])", ""},
                               {R"(["error"])", R"(["error"],["error"])"},
                               {R"("at",10)", R"("at",15)"},
                               {"2,[8]", "2,[7]"},
                               {R"(["beforeFlush",2,[8]],["afterFlush",2,[]])",
                                R"(["afterFlush",2,[]],["beforeFlush",2,[8]])"}});
}

TEST(Conformance, NoticesAWrongAnswerToAFlinkCase) {
  expectOnlyTheOriginalToPass("flink", R"(
    {"id": "x", "window": {"assigner": {"type": "tumbling", "size": 10},
                           "trigger": {"type": "eventTime"}, "lateness": 0},
     "steps": [{"id": 1, "key": "a", "ts": 1}, {"id": 2, "key": "a", "ts": 2}, {"wm": 9},
               {"id": 3, "key": "a", "ts": 3}],
     "expected": [[], [], [{"key": "a", "start": 0, "end": 10, "ids": [1, 2], "at": 9}, {"wm": 9}],
                  [{"late": 3}]]})",
                              {{"[1,2]", "[2,1]"},
                               {R"("end":10)", R"("end":9)"},
                               {R"("a","start")", R"("b","start")"},
                               {R"(,{"wm":9}])", "]"},
                               {R"({"late":3})", ""},
                               {R"({"late":3}])", R"({"late":3}],[{"late":4}])"},
                               {R"("steps")", R"("rejected":true,"steps")"}});
}

}  // namespace
}  // namespace weir::test
