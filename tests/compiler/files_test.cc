// What the compiler says of FileSource, FileSink, Parse, Format, Compress and Decompress.

#include <gmock/gmock.h>

#include "compiler/compile.h"

namespace weir::test {
namespace {

std::string errorsWith(const std::string& invocation) {
  return errorsOf(
      "composite Main { graph stream<rstring s, int32 n> Rows = Beacon() {}\n"
      "stream<rstring s> Names = Beacon() {} stream<blob b> Blobs = Beacon() {}\n" +
      invocation + " }");
}

std::string source(const std::string& parameters) {
  return R"(stream<Rows> X = FileSource() { param file : "f"; )" + parameters + " }";
}

std::string sink(const std::string& parameters) {
  return R"(() as X = FileSink(Rows) { param file : "f"; )" + parameters + " }";
}

TEST(FileOperators, WhatCannotWorkIsRefused) {
  const std::pair<std::string, std::string> cases[] = {
      {"stream<Rows> X = FileSource() {}", "needs the parameter \"file\", or an input"},
      {R"(stream<Rows> X = FileSource(Names) { param file : "f"; })", "remove \"file\""},
      {"stream<Rows> X = FileSource(Rows) {}", "must be one rstring"},
      {"stream<Rows> X = FileSource(Names) { output X : s = Names.s; }", "use FileName()"},
      {"(stream<Rows> X; stream<Names> Y) = FileSource(Names) {}", "an rstring and an int32"},
      {source("format : line;"), "but here it has rstring s, int32 n"},
      {source("format : txt; hasHeaderLine : true;"), "is for the format csv, not txt"},
      {source(R"(separator : "::";)"), "a separator is one byte"},
      {source("defaultTuple : {n = 1};"), "\"defaultTuple\" must be"},
      {source("hotFile : true; deleteFile : true;"), "cannot be given together"},
      {source("output X : s = FileName(), n = 1;"), "no attribute is left"},
      {"@consistent(trigger = operatorDriven) " + source("deleteFile : true;"),
       "read its file again"},
      {sink("closeMode : count;"), "needs the parameter \"tuplesPerFile\""},
      {sink("bytesPerFile : 1u;"), "add closeMode : size;"},
      {sink("closeMode : time; timePerFile : 0.0;"), "must be more than 0"},
      {"() as X = FileSink(Rows) { param file : (rstring)n; }", "add closeMode : dynamic"},
      {sink("format : block; suppress : n;"), "is for one blob attribute"},
      {sink("writeStateHandlerCallbacks : true;"), "is not supported"},
      {R"(stream<Rows> X = FileSink(Rows) { param file : "f"; })", "stream<rstring file>"},
      {"stream<Rows> X = Parse(Names) {}", "param parseInput"},
      {"stream<Rows> X = Parse(Blobs) { param readPunctuations : true; }", "for the format bin"},
      {"stream<Blobs> X = Format(Rows) {}", "nothing is assigned to \"b\""},
      {"stream<Rows> X = Compress(Blobs) { param compression : gzip; }", "is one blob"},
      {"stream<Blobs> X = Decompress(Blobs) {}", "needs the parameter \"compression\""}};
  for (const auto& [invocation, message] : cases) {
    EXPECT_THAT(errorsWith(invocation),
                testing::AllOf(testing::HasSubstr("job.spl:3:"), testing::HasSubstr(message)))
        << invocation;
  }
}

TEST(FileOperators, AParameterThatIsOffSuitsAnyFormat) {
  EXPECT_EQ(errorsWith(source("format : line; hasDelayField : false; output X : n = 1;")), "");
  EXPECT_EQ(errorsWith(sink("format : line; suppress : n, Rows.n; quoteStrings : false;")), "");
}

TEST(FileOperators, SinksOnStandardOutputMeetThere) {
  const auto isStepwise = [](const std::string& file) {
    const std::string rest = " = FileSink(A) { param file : \"" + file + "\"; } ";
    return cppOf("composite Main { graph stream<int32 n> A = Beacon() {} () as B" + rest +
                 "() as C = Custom(A) { logic onTuple A : println(n); } }")
               .find(", true, make0") != std::string::npos;
  };
  EXPECT_TRUE(isStepwise("-"));
  EXPECT_TRUE(isStepwise("/dev/stdout"));
  EXPECT_FALSE(isStepwise("file"));
}

}  // namespace
}  // namespace weir::test
