#include "compiler/diagnostics.h"

#include <algorithm>
#include <utility>

#include "core/spelling.h"

namespace weir::compiler {
namespace {

constexpr std::size_t shownMax = 50;

bool startsCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

std::size_t charactersIn(std::string_view text) {
  return std::count_if(text.begin(), text.end(), startsCharacter);
}

/// A program's control characters must not reach the terminal.
std::string printable(std::string_view text) {
  std::string shown;
  for (const char c : text) shown += static_cast<unsigned char>(c) < ' ' || c == 0x7F ? ' ' : c;
  return shown;
}

std::string renderOne(const Diagnostic& diagnostic) {
  const std::string message =
      (diagnostic.isError ? "error: " : "warning: ") + printable(diagnostic.message) + '\n';
  const std::string fix =
      diagnostic.fix.empty() ? "" : "  fix: " + printable(diagnostic.fix) + '\n';
  const Position& position = diagnostic.position;
  if (position.source == nullptr) return message + fix;

  const std::string_view text = position.source->text;
  std::string_view before = text.substr(0, position.offset), after = text.substr(position.offset);
  before.remove_prefix(before.find_last_of('\n') + 1);
  after = after.substr(0, after.find_first_of("\r\n"));
  const std::string line = std::to_string(position.line);
  const std::string place = printable(position.source->path) + ':' + line + ':' +
                            std::to_string(charactersIn(before) + 1) + ": ";

  constexpr std::size_t sideMax = 100;
  if (before.size() > sideMax) before.remove_prefix(before.size() - sideMax);
  after = after.substr(0, sideMax);
  const std::size_t marked =
      std::max<std::size_t>(charactersIn(after.substr(0, position.length)), 1);
  return place + message + "  " + line + " | " + printable(before) + printable(after) + "\n  " +
         std::string(line.size(), ' ') + " | " + std::string(charactersIn(before), ' ') + '^' +
         std::string(marked - 1, '~') + '\n' + fix;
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

std::string quote(std::string_view name) { return '"' + std::string(name) + '"'; }

std::string listOf(std::span<const std::string> words, std::string_view conjunction) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) text += i + 1 < words.size() ? ", " : " " + std::string(conjunction) + " ";
    text += words[i];
  }
  return text;
}

std::string didYouMean(std::string_view name, std::span<const std::string> candidates) {
  const std::string* best = detail::nearestName(name, candidates);
  return best == nullptr ? "" : "did you mean " + quote(*best) + "?";
}

}  // namespace weir::compiler
