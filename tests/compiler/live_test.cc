// What the compiler says of the socket and Kafka operators.

#include <gmock/gmock.h>

#include "compiler/compile.h"

namespace weir::test {
namespace {

std::string liveErrors(const std::string& invocation,
                       const compiler::CompileOptions& options = {}) {
  return errorsOf(
      "use com.ibm.streamsx.kafka::*; composite Main { graph stream<rstring message, boolean b> A "
      "= Beacon() {}\n" +
          invocation + "}",
      options);
}

TEST(LiveOperators, AreRefusedWithTheCause) {
  const std::string consumer = R"(= KafkaConsumer() { param brokers : "b"; topic : "t"; )",
                    producer = R"(() as B = KafkaProducer(A) { param brokers : "b"; )",
                    server = "= TCPSource() { param role : server; ";
  const std::pair<std::string, const char*> cases[] = {
      {"stream<int32 x> B " + consumer + "}", "no attribute \"message\""},
      {"stream<rstring message, rstring offset> B " + consumer + "}", "stands for the offset"},
      {"stream<A> B " + consumer + "outputKeyAttributeName : \"k\"; }", "no attribute \"k\""},
      {"stream<A> B " + consumer + "startPosition : Time; }", "needs \"startTime\""},
      {"stream<A> B " + consumer + "startPosition : Offset; startOffset : 1l; }",
       "needs \"partition\""},
      {"stream<A> B " + consumer + "format : json; separator : \";\"; }",
       "not for the format json"},
      {"stream<A> B = KafkaConsumer() { param topic : \"t\"; }", "needs \"brokers\""},
      {"stream<A> B " + consumer + "badRows : skip; }", "not for the format bytes"},
      {"stream<A> B " + consumer + "format : csv; timeZone : \"UTC\"; }", "not for the format csv"},
      {"stream<A> B " + server + "badRows : skip; parsing : strict; }", "cannot be given together"},
      {"(stream<A> B; stream<rstring reason> C) " + server + "badRows : fail; }",
       "would stay empty"},
      {"(stream<A> B; stream<rstring reason> C) " + server + "parsing : strict; }",
       "would stay empty"},
      {"(stream<A> B; stream<rstring reason> C) " + consumer + "}", "would stay empty"},
      {"stream<A> B " + consumer + "parsing : permissive; }", "not for the format bytes"},
      {"stream<A> B " + consumer + "triggerCount : 2; }", "operator-driven region"},
      {producer + "topic : \"t\"; suppress : b; }", "not for the format bytes"},
      {"stream<A> B = UDPSource() { param port : 1u; format : rfcCsv; header : true; }",
       "no header"},
      {"stream<A> B " + server + R"(format : json; timeFormat : "%s"; epochUnit : seconds; })",
       "cannot be given together"},
      {R"(stream<A> B = CsvSource() { param file : "f"; timeFormat : "%F"; dateOrder : dayFirst; })",
       "cannot be given together"},
      {producer + "}", "needs the parameter \"topic\""},
      {producer + "topic : \"t\"; keyAttribute : b; }", "stands for the key"},
      {producer + "topic : \"t\"; format : csv; messageAttribute : message; }", "no one attribute"},
      {"stream<A> B " + server + "name : \"n\"; }", "name service"},
      {"stream<A> B " + server + "format : line; }", "is for one rstring"},
      {"stream<A> B " + server + "timeZone : \"UTC\"; }", "not for the format csv"},
      {"stream<A> B " + server + "reconnectionBound : 2u; }", "go together"},
      {"() as B = TCPSink(A) { param role : client; port : 1u; }",
       "needs the parameter \"address\""},
      {"stream<A> B = UDPSource() {}", "needs the parameter \"port\""},
      {"stream<A> B = CsvSource() { param file : \"f\"; follow : true; watch : true; }",
       "\"watch\""}};
  for (const auto& [invocation, message] : cases) {
    const std::string errors = liveErrors(invocation);
    EXPECT_THAT(errors.substr(0, errors.find('\n')), testing::HasSubstr(message)) << invocation;
  }
}

TEST(LiveOperators, StandInForThoseOfIbmsKafkaToolkit) {
  EXPECT_EQ(
      liveErrors(R"(() as B = KafkaProducer(A) { param topic : "t"; propertiesFile : "p"; })",
                 {.unsupported = {{"com.ibm.streamsx.kafka::KafkaProducer", "a Java operator"}}}),
      "");
}

TEST(LiveOperators, AConsumerIsToldOnlyWhatItCanDo) {
  const std::string consumer =
      R"(stream<rstring a, rstring b> B = KafkaConsumer() { param brokers : "b"; topic : "t"; format : line; )";
  EXPECT_THAT(liveErrors(consumer + "}"), testing::HasSubstr("outputKeyAttributeName"));
  EXPECT_EQ(liveErrors(consumer + "outputKeyAttributeName : \"b\"; }"), "");
}

TEST(LiveOperators, SkipBadRowsInAnyFormat) {
  for (const std::string format : {"csv", "txt", "rfcCsv", "json"}) {
    const auto skips = [&](const std::string& word) {
      return cppOf(
                 "composite Main { graph stream<int32 n> A = TCPSource() { param role : server; "
                 "format : " +
                 format + "; badRows : " + word + "; } }")
                 .find("BadRows::Skip") != std::string::npos;
    };
    EXPECT_TRUE(skips("skip")) << format;
    EXPECT_FALSE(skips("fail")) << format;
  }
}

}  // namespace
}  // namespace weir::test
