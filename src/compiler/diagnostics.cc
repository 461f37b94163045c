#include "compiler/diagnostics.h"

#include <algorithm>
#include <utility>

namespace weir::compiler {
namespace {

constexpr std::size_t shownMax = 50;

std::string renderOne(const Diagnostic& diagnostic) {
  const auto& [source, offset, length, line] = diagnostic.position;
  const std::string message = (diagnostic.isError ? "error: " : "warning: ") + diagnostic.message;
  if (source == nullptr) return detail::renderMessage(message, diagnostic.fix);
  return detail::renderMessage(message, diagnostic.fix,
                               {source->path, source->text, offset, length, line});
}

}  // namespace

void Diagnostics::error(const Position& position, std::string message, std::string fix) {
  ++errorCount_;
  add({true, position, std::move(message), std::move(fix)});
}

void Diagnostics::warning(const Position& position, std::string message, std::string fix) {
  add({false, position, std::move(message), std::move(fix)});
}

void Diagnostics::add(Diagnostic diagnostic) {
  const auto repeats = [&](const Diagnostic& other) {
    return other.position.source == diagnostic.position.source &&
           other.position.offset == diagnostic.position.offset &&
           other.message == diagnostic.message;
  };
  const auto sameKind = [&](const Diagnostic& other) {
    return other.isError == diagnostic.isError;
  };
  if (std::any_of(all_.begin(), all_.end(), repeats)) return;
  if (static_cast<std::size_t>(std::count_if(all_.begin(), all_.end(), sameKind)) == shownMax) {
    overflowed_ = true;
    return;
  }
  all_.push_back(std::move(diagnostic));
}

std::string Diagnostics::render() const {
  std::vector<Diagnostic> sorted = all_;
  const auto key = [](const Diagnostic& diagnostic) {
    const Position& position = diagnostic.position;
    return std::pair(position.source ? std::string_view(position.source->path) : "",
                     position.offset);
  };
  std::stable_sort(sorted.begin(), sorted.end(),
                   [&](const Diagnostic& a, const Diagnostic& b) { return key(a) < key(b); });
  std::string text;
  for (const Diagnostic& diagnostic : sorted) text += renderOne(diagnostic);
  return overflowed_ ? text + "There are more, which are not shown.\n" : text;
}

}  // namespace weir::compiler
