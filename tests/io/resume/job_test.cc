// Sources in a whole job with a state directory.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <fstream>
#include <thread>

#include "io/resume/samples.h"
#include "support/errors.h"
#include "weir/io/detail/csv.h"
#include "weir/pipeline/job.h"

namespace weir::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;

/// Keeps the ids that it gets, as state, and asks for a cut after every hundredth.
class Collector final : public Operator<Inputs<std::int64_t>, Outputs<>> {
 public:
  explicit Collector(std::function<void(std::int64_t)> onId) : onId_(std::move(onId)) {
    declareState(ids);
  }

  void process(const std::int64_t& id, std::size_t) override {
    if (onId_) onId_(id);
    ids.push_back(id);
    if (ids.size() % 100 == 0) consistentRegion()->cutSoon();
  }

  std::vector<std::int64_t> ids;

 private:
  std::function<void(std::int64_t)> onId_;
};

class SourceInJob : public ::testing::Test {
 protected:
  template <class T>
  Report run(Job& job, const Stream<T>& rows, std::function<void(std::int64_t)> onId = {}) {
    const auto collector = job.add<Collector>("collector", std::move(onId));
    rows.map([](const T& row) { return row.id; }).to(collector.in());
    Report report = job.run({.threads = threads,
                             .batchSize = 10,
                             .stateDirectory = dir.path("state"),
                             .runInBackground = [](const auto& task) { task(); }});
    ids = collector->ids;
    return report;
  }

  template <class T = Row>
  Report read(const std::string& name, std::function<void(std::int64_t)> onId = {}) {
    Job job;
    return run<T>(job, job.read(csv<T>(dir.path(name))), std::move(onId));
  }

  TempDir dir;
  std::size_t threads = 1;
  std::vector<std::int64_t> ids;
};

struct Id {
  std::int64_t id = 0;
};
WEIR_FIELDS(Id, id);

TEST_F(SourceInJob, GoesOnAfterABadRowIsMendedAndAColumnAdded) {
  dir.write("in.csv", plainRows(0, 750) + "?,1,1,x\n" + plainRows(751, 1000));
  EXPECT_THAT(messageOf<OperatorError>([&] { read<Id>("in.csv"); }), HasSubstr("in.csv:752"));
  EXPECT_THAT(messageOf<OperatorError>([&] { read<Id>("in.csv"); }), HasSubstr("in.csv:752"));

  dir.write("in.csv", plainRows(0, 0) + plainRows(1, 1001));
  EXPECT_THAT(messageOf<StateError>([&] { read("in.csv"); }),
              AllOf(HasSubstr("in.csv"), HasSubstr("has changed")));

  dir.write("in.csv", plainRows(0, 1000));
  threads = 2;
  std::int64_t replayed = 0;
  const Report report = read("in.csv", [&](std::int64_t) { ++replayed; });
  EXPECT_EQ(ids, idsUpTo(1000));
  EXPECT_LT(replayed, 400);
  EXPECT_EQ(report["read"].out.front(), 1000);
}

TEST_F(SourceInJob, IsResetInPlaceInTheMiddleOfAMerge) {
  std::string even = plainRows(0, 1), odd = plainRows(0, 0);
  for (int id = 1; id < 1000; ++id) (id % 2 == 0 ? even : odd) += plainRows(id, id + 1) + "bad\n";
  store(dir, "even.csv", even);
  store(dir, "odd.csv.zst", odd);
  threads = 2;
  Job job;
  const auto rows =
      job.read(csv<Row>(dir.path("*.csv*"), {.badRows = BadRows::Skip}))
          .eventTime([](const Row& row) { return Timestamp(std::chrono::seconds(row.second)); });
  std::vector<std::int64_t> failures{999, 555, 3};
  const Report report = run<Row>(job, rows, [&](std::int64_t id) {
    if (failures.empty() || id != failures.back()) return;
    failures.pop_back();
    throw std::runtime_error("once");
  });
  EXPECT_EQ(report.resets, 3);
  EXPECT_EQ(ids, idsUpTo(1000));
  EXPECT_EQ(report["read"].out.front(), 1000);
  EXPECT_EQ(report.skipped(), 999);
}

TEST_F(SourceInJob, ResumesARange) {
  std::vector<Id> range;
  for (const std::int64_t id : idsUpTo(1000)) range.push_back({id});
  Job first, second;
  run<Id>(first, first.from(range), [&](std::int64_t id) {
    if (id == 444) first.stop();
  });
  EXPECT_LT(ids.size(), 1000);
  EXPECT_TRUE(run<Id>(second, second.from(range)).resumed);
  EXPECT_EQ(ids, idsUpTo(1000));
}

TEST_F(SourceInJob, SaysThatAPipeCannotResume) {
  ASSERT_EQ(mkfifo(dir.path("pipe").c_str(), 0600), 0);
  const std::jthread writer([&] { std::ofstream(dir.path("pipe")) << plainRows(0, 1000); });
  const Report report = read("pipe");
  EXPECT_THAT(report.warnings, Contains(HasSubstr("pipe cannot be read a second time")));
  EXPECT_GT(report.cuts, 0);
  EXPECT_EQ(ids, idsUpTo(1000));
}

TEST_F(SourceInJob, SaysThatAReaderWithoutPositionsCannotResume) {
  class Forgetful final : public ChunkReader {
   public:
    explicit Forgetful(std::unique_ptr<ByteSource> source)
        : reader_(readCsv(std::move(source), schemaOf<Id>(), {})) {}
    std::unique_ptr<Chunk> next() override { return reader_->next(); }

   private:
    std::unique_ptr<ChunkReader> reader_;
  };
  const FilesOf<Id> files{dir.write("in.csv", plainRows(0, 300)), [](auto source, bool) {
                            return std::make_unique<Forgetful>(std::move(source));
                          }};
  Job job;
  EXPECT_THAT(run<Id>(job, job.read(files)).warnings,
              Contains(HasSubstr("does not override resume")));
  EXPECT_EQ(ids, idsUpTo(300));
}

}  // namespace
}  // namespace weir::test
