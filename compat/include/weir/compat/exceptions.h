#pragma once

// IBM's exceptions, and the macros that throw and declare them.

#include <ostream>
#include <sstream>
#include <string>

#include "weir/spl/detail/error.h"

namespace Distillery {

/// `@catch(exception = streams)` catches it, as it does SPL's own errors.
class DistilleryException : public weir::spl::RuntimeError {
 public:
  explicit DistilleryException(const std::string& text = {}) : RuntimeError(text), text_(text) {}
  DistilleryException(const std::string& /*function*/, const std::string& text)
      : DistilleryException(text) {}
  DistilleryException(const std::string& /*function*/, const std::string& text,
                      const std::exception& cause)
      : DistilleryException(text + ": " + cause.what()) {}

  const std::string& getExplanation() const { return text_; }

  friend std::ostream& operator<<(std::ostream& out, const DistilleryException& error) {
    return out << error.text_;
  }

 private:
  std::string text_;
};

}  // namespace Distillery

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, and chains of <<
#define DECL_EXCEPTION(space, name, base)          \
  class name##Exception : public base##Exception { \
    using Base = base##Exception;                  \
                                                   \
   public:                                         \
    using Base::Base;                              \
  };
#define IMPL_EXCEPTION(space, name, base)

#define THROW(name, text, ...)                 \
  do {                                         \
    ::std::ostringstream weirText;             \
    weirText << text;                          \
    throw name##Exception("", weirText.str()); \
  } while (false)
#define THROW_STRING(name, text) THROW(name, text)
#define THROW_CHAR(name, text) THROW(name, text)
#define THROW_NESTED(name, text, cause, ...) THROW(name, text << ": " << (cause).what())
// NOLINTEND(bugprone-macro-parentheses)

namespace SPL {

DECL_EXCEPTION(SPL, SPLRuntime, Distillery::Distillery)
DECL_EXCEPTION(SPL, SPLRuntimeTypeMismatch, SPLRuntime)
DECL_EXCEPTION(SPL, SPLRuntimeSerialization, SPLRuntime)
DECL_EXCEPTION(SPL, SPLRuntimeDeserialization, SPLRuntime)
DECL_EXCEPTION(SPL, SPLRuntimeInvalidIndex, SPLRuntime)
DECL_EXCEPTION(SPL, SPLRuntimeInvalidArgument, SPLRuntime)
DECL_EXCEPTION(SPL, SPLRuntimeInvalidMetric, SPLRuntime)
DECL_EXCEPTION(SPL, SPLRuntimeInvalidCheckpoint, SPLRuntime)
DECL_EXCEPTION(SPL, SPLRuntimeInvalidOperation, SPLRuntime)
DECL_EXCEPTION(SPL, SPLRuntimeInvalidSlidingWindow, SPLRuntime)
DECL_EXCEPTION(SPL, SPLRuntimeInvalidTumblingWindow, SPLRuntime)
DECL_EXCEPTION(SPL, SPLRuntimeBlobNotOwned, SPLRuntime)
DECL_EXCEPTION(SPL, SPLRuntimeOperator, SPLRuntime)
DECL_EXCEPTION(SPL, SPLRuntimeShutdown, SPLRuntime)
DECL_EXCEPTION(SPL, SPLRuntimeFileIO, SPLRuntime)
DECL_EXCEPTION(SPL, SPLRuntimeInvalidIO, SPLRuntime)
DECL_EXCEPTION(SPL, DataStore, SPLRuntime)

}  // namespace SPL
