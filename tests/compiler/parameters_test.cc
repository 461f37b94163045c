// No parameter may be ignored: the compiler reads each that is given, and each is in a program that
// the tests run.

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "compiler/compile.h"
#include "compiler/emit/unread_parameters.h"
#include "compiler/operator_code.h"
#include "compiler/operator_spec.h"
#include "project/programs.h"

namespace weir::test {
namespace {

using compiler::OperatorSpec;
using testing::HasSubstr;
using testing::IsEmpty;

/// Operators whose parameters of one name are declared and read by the same code count as one.
std::string familyOf(const OperatorSpec& spec) {
  static const std::map<std::string, std::string> families{
      {"Parse", "FileSource"},      {"Format", "FileSink"},         {"JsonSource", "CsvSource"},
      {"JsonSink", "CsvSink"},      {"Decompress", "Compress"},     {"Pair", "Barrier"},
      {"UDPSource", "TCPSource"},   {"KafkaConsumer", "TCPSource"}, {"UDPSink", "TCPSink"},
      {"KafkaProducer", "TCPSink"}, {"LogSource", "CsvSource"},     {"WindowJoin", "TopN"},
      {"LastRow", "FirstRow"}};
  const auto found = families.find(spec.name);
  return found != families.end() ? found->second : spec.name;
}

std::vector<std::filesystem::path> programsIn(const std::string& folder) {
  std::vector<std::filesystem::path> programs;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(sourceFolder() / folder)) {
    if (entry.path().extension() == ".spl") programs.push_back(entry);
  }
  return programs;
}

/// Those that have their expected output beside them, and those that need a socket or a broker.
std::vector<std::filesystem::path> programsThatAreRun() {
  std::vector<std::filesystem::path> programs;
  for (const char* folder : {"tests/programs", "examples/spl"}) {
    for (const std::filesystem::path& path : programsIn(folder)) {
      if (exists(std::filesystem::path(path).replace_extension(".out"))) programs.push_back(path);
    }
  }
  for (const std::string folder : {"tests/cli/live", "tests/kafka/broker/spl"}) {
    const std::string test = contentOf(sourceFolder() / (folder + "_test.cc"));
    for (const std::filesystem::path& path : programsIn(folder)) {
      EXPECT_NE(test.find('/' + path.filename().string() + '"'), std::string::npos)
          << folder << "_test.cc does not run " << path;
      programs.push_back(path);
    }
  }
  return programs;
}

TEST(Parameters, AreEachInAProgramThatIsRunAndSoAreTheirWords) {
  std::set<std::string> unused;
  for (const OperatorSpec& spec : compiler::standardOperators()) {
    for (const compiler::ParameterSpec& parameter : spec.parameters) {
      unused.insert(familyOf(spec) + '.' + parameter.name);
      for (const std::string& word : parameter.words) unused.insert(parameter.name + " : " + word);
    }
  }
  // It exists only to be refused with a reason.
  for (const char* name : {"TCPSource.name", "TCPSink.name"}) EXPECT_EQ(unused.erase(name), 1);

  for (const std::filesystem::path& path : programsThatAreRun()) {
    const std::string folder = path.parent_path();
    compiler::CompileOptions options{.applicationFolder = folder};
    for (const char* name : {"names", "step"}) options.values[name] = {"1", {"1"}};
    const compiler::Compilation compilation({{path, contentOf(path), folder}}, options);
    ASSERT_TRUE(compilation.program()) << compilation.diagnostics().render();
    for (const compiler::Invocation& op : compilation.program()->invocations) {
      for (const auto& [name, parameter] : op.parameters) {
        unused.erase(familyOf(*op.spec) + '.' + name);
        for (const compiler::ExpressionPtr& value : parameter.values)
          unused.erase(name + " : " + value->text);
      }
    }
  }
  EXPECT_THAT(compiler::join({unused.begin(), unused.end()}), IsEmpty());
}

class ChangedSpec : public testing::Test {
 protected:
  /// What is reported of a Throttle whose C++ is written by `emit`.
  std::string errorsWith(decltype(OperatorSpec::emit) emit) const {
    compiler::Program program = compilation_.program().value();
    OperatorSpec spec = *program.invocations[1].spec;
    spec.emit = std::move(emit);
    program.invocations[1].spec = &spec;
    compiler::Diagnostics diagnostics;
    compiler::reportUnreadParameters(program, diagnostics);
    return diagnostics.render();
  }

 private:
  compiler::Compilation compilation_{
      {{"job.spl", R"(composite Main { graph stream<int32 n> A = Beacon() {}
          stream<A> B = Throttle(A) { param rate : 1.0; period : 2.0; precise : true; } })",
        "/"}},
      {.applicationFolder = "/"}};
};

TEST_F(ChangedSpec, MustReadEachParameterThatIsGiven) {
  EXPECT_THAT(errorsWith([](const auto& op, auto&) { op.value("rate"), op.value("period"); }),
              IsEmpty());
  EXPECT_THAT(errorsWith([](const auto& op, auto&) { op.value("rate"), op.has("period"); }),
              HasSubstr(R"(error: "period" would have no effect on this Throttle)"));
}

TEST_F(ChangedSpec, MayLookOnlyForANameThatIsDeclared) {
  EXPECT_THROW(errorsWith([](const auto& op, auto&) { op.value("everyClockTime"); }),
               std::logic_error);
}

}  // namespace
}  // namespace weir::test
