#pragma once

// How a graph is refused, and how a job fails.

#include <exception>
#include <string>
#include <vector>

#include "weir/core/error.h"

namespace weir {

/// The rules that a graph breaks. The message has a line for each.
class GraphError : public UsageError {
 public:
  struct Problem {
    /// Where to mend it. Empty for the job as a whole.
    std::string operatorName;
    std::string text;
  };

  explicit GraphError(std::vector<Problem> problems);
  const std::vector<Problem>& problems() const { return problems_; }

 private:
  std::vector<Problem> problems_;
};

/// The first exception that left an operator, which stopped the job.
class OperatorError : public Error {
 public:
  OperatorError(std::string operatorName, std::exception_ptr cause, const std::string& note = {});

  const std::string& operatorName() const { return operatorName_; }
  /// What the operator threw.
  std::exception_ptr cause() const { return cause_; }

 private:
  std::string operatorName_;
  std::exception_ptr cause_;
};

namespace detail {
std::string messageOf(const std::exception_ptr& error);
}

}  // namespace weir
