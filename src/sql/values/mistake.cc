#include "sql/values/mistake.h"

#include <algorithm>

namespace weir::sql {
namespace {

std::string render(const Span& span, const std::string& message, const std::string& fix) {
  detail::Marked marked;
  if (span.source != nullptr) {
    const std::string_view text = span.source->text;
    const std::size_t line = 1 + std::ranges::count(text.substr(0, span.offset), '\n');
    marked = {span.source->path, text, span.offset, span.length, line};
  }
  std::string lines = detail::renderMessage("error: " + message, fix, marked);
  lines.pop_back();
  return lines;
}

}  // namespace

Mistake::Mistake(const Span& span, const std::string& message, const std::string& fix)
    : UsageError(render(span, message, fix)) {}

}  // namespace weir::sql
