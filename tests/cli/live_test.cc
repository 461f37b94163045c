// SPL's sockets and followed files, with the real compiler. The programs are in the folder live.

#include <arpa/inet.h>
#include <netinet/tcp.h>

#include <csignal>
#include <cstring>
#include <thread>

#include "cli/shell.h"
#include "support/sockets.h"

namespace weir::test {
namespace {

using namespace std::string_literals;
using Live = Shell;

std::string valueOf(const std::string& name, int port) { return name + '=' + std::to_string(port); }

/// The job reads one connection at NAMEIn, and writes one at NAMEOut.
struct Relay {
  explicit Relay(std::string prefix) : name(std::move(prefix)) {
    in.listen();
    out.listen();
  }

  std::string pass(const std::string& bytes) const {
    in.accept().send(bytes);
    return out.accept().receiveAll();
  }

  std::string name;
  Socket in, out;
};

/// A peer asks for no scaling of its window if its buffers are small.
bool peerHasSmallBuffers(const Socket& connection) {
  tcp_info info{};
  socklen_t size = sizeof info;
  return getsockopt(connection.get(), IPPROTO_TCP, TCP_INFO, &info, &size) == 0 &&
         info.tcpi_snd_wscale == 0;
}

/// The next datagram, and its time to live, for a socket with IP_RECVTTL.
std::pair<std::string, int> receiveWithTimeToLive(const Socket& socket) {
  std::string bytes(64, '\0');
  iovec piece{bytes.data(), bytes.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{.msg_iov = &piece,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
  bytes.resize(std::max<ssize_t>(recvmsg(socket.get(), &message, 0), 0));
  int timeToLive = 0;
  if (const cmsghdr* header = CMSG_FIRSTHDR(&message))
    std::memcpy(&timeToLive, CMSG_DATA(header), sizeof timeToLive);
  return {bytes, timeToLive};
}

/// Over a connection of its own. False if nothing listens there.
bool sendTo(const char* host, int port, const std::string& bytes) {
  const Socket socket;
  const sockaddr_in peer{AF_INET, htons(static_cast<std::uint16_t>(port)), {inet_addr(host)}};
  return connect(socket.get(), reinterpret_cast<const sockaddr*>(&peer), sizeof peer) == 0 &&
         socket.send(bytes);
}

/// Closes its own direction, and waits until the peer's kernel knows.
void halfClose(const Socket& connection) {
  shutdown(connection.get(), SHUT_WR);
  tcp_info info{};
  socklen_t size = sizeof info;
  while (getsockopt(connection.get(), IPPROTO_TCP, TCP_INFO, &info, &size) == 0 &&
         info.tcpi_state == TCP_FIN_WAIT1)
    std::this_thread::yield();
}

TEST_F(Live, SocketsAndFilesFromSpl) {
  const std::string program = fixture("live/relay.spl");
  dir.write("log", "time\n1\n2\n");
  std::filesystem::create_directory(dir.path("in"));
  const Socket in, out;
  in.listen();
  out.listen();
  ASSERT_THAT(weir({"check", program}), prints(""));
  Process job = start({"run", program, valueOf("tcpIn", in.port()), valueOf("tcpOut", out.port()),
                       valueOf("udp", Socket(SOCK_DGRAM).port()), "--http", "0"});
  ASSERT_EQ(job.line(), "2\n") << job.wait();
  const Socket first = out.accept();
  halfClose(first);
  in.accept().send("a,\"long\n");
  ASSERT_EQ(first.receive(), "");
  const std::string row = R"({"word":"a,\"","host":"127.0.0.1"})"
                          "\n";
  EXPECT_EQ(out.accept().receiveAll(row.size()), row);
  dir.write("in/new", "{\"n\":7}\n");
  EXPECT_EQ(job.line(), "7\n");
  job.signal(SIGINT);
  const Result result = job.wait();
  EXPECT_THAT(result, ends(0, "the job's status is at http://127.0.0.1:"));
  EXPECT_THAT(result, ends(0, "Sleeper: nConnections = 0"));
  EXPECT_THAT(weir({"run", program, "--http", "here"}), ends(2, "--http must be a port"));
}

TEST_F(Live, SocketsTakeTheParametersOfEachFormat) {
  const Relay table("table"), json("json"), csv("csv"), line("line"), bin("bin");
  const Socket blocks, datagrams(SOCK_DGRAM);
  blocks.listen();
  const int yes = 1;
  setsockopt(datagrams.get(), IPPROTO_IP, IP_RECVTTL, &yes, sizeof yes);
  Words command{"run", fixture("live/formats.spl"), valueOf("blockIn", blocks.port()),
                valueOf("blockOut", datagrams.port())};
  for (const Relay* each : {&table, &json, &csv, &line, &bin}) {
    command.push_back(valueOf(each->name + "In", each->in.port()));
    command.push_back(valueOf(each->name + "Out", each->out.port()));
  }
  ASSERT_THAT(weir({"check", command[1]}), prints(""));
  Process job = start(command);

  Socket tableIn = table.in.accept(), tableOut = table.out.accept();
  EXPECT_TRUE(peerHasSmallBuffers(tableIn));
  EXPECT_TRUE(peerHasSmallBuffers(tableOut));
  tableIn.send("1,250:03/04/2024:1500\ncheap:03/04/2024:1\n");
  tableIn.close();
  EXPECT_EQ(tableOut.receiveAll(), "2024-04-02T15:00:00Z|1970-01-01T00:00:01.500Z|1.25\n");
  tableOut.close();

  EXPECT_EQ(json.pass(R"({"time":"02~03~2024"})"), "time\n2024-03-02T00:00:00Z\n");
  EXPECT_EQ(csv.pass("a,b;extra\n;\n\"c\"d\ne\n"), "a,b\nnone\ne\n");
  EXPECT_EQ(line.pass("a\nb--c--"), "a\nb++c++");
  // A 0 leads a tuple, and a 1 is a window marker.
  EXPECT_EQ(bin.pass("\0\1a\1\0\1b"s),
            "\"a\"\nPunctuation received: WindowMarker\n\"b\"\n"
            "Punctuation received: FinalMarker\n");
  blocks.accept().send("abc");
  EXPECT_EQ(receiveWithTimeToLive(datagrams), std::pair("ab"s, 7));
  EXPECT_THAT(job.wait(), ends(0, "2 skipped"));
}

class LiveServer : public Shell {
 protected:
  LiveServer() { out.listen(); }

  Process startWith(const Words& options) const {
    Words command{"run", fixture("live/server.spl"), valueOf("in", port),
                  valueOf("out", out.port())};
    command.insert(command.end(), options.begin(), options.end());
    return start(command);
  }

  /// Once the job listens there.
  bool sendFirst(const Process& job, const char* host, const std::string& bytes) const {
    for (; !job.hasEnded(); std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      if (sendTo(host, port, bytes)) return true;
    }
    return false;
  }

  const int port = reservePort();
  const Socket out;
};

TEST_F(LiveServer, ListensOnLoopbackAndSaysSo) {
  Process job = startWith({});
  ASSERT_TRUE(sendFirst(job, "127.0.0.1", "a\n")) << job.wait();
  ASSERT_FALSE(sendTo("127.0.0.2", port, "other\n"));
  ASSERT_TRUE(sendTo("127.0.0.1", port, "b\n"));
  EXPECT_EQ(out.accept().receiveAll(), "\"a\"\n\"b\"\n");
  EXPECT_THAT(job.wait(), ends(0, "Words listens on loopback alone"));
}

TEST_F(LiveServer, ListensWhereItIsTold) {
  Process job = startWith({"--listen", "127.0.0.2"});
  ASSERT_TRUE(sendFirst(job, "127.0.0.2", "a\n")) << job.wait();
  ASSERT_FALSE(sendTo("127.0.0.1", port, "other\n"));
  ASSERT_TRUE(sendTo("127.0.0.2", port, "b\n"));
  EXPECT_EQ(out.accept().receiveAll(), "\"a\"\n\"b\"\n");
  EXPECT_THAT(job.wait(), testing::AllOf(prints(""), testing::Not(ends(0, "loopback"))));
}

TEST_F(LiveServer, FailsWhenItsSinkHasHadItsConnections) {
  ASSERT_THAT(weir({"check", fixture("live/server.spl")}), prints(""));
  Process job = startWith({});
  const Socket first = out.accept();
  halfClose(first);
  ASSERT_TRUE(sendFirst(job, "127.0.0.1", "a\n")) << job.wait();
  ASSERT_EQ(first.receive(), "");
  const Socket second = out.accept();
  EXPECT_EQ(second.receiveAll(4), "\"a\"\n");
  halfClose(second);
  ASSERT_TRUE(sendTo("127.0.0.1", port, "b\n"));
  EXPECT_THAT(job.wait(), ends(1, "the last connection at 127.0.0.1:"));
}

}  // namespace
}  // namespace weir::test
