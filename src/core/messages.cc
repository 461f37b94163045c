#include "core/messages.h"

#include <algorithm>

#include "core/spelling.h"

namespace weir::detail {
namespace {

std::size_t charactersIn(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  for (const char c : text) shown += static_cast<unsigned char>(c) < ' ' || c == 0x7F ? ' ' : c;
  return shown;
}

std::string renderMessage(std::string_view message, std::string_view fix, const Marked& marked) {
  const std::string head = printable(message) + '\n';
  const std::string tail = fix.empty() ? "" : "  fix: " + printable(fix) + '\n';
  if (marked.path.empty()) return head + tail;

  std::string_view before = marked.text.substr(0, marked.offset),
                   after = marked.text.substr(marked.offset);
  before.remove_prefix(before.find_last_of('\n') + 1);
  after = after.substr(0, after.find_first_of("\r\n"));
  const std::string line = std::to_string(marked.line);
  const std::string place =
      printable(marked.path) + ':' + line + ':' + std::to_string(charactersIn(before) + 1) + ": ";

  constexpr std::size_t sideMax = 100;
  if (before.size() > sideMax) before.remove_prefix(before.size() - sideMax);
  after = after.substr(0, sideMax);
  const std::size_t width = std::max<std::size_t>(charactersIn(after.substr(0, marked.length)), 1);
  return place + head + "  " + line + " | " + printable(before) + printable(after) + "\n  " +
         std::string(line.size(), ' ') + " | " + std::string(charactersIn(before), ' ') + '^' +
         std::string(width - 1, '~') + '\n' + tail;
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
  const std::string* best = nearestName(name, candidates);
  return best == nullptr ? "" : "did you mean " + quote(*best) + "?";
}

}  // namespace weir::detail
