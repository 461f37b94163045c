#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/program.h"

namespace weir::compiler {

/// A C string literal. No other way leads from a program's text into C++.
std::string cLiteral(std::string_view text);

/// A C++ expression of type `std::string` with exactly these bytes.
std::string cppString(std::string_view text);

/// The path that a constant rstring names, from the folder of its toolkit. Empty if it has a
/// character that `#include` cannot take.
std::string headerPath(const Expression& path);

/// The member of a tuple's struct that holds the attribute.
std::string cppMember(std::string_view attribute);

/// "a, b, c"
std::string join(const std::vector<std::string>& parts, std::string_view between = ", ");

/// How a generated lambda is called. The tuple of input port N is its parameter `inN`.
struct Signature {
  /// The input ports whose tuples it takes, as `const T&`.
  std::vector<std::size_t> inputs;
  /// Declarations of further parameters, as "std::uint64_t iteration".
  std::vector<std::string> extra;
  /// The C++ for a call of an output function, which must have the call's own type.
  std::function<std::string(const Expression& call)> outputFunction;
};

/// Writes the C++ that adds one invocation to a job: the body of a function that is run for each of
/// its parallel channels. There, `site` is an `spl::Site&` and `cx` an `spl::Context&`.
///
/// What these functions return may be used only in that body. A failure in any of it names the SPL
/// line. The lambdas can be called when const, but those of an invocation that has state or is not
/// pure are called in order, on one thread, because the engine has its logic.
class OperatorCode {
 public:
  virtual ~OperatorCode() = default;

  /// Bounded types are the same C++ types as unbounded ones.
  virtual std::string type(const Type* type) = 0;

  /// The value of an expression that reads no tuple.
  virtual std::string value(const ExpressionPtr& expression) = 0;

  /// A lambda that returns the expression's value, or a const reference if it is an attribute.
  virtual std::string function(const ExpressionPtr& expression, const Signature& signature) = 0;

  /// A lambda that returns a key: `weir::NoKey` for no expression, as `function` for one, and a
  /// `std::tuple` of the values of several.
  virtual std::string key(const std::vector<ExpressionPtr>& parts, const Signature& signature) = 0;

  /// A lambda that takes the port's tuple as `T& out`, before the parameters of `signature`, and
  /// makes the port's assignments. It leaves other attributes as they are.
  virtual std::string assigner(std::size_t outputPort, const Signature& signature) = 0;
  /// The same for a copy of a port, whose assignments the specification has rewritten.
  virtual std::string assigner(const OutputPort& output, const Signature& signature) = 0;

  /// Under `@catch`, has a pure expression worked out for each tuple of that port before the
  /// operator is given it, so that a tuple for which it fails is dropped.
  virtual void triesAhead(const ExpressionPtr& expression, std::size_t inputPort) = 0;

  /// A lambda that takes a `T&` that was read from outside, cuts its bounded strings, and throws if
  /// a bounded collection is too large. Empty if the type has no bounds.
  virtual std::string fitter(const Type* type) = 0;

  /// Has the job include a header of the user's, which has a `headerPath`.
  virtual void include(const Expression& path) = 0;

  /// Appends a statement.
  virtual void line(const std::string& statement) = 0;

  /// For the usual case of one C++ operator with the invocation's ports.
  void add(const std::string& operatorType, const std::vector<std::string>& arguments = {}) {
    line("site.add<" + operatorType + ">(" + join(arguments) + ");");
  }

  /// For an invocation whose assignments are made by a second C++ operator: has the first pass its
  /// output on before `onTuple` changes the state again.
  virtual void flushBetweenTuples() = 0;

  /// Says that the invocation writes each tuple to standard output.
  virtual void printsTuples() = 0;

  /// Says how long it takes to compile, where most operators take 1.
  virtual void costs(int cost) = 0;
};

}  // namespace weir::compiler
