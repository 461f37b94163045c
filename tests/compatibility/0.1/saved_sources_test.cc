// The positions of sources. Each gives the numbers 1 to 6, and the job was stopped after the third.

#include <weir/io/directory_scan.h>
#include <weir/io/sockets.h>
#include <weir/io/spl_readers.h>
#include <weir/operators/beacon.h>

#include <atomic>
#include <thread>

#include "saved.h"

namespace saved {
namespace {

using namespace std::chrono_literals;

struct Row {
  int n = 0;
};
WEIR_FIELDS(Row, n);

Row rowAt(std::uint64_t index) { return {static_cast<int>(index) + 1}; }

/// Pauses its source at the row `last`.
class Probe : public weir::Operator<weir::Inputs<Row>, weir::Outputs<Line>> {
 public:
  Probe(std::string name, int last, std::function<void()> onLast)
      : Operator({.inputs = {{.pushesBack = true}}}),
        name_(std::move(name)),
        last_(last),
        onLast_(std::move(onLast)) {}

  void process(const Row& row, std::size_t port) override {
    seen_.add();
    submit(Line{name_, "", std::to_string(row.n)});
    if (row.n != last_) return;
    setRoom(port, 0);
    onLast_();
  }

 private:
  std::string name_;
  int last_;
  std::function<void()> onLast_;
  weir::Counter& seen_ = counter("seen").ofThisRun();
};

constexpr int sourceCount = 15;

weir::Report runSources(int last, weir::Timestamp now) {
  weir::ManualClock clock(now);
  std::atomic<int> running = sourceCount;
  weir::Job job;
  const auto sink = job.add<weir::FileSink<Line>>("lines", lineFile());
  const auto add = [&](const std::string& name, const weir::Stream<Row>& rows) {
    const auto onLast = [&] {
      if (--running == 0) job.stop();
    };
    rows.named(name).through<Probe>(name + " probe", name, last, onLast).to(sink.in());
  };
  using Spl = weir::SplFileSource<Row>;
  const auto numberOf = [](const weir::FoundFile& file) { return Row{std::stoi(file.name)}; };
  using Scan = weir::DirectoryScan<Row, decltype(numberOf)>;

  add("generate", job.generate(6, rowAt));
  add("from", job.from(std::vector<Row>{{1}, {2}, {3}, {4}, {5}, {6}}));
  add("beacon", job.stream(job.add<weir::Beacon<Row, decltype(&rowAt)>>(
                                  "op", rowAt, weir::BeaconOptions{.iterations = 6})
                               .out()));
  add("csv", job.read(weir::csv<Row>("rows.csv")));
  add("compressed", job.read(weir::csv<Row>("rows.csv.gz")));
  add("json", job.read(weir::jsonLines<Row>("rows.jsonl")));
  const auto timeOf = [](const Row& row) { return weir::Timestamp(row.n * 1s); };
  add("merged", job.read(weir::csv<Row>("glob-*.csv")).named("glob").eventTime(timeOf));
  add("in turns", job.read(weir::csv<Row>("turns-*.csv")).named("turns").eventTime(timeOf));
  add("by name", job.from(std::vector<std::string>{"named-a.txt", "named-b.txt", "named-c.txt"})
                     .named("names")
                     .through<weir::SplFileReader<std::string, Row>>("op", weir::SplFileInput{}));
  add("spl", job.stream(job.add<Spl>("op", weir::SplFileInput{.path = "rows.txt"}).out()));
  add("hot",
      job.stream(job.add<Spl>("op", weir::SplFileInput{.path = "hot.txt", .hot = true}).out()));
  add("followed", job.read<Row>(weir::followFile("followed.csv", weir::asCsv())));
  add("rotated", job.read<Row>(weir::followFile("rotated.csv", weir::asCsv())));
  add("watched",
      job.read<Row>(weir::watchFiles("watched-*.csv", weir::asCsv(), {.settleTime = 0s})));
  add("scan", job.stream(job.add<Scan>("op", "scanned",
                                       weir::DirectoryScanOptions{.sortByName = true}, numberOf)
                             .out()));
  return job.run({.batchSize = 1, .clock = &clock, .stateDirectory = "state", .period = 999h});
}

/// A scan knows a file by a time that no copy keeps, so those that it has seen are not kept.
void fillScanned(int first) {
  std::filesystem::create_directory("scanned");
  for (int n = first; n < first + 3; ++n) append("scanned/" + std::to_string(n), "");
}

TEST(SavedState, OfSourcesResumes) {
  const Copy copy("sources", [] {
    append("rows.csv", "n\n1\n2\n3\n4\n5\n6\n");
    for (int n = 1; n <= 6; ++n) append("rows.jsonl", "{\"n\":" + std::to_string(n) + "}\n");
    append("glob-a.csv", "n\n1\n2\n");
    append("glob-b.csv", "n\n3\n4\n");
    append("glob-c.csv", "n\n5\n6\n");
    append("turns-a.csv", "n\n1\n3\n5\n");
    append("turns-b.csv", "n\n2\n4\n6\n");
    append("named-a.txt", "1\n2\n");
    append("named-b.txt", "3\n4\n");
    append("named-c.txt", "5\n6\n");
    append("rotated.csv", "n\n1\n2\n3\n");
    weir::Job compressor;
    compressor.generate(6, rowAt).write(weir::csv("rows.csv.gz"));
    compressor.run();
    append("rows.txt", "1\n2\n3\n4\n5\n6\n");
    append("hot.txt", "1\n2\n3\n");
    append("followed.csv", "n\n1\n2\n3\n");
    append("watched-a.csv", "n\n1\n2\n");
    append("watched-b.csv", "n\n3\n");
    fillScanned(1);
    runSources(3, weir::Timestamp(0s));
    std::filesystem::remove_all("scanned");
  });
  append("hot.txt", "4\n5\n6\n");
  append("followed.csv", "4\n5\n6\n");
  append("rotated.csv", "4\n");
  std::filesystem::rename("rotated.csv", "rotated.csv.1");
  append("rotated.csv", "n\n5\n6\n");
  append("watched-b.csv", "4\n");
  append("watched-c.csv", "n\n5\n6\n");
  fillScanned(4);

  const weir::Report report = runSources(6, weir::Timestamp(1min));
  EXPECT_TRUE(report.resumed);
  const auto branches = branchesOf("lines.txt");
  EXPECT_EQ(std::ssize(branches), sourceCount);
  for (const auto& [name, numbers] : branches) {
    EXPECT_EQ(numbers, "1 2 3 4 5 6") << name;
    EXPECT_EQ(report[name + " probe"].counters.at("seen"), 3) << name;
  }
}

TEST(SavedState, OfATcpSinkIsSent) {
  const auto send = [](const weir::TcpOptions& options, int last) {
    weir::Job job;
    const auto rows = job.generate(6, rowAt);
    rows.write(weir::toTcp(options, weir::asJson()));
    rows.through<Probe>("probe", "", last, [&] { job.stop(); });
    return job.run({.batchSize = 1, .stateDirectory = "state", .period = 999h});
  };
  const weir::TcpOptions server{.role = weir::SocketRole::Server, .port = "0", .connections = 1};
  // Nobody connects, so all three rows are saved as unsent.
  const Copy copy("tcp", [&] { send(server, 3); });

  std::vector<int> received;
  weir::Job receiver;
  receiver.read<Row>(weir::fromTcp(server, weir::asJson())).map(&Row::n).into(received);
  receiver.start();
  while (receiver.progress().total("port") == 0) std::this_thread::yield();
  const weir::Report report = send({.port = std::to_string(receiver.progress().total("port"))}, 0);
  receiver.wait();
  EXPECT_EQ(report["probe"].counters.at("seen"), 3);
  EXPECT_EQ(received, (std::vector{1, 2, 3, 4, 5, 6}));
}

}  // namespace
}  // namespace saved
