#pragma once

// IBM's exceptions, and the macros that throw and declare them.

#include <cstddef>
#include <locale>
#include <ostream>
#include <sstream>
#include <string>
#include <string_view>

#include "weir/spl/detail/error.h"

namespace weir::compat {

/// A string stream that ignores the process's locale.
struct TextStream : std::stringstream {
  TextStream() { imbue(std::locale::classic()); }
};

}  // namespace weir::compat

namespace Distillery {

/// `@catch(exception = streams)` catches it, as it does SPL's own errors.
class DistilleryException : public weir::spl::RuntimeError {
 public:
  explicit DistilleryException(const std::string& text = {}) : RuntimeError(text), text_(text) {}
  explicit DistilleryException(const RuntimeError& error)
      : RuntimeError(error), text_(error.what()) {}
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
    ::weir::compat::TextStream weirText;       \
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
DECL_EXCEPTION(SPL, SPLRuntimeNullValueAccess, SPLRuntime)
DECL_EXCEPTION(SPL, SPLRuntimeOperator, SPLRuntime)
DECL_EXCEPTION(SPL, SPLRuntimeShutdown, SPLRuntime)
DECL_EXCEPTION(SPL, SPLRuntimeFileIO, SPLRuntime)
DECL_EXCEPTION(SPL, SPLRuntimeInvalidIO, SPLRuntime)
DECL_EXCEPTION(SPL, DataStore, SPLRuntime)

}  // namespace SPL

namespace weir::compat {

[[noreturn]] void throwInvalidIndex(std::size_t index, std::size_t size);

inline std::size_t checkedIndex(std::size_t index, std::size_t size) {
  if (index >= size) throwInvalidIndex(index, size);
  return index;
}

/// In a handler: throws the class that IBM's runtime would have thrown from `function`, which is
/// empty for an SPL expression.
[[noreturn]] void rethrowAsIbm(std::string_view function, const spl::RuntimeError& error);

/// Weir's errors are of one class, which a toolkit's `catch` does not name.
decltype(auto) withIbmErrors(std::string_view function, const auto& action) {
  try {
    return action();
  } catch (const spl::RuntimeError& error) {
    rethrowAsIbm(function, error);
  }
}

}  // namespace weir::compat
