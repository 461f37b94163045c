#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "core/messages.h"
#include "weir/core/error.h"

namespace weir::sql {

using detail::didYouMean;
using detail::listOf;
using detail::quote;

/// A script as messages show it: its secrets are blotted out.
struct Source {
  std::string path, text;
};

/// A stretch of a source, which outlives it.
struct Span {
  const Source* source = nullptr;
  std::uint32_t offset = 0, length = 0;

  std::string_view text() const {
    return source != nullptr ? std::string_view(source->text).substr(offset, length) : "";
  }
};

/// Something that is wrong with a script. Its `what` has the source line, a caret and the fix.
class Mistake : public UsageError {
 public:
  Mistake(const Span& span, const std::string& message, const std::string& fix = {});
};

}  // namespace weir::sql
