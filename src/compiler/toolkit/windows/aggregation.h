#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "compiler/toolkit/windows/windows.h"

namespace weir::compiler::toolkit::windows {

/// The prototypes of the output functions that Aggregate and Window share.
std::string aggregateFunctions();

/// The first call of one of these in the `output` clause, or null.
const Expression* findCall(const Invocation& op, const std::vector<std::string>& names);
/// If the value is a call of an output function that is made optional: that call, with the optional
/// type. It then gives null where it has no answer. Otherwise null.
ExpressionPtr optionalCallOf(const Expression& value);

/// Checks the arguments that have no tuple to read: two of `Custom`, and a percentile's fraction.
void checkCustom(const Invocation& op, Diagnostics& diagnostics);

/// Turns an `output` clause into aggregates, and a function that makes tuples of their results.
class Aggregation {
 public:
  /// What one result is of.
  enum class Subject {
    Firing,
    /// All the tuples of a key. An optional attribute is null if there are none.
    Group,
    /// One tuple, whose own attributes are those outside the output functions.
    Row,
  };

  struct Options {
    bool skipsNull = false, mayBeEmpty = false;
    /// The saved form of a sum of integers is unsigned.
    bool savesSumsUnsigned = false;
    /// The window has one set of contents at a time, so `Custom` can keep that in its variables.
    bool runsCustom = false;
    /// `CountAll` is the operator's to say.
    bool countsAll = false;
    Subject subject = Subject::Firing;
  };

  /// Declares the variables that the C++ of its functions refers to.
  Aggregation(const Invocation& op, OperatorCode& code, const Options& options);

  /// The aggregates, with commas between.
  std::string aggregates() const;
  std::string partitionKey() const;
  std::string finish() const { return "weir::spl::finish<" + out_ + ">(" + finish_ + ')'; }
  /// Unless the subject is a firing: takes the key or tuple and the results, and returns a tuple.
  const std::string& maker() const { return finish_; }
  /// The keys and aggregates in words.
  std::string description() const;

 private:
  struct Part {
    std::string code, description;
    /// Its arguments are plain attributes, so the description tells it from all others.
    bool shared = false;
    std::size_t uses = 0;
  };

  /// With a leaf in place of each output function, and of each attribute outside them.
  ExpressionPtr rewrite(const ExpressionPtr& expression);
  ExpressionPtr rewriteCall(const ExpressionPtr& call);
  ExpressionPtr rewriteCustom(const Expression& call);
  ExpressionPtr rewriteAttribute(const ExpressionPtr& attribute);
  ExpressionPtr leaf(const Expression& replaced, const std::string& text) const;
  ExpressionPtr partFor(const Expression& replaced, const std::string& function,
                        const std::vector<ExpressionPtr>& arguments, bool skipsNull);
  std::string foldOf(const std::string& function, const std::vector<ExpressionPtr>& arguments,
                     bool skipsNull);

  /// Under `@catch`, a value is worked out ahead of the insertion too, unless that has an effect.
  void addTrial(const Expression& value, const std::string& selector);
  std::string declare(const std::string& value);
  std::string keyOf(const std::string& parameter) const;
  std::string resultOf(std::size_t part) const;
  std::string leafCode(const Expression& node) const;
  std::string customPrelude();
  std::string assignments(const std::vector<ExpressionPtr>& values);

  const Invocation& op_;
  OperatorCode& code_;
  Options options_;
  bool grouped_;
  std::string in_, out_, finish_;
  std::vector<Part> parts_;
  /// Calls of the first two arguments of each `Custom`, and of the values to try.
  std::string inits_, steps_, trials_;
  std::size_t variables_ = 0;
};

}  // namespace weir::compiler::toolkit::windows
