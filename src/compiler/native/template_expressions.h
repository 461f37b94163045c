#pragma once

// An invocation's expressions as C++ that a template can paste in.
//
// An attribute, a constant and a call of an output function are spelled as IBM spells them, since
// templates take those apart. Any other is compiled as for Weir's own operators, behind a member
// or function that converts.

#include <string>
#include <vector>

#include "compiler/native/ibm_types.h"
#include "compiler/operator_code.h"

namespace weir::compiler {

class TemplateExpressions {
 public:
  /// `space` is the C++ namespace in which `outside` is to stand.
  TemplateExpressions(const Invocation& op, OperatorCode& code, IbmTypes& types, std::string space)
      : op_(op), code_(code), types_(types), space_(std::move(space)) {}

  /// If `rewriteAllowed`, a string is a member, and so outlasts the statement.
  std::string write(const ExpressionPtr& expression, bool rewriteAllowed);
  /// For a part of an expression. Nothing is computed ahead, as the whole may pass over the part.
  std::string writePart(const ExpressionPtr& part);

  /// A member that holds the value of an expression that is the same throughout.
  std::string member(const ExpressionPtr& expression);
  static bool isFixed(const Expression& expression);

  /// Defines `Expressions`, which holds those that need the invocation's logic.
  std::string outside() const { return outside_ + "struct Expressions {\n" + fields_ + "};\n"; }
  /// The value of an `Expressions`, in the logic.
  std::string initializer() const { return space_ + "::Expressions{" + join(lambdas_) + '}'; }

  /// For the operator's namespace, and for its base class, which has `expressions$`.
  const std::string& functions() const { return functions_; }
  const std::string& members() const { return members_; }

 private:
  /// How to call Weir's code for an expression.
  struct Compiled {
    std::string callee;
    bool needsLogic = false;
    std::vector<std::size_t> ports;
    /// The outermost calls of output functions, which the caller passes as lambdas.
    std::vector<ExpressionPtr> calls;
  };

  Compiled compile(const ExpressionPtr& expression);
  std::string function(const ExpressionPtr& expression, bool rewriteAllowed);
  std::string copyInput(const Expression& expression, std::size_t port);

  const Invocation& op_;
  OperatorCode& code_;
  IbmTypes& types_;
  std::string space_, outside_, fields_, functions_, members_;
  std::vector<std::string> lambdas_;
  std::map<ExpressionPtr, std::string> memberNames_;
  int count_ = 0;
};

}  // namespace weir::compiler
