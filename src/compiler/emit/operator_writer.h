#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/emit/statements.h"
#include "compiler/operator_code.h"

namespace weir::compiler {

/// Writes an invocation's subclass of `spl::Logic`.
class OperatorWriter final : public OperatorCode {
 public:
  OperatorWriter(const Invocation& invocation, std::string name, Definitions& definitions)
      : invocation_(invocation), name_(std::move(name)), definitions_(definitions) {}

  std::string write();
  int cost() const { return cost_; }
  /// Whether it may print for each tuple.
  bool prints() const;
  const std::vector<std::string>& headers() const { return headers_; }

  /// In words, how tuples choose among its parallel channels. Set these before `write`.
  std::string routing;
  /// As the function of that name says.
  bool isRoutedUnasked = false;
  /// From `likelyEventTime`.
  std::optional<EventTimeAnnotation> likelyTime;

  std::string type(const Type* type) override { return definitions_.type(type); }
  std::string value(const ExpressionPtr& expression) override;
  std::string function(const ExpressionPtr& expression, const Signature& signature) override;
  std::string key(const std::vector<ExpressionPtr>& parts, const Signature& signature) override;
  std::string assigner(std::size_t outputPort, const Signature& signature) override;
  std::string assigner(const OutputPort& output, const Signature& signature) override;
  void triesAhead(const ExpressionPtr& expression, std::size_t inputPort) override;
  std::string fitter(const Type* bounded) override;
  void include(const Expression& path) override { headers_.push_back(headerPath(path)); }
  void line(const std::string& statement) override { build_ += "  " + statement + '\n'; }
  void flushBetweenTuples() override { flushes_ = true; }
  void printsTuples() override { prints_ = true; }
  void costs(int cost) override { cost_ = cost; }

 private:
  /// For code that runs often.
  ExpressionWriter perTuple();
  std::string lambda(const Signature& signature, const std::string& first,
                     const std::string& result, const std::function<void(BodyWriter&)>& fill);
  std::string handler(const Statement& body);
  /// Sets a member of the operator's `OperatorNotes`.
  void note(const std::string& member, const std::string& text);

  // logic.cc
  std::string stateMembers();
  std::string initializer();
  std::string handlers();
  std::string tupleHandlers();
  std::string markerHandler();
  std::string processHandler();
  std::string customNode();
  std::string traits() const;
  std::string catches() const;
  bool hearsTuples() const;
  bool changesInput() const;

  // keyed_logic.cc
  std::string keyedHandlers();
  std::string keyedHandler(const Statement& body);
  std::string initialKeyState();
  std::string keyTrial();
  std::string keyedTraits() const;
  bool triesKeys() const;

  // state_definition.cc
  void defineState();
  void noteValues();
  std::string describeValues(const std::vector<const Expression*>& calls);

  // annotations.cc
  void addRegionAnnotations();
  void addEventTime();
  void noteLikelyTime();
  std::string duration(const std::string& name, const ExpressionPtr& seconds);

  const Invocation& invocation_;
  std::string name_;
  Definitions& definitions_;
  std::string build_;
  std::vector<std::string> headers_;
  std::vector<const Expression*> hoisted_;
  /// Keeps alive what those are part of, if a specification has made it itself.
  std::vector<ExpressionPtr> held_;
  /// The lambdas of `triesAhead`, by input port.
  std::map<std::size_t, std::vector<std::string>> trials_;
  bool flushes_ = false, prints_ = false;
  int cost_ = 1;
};

}  // namespace weir::compiler
