#include "native/abi.h"

#include <gmock/gmock.h>

#include "native/fields.h"
#include "weir/flink/job.h"
#include "weir/pipeline/job.h"

void weir::flink::build(Job& job, const Values& values) {
  if (values["throw"] == "int") throw 7;
  job.generate(1, [](std::uint64_t) -> int { throw DataError("no such number"); });
}

namespace weir::test {
namespace {

std::string valuesOf(const std::vector<std::string>& words) {
  std::string bytes;
  for (const char* fixed : {"/", "run"}) flink::putText(bytes, fixed);
  for (const std::string& word : words) flink::putText(bytes, word);
  return bytes;
}

WeirBytes lent(const std::string& bytes) { return {bytes.data(), bytes.size()}; }

std::string outcomeOf(WeirResult result) {
  const std::string text(std::string_view(result.bytes.data, result.bytes.size));
  weirFree(result);
  return std::to_string(result.status) + ' ' + text;
}

TEST(Abi, EveryExceptionBecomesAStatusAndAMessage) {
  EXPECT_EQ(outcomeOf(weirPlan(lent(valuesOf({})))), "2 the job needs throw=...");
  EXPECT_EQ(outcomeOf(weirPlan(lent(valuesOf({"-p"})))),
            "2 the job takes words of the form name=value, not -p");
  EXPECT_EQ(outcomeOf(weirPlan(lent(valuesOf({"throw=int"})))),
            "1 the job threw something that is no std::exception");

  WeirTask* task = nullptr;
  ASSERT_EQ(outcomeOf(weirOpen(lent(valuesOf({"throw=later"})), 0, 0, &task)), "0 ");
  EXPECT_EQ(outcomeOf(weirAdd(task, 0, {}, lent("junk"))).front(), '1');
  EXPECT_EQ(outcomeOf(weirAdd(task, 0, {}, {})), "0 ");
  EXPECT_THAT(outcomeOf(weirPoll(task, 0)), testing::MatchesRegex("1 .*generate.*no such number"));
  weirClose(task);
}

}  // namespace
}  // namespace weir::test
