// Whatever the checker lets through must be right as C++. This tries every operator and cast on
// every pair of a spread of types, and hands all that is accepted to the C++ compiler.

#include <gtest/gtest.h>

#include "compiler/compile.h"
#include "compiler/generated_code.h"

namespace weir::test {
namespace {

const std::vector<std::string> types{"boolean",          "int8",
                                     "uint64",           "float32",
                                     "float64",          "rstring",
                                     "rstring[2]",       "ustring",
                                     "timestamp",        "blob",
                                     "enum{a,b}",        "list<boolean>",
                                     "list<uint8>",      "list<int8>[2]",
                                     "list<rstring[2]>", "list<list<int8>>",
                                     "set<int8>",        "set<rstring[2]>",
                                     "map<int8,int8>",   "map<rstring[2],boolean>[2]",
                                     "optional<int8>",   "optional<rstring[2]>",
                                     "tuple<int8 p>",    "tuple<rstring[2] q, float64 p>"};

std::vector<std::string> statementsOnPair() {
  std::vector<std::string> all{"A v = y; x = v;",   "x[y];",          "x[y] = x[y];",
                               "x[y] += x[y];",     "x[y]++;",        "x[y:]; x[:y];",
                               "true ? x : y;",     "[x, y];",        "for (A v in y) x = v;",
                               "assignFrom(x, y);", "appendM(x, y);", "change(x[y]);"};
  for (const std::string op : {"+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^"})
    all.push_back("x " + op + "= y;");
  for (const std::string op : {"+", "-", "/", "%", ">>", "&", "^", "<", "==", "!=", "&&", ".+",
                               ".<", ".==", ".<<", ".&", "in", "?:", "="}) {
    all.push_back("x " + op + " y;");
  }
  return all;
}

const std::vector<std::string> statementsOnOne{
    "-x;",
    "~x;",
    "!x;",
    "x++; --x;",
    "x??; x! = x!;",
    "x = {};",
    "x = [];",
    "x = null;",
    "x == null;",
    "println({x});",
    "println({x : x});",
    "println({p = x});",
    "mutable map<A, A> m; m[x] = m[x]; x in m;",
    "mutable list<A> l = [x]; l[0] = l[same(0)]; change(l[0]);"};

std::string functionWith(const std::string& name, const std::string& a, const std::string& b,
                         const std::string& body) {
  return "void " + name + "() { type A = " + a + "; mutable A x; mutable " + b + " y; " + body +
         " }\n";
}

std::string programWith(const std::string& functions, const std::string& calls) {
  return functions +
         "stateful int32 same(int32 n) { return n; } void change(mutable boolean b) {} void "
         "change(mutable rstring s) {}" +
         "composite Main { graph () as Run = Custom() { logic onProcess : {" + calls + "} } }";
}

TEST(Typing, WhatTheCheckerAcceptsIsRightAsCpp) {
  std::string functions, calls;
  std::size_t accepted = 0, refused = 0;
  for (const std::string& a : types) {
    for (const std::string& b : types) {
      std::vector<std::string> statements = statementsOnPair();
      if (a == b)
        statements.insert(statements.end(), statementsOnOne.begin(), statementsOnOne.end());
      std::string body;
      for (const std::string& statement : statements) {
        const bool isRight =
            errorsOf(programWith(functionWith("f", a, b, "if (true) {" + statement + "}"), "f();"))
                .find("error:") == std::string::npos;
        ++(isRight ? accepted : refused);
        if (isRight) body += "if (true) {" + statement + "}\n";
      }
      const std::string name = "f" + std::to_string(accepted + refused);
      functions += functionWith(name, a, b, body);
      calls += name + "();";
    }
  }
  EXPECT_GT(accepted, 700U);
  EXPECT_GT(refused, 20'000U);
  const compiler::Compilation all({{"job.spl", programWith(functions, calls), "/job"}},
                                  {.applicationFolder = "/job"});
  ASSERT_TRUE(all.program()) << all.diagnostics().render();
  EXPECT_EQ(cppErrorsOf(*all.program()), "");
}

}  // namespace
}  // namespace weir::test
