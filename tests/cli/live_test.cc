// SPL's sockets and followed files, with the real compiler.

#include <csignal>

#include "cli/shell.h"
#include "support/sockets.h"

namespace weir::test {
namespace {

using Live = Shell;

TEST_F(Live, SocketsAndFilesFromSpl) {
  dir.write("job.spl", R"(
    composite Main {
      graph
        stream<rstring word, int64 number, rstring host> Tcp = TCPSource() {
          param role : client; address : "127.0.0.1"; port : getSubmissionTimeValue("tcpIn");
                format : line; reconnectionPolicy : NoRetry;
          output Tcp : number = TupleNumber(), host = RemoteIP();
        }
        () as UdpOut = UDPSink(Tcp) {
          param address : "127.0.0.1"; port : (uint32)getSubmissionTimeValue("udp");
        }
        stream<rstring[3] word, int64 number, rstring host> Udp = UDPSource() {
          param bindAddress : "127.0.0.1"; address : "127.0.0.1"; port : getSubmissionTimeValue("udp");
        }
        () as TcpOut = TCPSink(Udp) {
          param role : client; address : "127.0.0.1"; port : getSubmissionTimeValue("tcpOut");
                format : json; suppress : number; flush : 1u;
        }

        @eventTime(eventTimeAttribute = time, advanceAfter = 0.01)
        stream<int64 time> Followed = CsvSource() { param file : "log"; follow : true; }
        stream<int32 n> Counts = Window(Followed) { param size : 0.05; output Counts : n = Count(); }
        stream<int32 n> Watched = JsonSource() { param file : "in/*"; watch : true; }
        () as Out = CsvSink(Counts, Watched) { param file : "-"; header : false; }
    })");
  dir.write("log", "time\n1\n2\n");
  std::filesystem::create_directory(dir.path("in"));
  const Socket in, out;
  in.listen();
  out.listen();
  ASSERT_THAT(weir({"check", "job.spl"}), prints(""));
  Process job = start({"run", "job.spl", "tcpIn=" + std::to_string(in.port()),
                       "tcpOut=" + std::to_string(out.port()),
                       "udp=" + std::to_string(Socket(SOCK_DGRAM).port()), "--http", "0"});
  ASSERT_EQ(job.line(), "2\n") << job.wait();
  in.accept().send("a,\"long\n");
  const std::string row = R"({"word":"a,\"","host":"127.0.0.1"})"
                          "\n";
  EXPECT_EQ(out.accept().receiveAll(row.size()), row);
  dir.write("in/new", "{\"n\":7}\n");
  EXPECT_EQ(job.line(), "7\n");
  job.signal(SIGINT);
  EXPECT_THAT(job.wait(), ends(0, "the job's status is at http://127.0.0.1:"));
  EXPECT_THAT(weir({"run", "job.spl", "--http", "here"}), ends(2, "--http must be a port"));
}

}  // namespace
}  // namespace weir::test
