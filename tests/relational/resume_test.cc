// Jobs that resume though the rows that they keep have changed, or what is asked of them has.

#include "relational/support.h"
#include "support/errors.h"
#include "support/temp_dir.h"

namespace weir::test::resume {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

struct Old {
  std::int32_t id = 0;
  std::string note;
};
WEIR_FIELDS(Old, id, note);

struct New {
  std::string note, label = "!";
  std::int64_t id = 0;
};
WEIR_FIELDS(New, note, label, id);

/// Submits 1 to 4, and may stop the job after 2.
class Four final : public Operator<Inputs<>, Outputs<int>> {
 public:
  explicit Four(bool stops) : stops_(stops) { declareState(last_); }

  bool produce() override {
    if (last_ == 4) return false;
    submit(++last_);
    if (stops_ && last_ == 2) requestShutdown();
    return true;
  }

 private:
  bool stops_;
  int last_ = 0;
};

class Resume : public testing::Test {
 protected:
  Stream<int> numbers(Job& job, bool stops) const {
    return job.stream(job.add<Four>("four", stops).out());
  }
  void run(Job& job) const { job.run({.stateDirectory = dir.path("state"), .period = 1h}); }

  template <class Row>
  std::vector<Row> topThree(bool stops, std::size_t count = 3) const {
    Job job;
    std::vector<Row> rows;
    numbers(job, stops)
        .map([](int n) {
          Row row;
          row.id = n;
          row.note = std::string(std::size_t{30} * n, 'x');
          return row;
        })
        .eventTime([](const Row& row) { return atSecond(static_cast<int>(row.id)); })
        .top(tumbling(1min), count, &Row::id)
        .forEach([&](const auto& each) { rows.push_back(each.row); });
    run(job);
    return rows;
  }

  TempDir dir;
};

TEST_F(Resume, PackedRowsGainAMemberAndAreWidened) {
  topThree<Old>(true);
  std::vector<std::string> rows;
  for (const New& row : topThree<New>(false))
    rows.push_back(std::to_string(row.id) + row.label + std::to_string(row.note.size()));
  EXPECT_THAT(rows, ElementsAre("1!30", "2!60", "3!90"));
}

TEST_F(Resume, ATopOfAnotherSizeIsRefused) {
  topThree<Old>(true);
  EXPECT_THAT(messageOf<Error>([&] { topThree<Old>(false, 4); }),
              testing::HasSubstr("the top 3, ascending"));
}

TEST_F(Resume, WhatWasWithheldIsSentOnceSomethingWatchesTheChanges) {
  using Count = GroupResult<int, std::int64_t>;
  std::vector<Count> table;
  std::vector<Change<Count>> changes;
  for (const bool isFirst : {true, false}) {
    Job job;
    const auto counts =
        numbers(job, isFirst).keyBy([](int n) { return n == 2 ? 0 : 1; }).aggregate(count());
    counts.table().into(table);
    if (!isFirst) counts.changes().into(changes);
    run(job);
  }
  EXPECT_THAT(table, UnorderedElementsAre(Count{0, 1}, Count{1, 3}));
  EXPECT_THAT(rowsLeftBy(changes), UnorderedElementsAre(Count{0, 1}, Count{1, 3}));
}

}  // namespace
}  // namespace weir::test::resume
