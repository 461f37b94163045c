#include "support/sockets.h"

#include <gmock/gmock.h>

#include <thread>

#include "io/net/socket.h"
#include "support/errors.h"
#include "support/live.h"
#include "support/temp_dir.h"
#include "weir/weir.h"

namespace weir::test {
namespace {

using namespace std::literals;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

struct Pair {
  std::string name;
  std::int32_t count = 0;
  bool operator==(const Pair&) const = default;
};
WEIR_FIELDS(Pair, name, count);

std::int64_t portOf(const Job& job, const std::string& name) {
  return job.progress()[name].counters.at("port");
}

TEST(Tcp, AServerReadsOneConnectionAfterAnother) {
  Job job;
  Heard<Pair> heard;
  job.read<Pair>(fromTcp({.role = SocketRole::Server, .port = "0", .connections = 3}, asCsv()))
      .forEach(heard.listener());
  job.start();
  Socket first, crashing, last;
  first.connect(portOf(job, "read"));
  first.send("name,count\na,1\nb,");
  heard.await(1);
  first.send("2");
  first.close();
  crashing.connect(portOf(job, "read"));
  crashing.send("count,name\n3,c\n4,half");
  heard.await(3);
  crashing.reset();
  last.connect(portOf(job, "read"));
  last.close();
  EXPECT_THAT(job.wait().warnings, ElementsAre(HasSubstr("an unfinished record is dropped")));
  EXPECT_THAT(heard.await(), ElementsAre(Pair{"a", 1}, Pair{"b", 2}, Pair{"c", 3}));
  EXPECT_EQ(statusOf(job, "forEach").inputs[0].markers, 4);
}

TEST(Tcp, AClientReportsAServerThatIsNotThereAndGoesOnTrying) {
  const Socket server;
  Job job;
  Heard<std::string> warnings;
  std::vector<Pair> pairs;
  job.read<Pair>(fromTcp({.port = std::to_string(server.port()), .connections = 1},
                         asSpl({{SplFormat::Bin}})))
      .into(pairs);
  job.start({.onWarning = warnings.listener()});
  EXPECT_THAT(warnings.await(1), ElementsAre(HasSubstr("Connection refused")));
  EXPECT_EQ(statusOf(job, "read").wait, Wait::Fault);
  server.accept().send("\1a\0\0\1\2"sv);
  job.wait();
  EXPECT_THAT(pairs, ElementsAre(Pair{"a", 258}));
}

TEST(Tcp, AResultLeavesAsSoonAsItExistsAndANewPeerGetsAHeader) {
  Job job;
  const auto pairs = job.inlet<Pair>();
  pairs.write(toTcp({.role = SocketRole::Server, .port = "0", .checksPeer = true}, asCsv()));
  job.start();
  Socket first, second;
  first.connect(portOf(job, "write"));
  pairs.push({"a", 1});
  EXPECT_EQ(first.receiveAll(15), "name,count\na,1\n");
  first.close();
  second.connect(portOf(job, "write"));
  pairs.push({"b", 2});
  pairs.close();
  EXPECT_EQ(second.receiveAll(), "name,count\nb,2\n");
  second.close();
  EXPECT_THAT(job.wait().warnings, ElementsAre(HasSubstr("has closed")));
}

TEST(Tcp, ASlowPeerPausesTheSourceAndLosesNothing) {
  constexpr std::uint64_t count = 20'000;
  const Socket server;
  server.listen();
  Job job;
  job.generate(count, [](std::uint64_t) { return std::string(999, 'x'); })
      .write(toTcp({.port = std::to_string(server.port()), .bufferBytes = 65536},
                   asSpl({{SplFormat::Line}})));
  job.start();
  until([&] { return statusOf(job, "write").pushesBack; });
  EXPECT_LT(statusOf(job, "write").inputs[0].tuples, count / 2);
  EXPECT_EQ(server.accept().receiveAll().size(), count * 1000);
  job.wait();
}

/// A job that sends rows of 100 bytes to a peer.
class TcpSink : public testing::Test {
 protected:
  Socket start(std::size_t rows) {
    server_.listen();
    lines.write(toTcp({.port = std::to_string(server_.port())}, asSpl({{SplFormat::Line}})));
    job.start();
    lines.push(std::vector(rows, std::string(99, 'x')));
    return server_.accept();
  }

  /// Until the end of the stream, or until an answer fails. Returns the number of rows.
  static std::size_t answerEachRead(Socket peer, const std::string& answer) {
    std::size_t bytes = 0;
    for (std::string more; !(more = peer.receiveAll(1)).empty() && peer.send(answer);)
      bytes += more.size();
    return bytes / 100;
  }

  Job job;
  const Inlet<std::string> lines = job.inlet<std::string>();

 private:
  const Socket server_;
};

TEST_F(TcpSink, APeerThatAnswersGetsEveryRowThoughItReadsLate) {
  Socket peer = start(2000);
  lines.close();
  untilWaiting(job, "write", "to close");
  EXPECT_EQ(answerEachRead(std::move(peer), "ok\n"), 2000U);
  EXPECT_THAT(job.wait().warnings, testing::IsEmpty());
}

TEST_F(TcpSink, APeerMayWriteMoreThanTheKernelHolds) {
  const std::string flood(std::size_t{16} << 20, '!');
  Socket peer = start(1);
  EXPECT_EQ(peer.receiveAll(100).size(), 100U);
  // First the sink has nothing to send, and then more than the peer takes.
  EXPECT_TRUE(peer.send(flood));
  const std::jthread pusher([this] {
    lines.push(std::vector(100'000, std::string(99, 'x')));
    lines.close();
  });
  EXPECT_TRUE(peer.send(flood));
  EXPECT_EQ(answerEachRead(std::move(peer), flood.substr(0, 200'000)), 100'000U);
  job.wait();
}

TEST_F(TcpSink, APeerThatLeavesRowsUnreadFailsTheJob) {
  Socket peer = start(2000);
  lines.close();
  untilWaiting(job, "write", "to close");
  peer.close();
  EXPECT_THAT(messageOf<OperatorError>([&] { job.wait(); }),
              HasSubstr("without reading every row"));
}

TEST_F(TcpSink, AStopLosesNoRowThatWasSent) {
  Socket peer = start(2000);
  peer.send("hello\n");
  lines.close();
  untilWaiting(job, "write", "to close");
  job.stop();
  EXPECT_EQ(answerEachRead(std::move(peer), "ok\n"), 2000U);
  job.wait();
}

TEST(Tcp, AStopEndsEveryWait) {
  Job job;
  job.read<Pair>(fromTcp({.role = SocketRole::Server, .port = "0"}, asJson()))
      .write(toTcp({.role = SocketRole::Server, .port = "0"}, asJson()));
  job.start();
  untilWaiting(job, "read", "awaits a connection");
  untilWaiting(job, "write", "awaits a connection");
  job.stop();
  EXPECT_TRUE(job.wait().stopped);
}

TEST(Tcp, RowsThatNoPeerHasTakenWaitInTheCheckpoint) {
  const TempDir dir;
  std::optional<Job> job;
  const auto start = [&](const std::string& file) {
    job.emplace()
        .read<Pair>(followFile(dir.write("in", file), asCsv()))
        .write(toTcp({.role = SocketRole::Server, .port = "0"}, asCsv()));
    job->start({.stateDirectory = dir.path("state")});
  };
  start("name,count\na,1\n");
  until([&] { return statusOf(*job, "write").inputs[0].tuples == 1; });
  job->stop();
  EXPECT_THAT(job->wait().warnings, Contains(HasSubstr("4 bytes of rows have not been sent")));
  start("name,count\na,1\nb,2\n");
  Socket peer;
  peer.connect(portOf(*job, "write"));
  EXPECT_EQ(peer.receiveAll(19), "name,count\na,1\nb,2\n");
}

TEST(Tcp, WhatCannotWorkIsRefusedAtOnce) {
  const Socket taken;
  taken.listen();
  Job job;
  const auto read = [&](const std::string& port, const RecordFormat& format) {
    return messageOf<Error>(
        [&] { job.read<Pair>(fromTcp({.role = SocketRole::Server, .port = port}, format)); });
  };
  EXPECT_THAT(read(std::to_string(taken.port()), asCsv()), HasSubstr("already in use"));
  EXPECT_THAT(read("70000", asCsv()), HasSubstr("up to 65535"));
  EXPECT_THAT(read("0", asBytes("name")), HasSubstr("is for messages"));
}

struct Datagrams {
  RecordFormat format;
  std::string good;
  std::vector<std::string> bad;
};

TEST(Udp, EachDatagramIsOneRecordInAnyFormat) {
  const SplReadOptions skip{.badRows = BadRows::Skip};
  SplReadOptions binary = skip;
  binary.records.format = SplFormat::Bin;
  for (const auto& [format, good, bad] :
       std::vector<Datagrams>{{asCsv({.badRows = BadRows::Skip}),
                               "\"a\nb\",7\r\n",
                               {"", "a", "a,x", "\"a,1", "a,1\nb,2", "a,1,2"}},
                              {asJson({.badRows = BadRows::Skip}),
                               "{\n\"count\": 7,\n\"name\": \"a\\nb\"\n}\n",
                               {" ", "{", "[]", "{}"}},
                              {asSpl(skip), R"("a\nb",7)", {"", "a", "a,1\nb,2"}},
                              {asSpl(binary), "\3a\nb\0\0\0\7"s, {"\3a", "\0\0\0\0\0\0"s}}}) {
    Job job;
    Heard<Pair> heard;
    std::vector<std::string> rejected;
    const auto source = job.read<Pair>(fromUdp({.port = "0"}, format));
    source.forEach(heard.listener());
    source.rejected().map(&BadRow::record).into(rejected);
    job.start();
    const Socket sender(SOCK_DGRAM);
    sender.connect(portOf(job, "read"));
    for (const std::string& each : bad) sender.send(each);
    sender.send(good);
    EXPECT_THAT(heard.await(1), ElementsAre(Pair{"a\nb", 7})) << good;
    job.stop();
    EXPECT_EQ(job.wait().skipped(), std::ssize(bad));
    EXPECT_EQ(rejected, bad);
  }
}

TEST(Udp, ASourceForALoopbackSenderListensOnLoopbackAlone) {
  Job job;
  Heard<Pair> heard;
  job.read<Pair>(fromUdp({.address = "", .port = "0", .sender = "127.0.0.1"}, asCsv()))
      .forEach(heard.listener());
  job.start();
  const Socket sender(SOCK_DGRAM);
  sender.connect(portOf(job, "read"));
  sender.send("a,1");
  EXPECT_THAT(heard.await(1), ElementsAre(Pair{"a", 1}));
  // A socket on every interface would have the port of this address too.
  EXPECT_NO_THROW(
      detail::bindSocket("127.0.0.2", std::to_string(portOf(job, "read")), SOCK_DGRAM, 0));
}

TEST(Udp, ASinkSendsADatagramARecord) {
  const Socket receiver(SOCK_DGRAM);
  Job job;
  job.from({Pair{"a", 1}, Pair{"b", 2}, Pair{std::string(70'000, 'x')}})
      .write(toUdp({.port = std::to_string(receiver.port())}, asCsv()));
  EXPECT_THAT(messageOf<OperatorError>([&] { job.run(); }), HasSubstr("too long for a datagram"));
  EXPECT_EQ(receiver.receive(), "a,1\n");
  EXPECT_EQ(receiver.receive(), "b,2\n");
}

}  // namespace
}  // namespace weir::test
