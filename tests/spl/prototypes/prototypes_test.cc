// Holds the prototypes of the built-in functions to their C++ and to their documentation.

#include <gmock/gmock.h>

#include <map>
#include <regex>

#include "compiler/compiler.h"
#include "compiler/emit.h"
#include "compiler/toolkit/toolkit.h"
#include "project/programs.h"
#include "support/temp_dir.h"

namespace weir::test {
namespace {

using Words = std::vector<std::string>;

struct Prototype {
  /// The constraint and name of each type variable.
  std::vector<std::pair<std::string, std::string>> variables;
  std::string result, name;
  Words parameterTypes;
};

/// The groups of each match.
std::vector<Words> matches(const std::string& text, const std::regex& pattern) {
  std::vector<Words> all;
  for (std::sregex_iterator it(text.begin(), text.end(), pattern), end; it != end; ++it) {
    all.emplace_back(it->begin(), it->end());
  }
  return all;
}

std::vector<Prototype> prototypes() {
  const std::string type = R"(([\w.]+(?:<[^>]*>)?))";
  const std::regex whole(R"((<[^>]*>)?\s*(?:stateful |contextual |prints )*)" + type +
                         R"( (\w+)\(([^)]*)\);)");
  const std::regex variable(R"((\w+) (\w+))"), parameter("(?:mutable )?" + type + R"( \w+)");
  std::vector<Prototype> all;
  std::size_t semicolons = 0;
  for (const auto& [space, text] : compiler::toolkit::builtinFunctions()) {
    semicolons += std::count(text.begin(), text.end(), ';');
    for (const Words& parts : matches(std::string(text), whole)) {
      Prototype& one = all.emplace_back(Prototype{.result = parts[2], .name = parts[3]});
      for (const Words& v : matches(parts[1], variable)) one.variables.emplace_back(v[1], v[2]);
      for (const Words& p : matches(parts[4], parameter)) one.parameterTypes.push_back(p[1]);
    }
  }
  EXPECT_EQ(all.size(), semicolons);
  return all;
}

/// Types that differ most in C++, for each constraint.
const std::map<std::string, Words> samples{
    {"any", {"boolean", "int32", "ustring", "list<boolean>", "Rich"}},
    {"ordered", {"boolean", "int8", "float32", "rstring", "ustring", "timestamp", "blob", "Color"}},
    {"numeric", {"int8", "uint16", "int64", "uint64", "float32", "float64"}},
    {"floatingpoint", {"float32", "float64"}},
    {"string", {"rstring", "ustring", "rstring[4]"}},
    {"list", {"list<boolean>", "list<int32>[3]", "list<Rich>"}},
    {"set", {"set<boolean>", "set<Rich>[3]"}},
    {"collection", {"list<boolean>", "set<Rich>", "map<boolean, int32>[3]"}},
    {"tuple", {"Rich"}}};

/// A block that calls the function with the type of this number for its first variable.
std::string callOf(const Prototype& prototype, std::size_t sample) {
  std::string block = "{ ", arguments;
  for (std::size_t i = 0; i < prototype.parameterTypes.size(); ++i) {
    const std::string name = 'a' + std::to_string(i);
    block += "mutable " + prototype.parameterTypes[i] + ' ' + name + "; ";
    arguments += (i == 0 ? "" : ", ") + name;
  }
  if (prototype.result != "void") block += "mutable " + prototype.result + " result; result = ";
  block += prototype.name + '(' + arguments + "); }\n";
  for (const auto& [constraint, name] : prototype.variables) {
    const Words& types = samples.at(constraint);
    const std::regex word(std::string("\\b").append(name).append("\\b"));
    block = std::regex_replace(block, word, types[sample++ % types.size()]);
  }
  return block;
}

TEST(Prototypes, EachYieldsCodeThatCompilesAndLinks) {
  std::string text = R"(
    type Color = enum { red, green };
    type Rich = optional<Color> color, set<float32> sizes, map<blob, timestamp> seen;
    composite Main { graph () as Calls = Custom() { logic onProcess: {
  )";
  for (const Prototype& prototype : prototypes()) {
    const std::size_t count =
        prototype.variables.empty() ? 1 : samples.at(prototype.variables[0].first).size();
    for (std::size_t sample = 0; sample < count; ++sample) text += callOf(prototype, sample);
  }
  const compiler::Compilation compilation({{"calls.spl", text + "} } }"}}, {});
  ASSERT_TRUE(compilation.program()) << compilation.diagnostics().render();

  const compiler::GeneratedCode code = compiler::emit(*compilation.program());
  std::string unit = code.prelude;
  for (const auto& piece : code.pieces) unit += piece.text;
  // Unlike `weir build`, it does not optimize, which would take minutes.
  const TempDir dir;
  const std::string command = WEIR_COMPILE " '" + dir.write("calls.cc", unit) +
                              "' '" WEIR_LIBRARY "' -o '" + dir.path("calls") + "'";
  EXPECT_EQ(std::system(command.c_str()), 0);
}

TEST(Prototypes, EachIsDocumented) {
  const std::string page = contentOf(sourceFolder() / "docs/spl-functions.md");
  for (const Prototype& prototype : prototypes()) {
    const std::string start = '`' + prototype.name;
    EXPECT_TRUE(page.find(start + '`') != page.npos || page.find(start + '(') != page.npos)
        << prototype.name;
  }
}

}  // namespace
}  // namespace weir::test
