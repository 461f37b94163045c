#include "weir/runtime/errors.h"

#include <utility>

namespace weir {

std::string detail::messageOf(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::bad_alloc&) {
    return "out of memory";
  } catch (const std::exception& exception) {
    return exception.what();
  } catch (...) {
    return "an exception that is no std::exception";
  }
}

GraphError::GraphError(std::vector<Problem> problems)
    : UsageError([&] {
        std::string lines;
        for (const Problem& problem : problems) lines += (lines.empty() ? "" : "\n") + problem.text;
        return lines;
      }()),
      problems_(std::move(problems)) {}

OperatorError::OperatorError(std::string operatorName, std::exception_ptr cause,
                             const std::string& note)
    : Error("operator \"" + operatorName + "\": " + detail::messageOf(cause) + note),
      operatorName_(std::move(operatorName)) {
  cause_ = std::move(cause);
}

}  // namespace weir
