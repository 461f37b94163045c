#include "io/records/splitter.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "io/text/ascii.h"

namespace weir::detail {
namespace {

constexpr std::size_t unfinished = std::string_view::npos;

/// Just after the quote that closes the string whose content starts at `at`.
std::size_t endOfString(std::string_view text, std::size_t at) {
  for (; at < text.size(); ++at) {
    if (text[at] == '"') return at + 1;
    if (text[at] == '\\') ++at;
  }
  return unfinished;
}

/// The size of the value that `text` starts with.
std::size_t sizeOfValue(std::string_view text) {
  if (text.front() == '"') return endOfString(text, 1);
  if (text.front() != '{' && text.front() != '[') return text.find_first_of(",]} \t\r\n", 1);
  static constexpr auto steps = [] {
    std::array<signed char, 256> all{};
    all['{'] = all['['] = 1;
    all['}'] = all[']'] = -1;
    return all;
  }();
  std::ptrdiff_t depth = 0;
  for (std::size_t at = 0; at < text.size();) {
    const char c = text[at++];
    if (c == '"') at = endOfString(text, at);
    depth += steps[static_cast<unsigned char>(c)];
    if (depth == 0) return at;
  }
  return unfinished;
}

/// A colon or comma says nothing that the brackets do not. Joined files each bring their mark.
void skipFiller(std::string_view& text) {
  do {
    consumeWhile(text, [](char c) { return isSpace(c) || c == ',' || c == ':'; });
  } while (consume(text, "\xEF\xBB\xBF"));
}

/// Its size and path.
std::pair<std::size_t, std::string> longestArrayIn(std::string_view object, int levelsLeft) {
  std::pair<std::size_t, std::string> longest;
  const auto take = [&] {
    skipFiller(object);
    const std::string_view value = object.substr(0, object.empty() ? 0 : sizeOfValue(object));
    object.remove_prefix(value.size());
    return value;
  };
  if (levelsLeft == 0 || !consume(object, "{")) return longest;
  for (std::string_view key; (key = take()).starts_with('"');) {
    std::string_view value = take();
    auto found = longestArrayIn(value, levelsLeft - 1);
    if (const std::size_t size = value.size(); consume(value, "[")) {
      skipFiller(value);
      if (value.starts_with('{')) found.first = size;
    }
    const std::string name(key.substr(1, key.size() - 2));
    if (found.first > longest.first)
      longest = {found.first, found.second.empty() ? name : name + '.' + found.second};
  }
  return longest;
}

}  // namespace

std::string JsonSplitter::likelyPath(std::string_view text) {
  constexpr int levelsMax = 8;
  skipFiller(text);
  return longestArrayIn(text, levelsMax).second;
}

JsonSplitter::JsonSplitter(std::string_view path, std::string nesting)
    : nesting_(std::move(nesting)) {
  for (const auto key : std::views::split(path, '.'))
    keys_.push_back('"' + std::string(key.begin(), key.end()) + '"');
}

std::optional<bool> JsonSplitter::isNeeded(std::string_view start, bool more) {
  const auto unless = [more](bool answer) { return more ? std::nullopt : std::optional(answer); };
  consumeWhile(start, isSpace);
  if (consume(start, "[")) {
    // Other text in brackets, such as "[INFO] started", is an ordinary bad line.
    consumeWhile(start, isSpace);
    return start.empty() ? unless(true) : start.front() == '{' || start.front() == ']';
  }
  if (!start.starts_with('{')) return start.empty() ? unless(false) : false;
  std::string_view line = start.substr(0, start.find('\n'));
  const bool whole = line.size() < start.size();
  if (const std::size_t size = sizeOfValue(line); size != unfinished) {
    line.remove_prefix(size);
    consumeWhile(line, isSpace);
    if (line.empty()) return whole ? false : unless(false);
    return line.front() == '{' || line.front() == ',';
  }
  if (!whole && more) return std::nullopt;
  // A line that was cut off seldom ends as a pretty-printer's does.
  while (isSpace(line.back())) line.remove_suffix(1);
  return line.ends_with('{') || line.ends_with('[') || line.ends_with(',');
}

std::string_view JsonSplitter::next(std::string_view& text, bool more) {
  std::string_view rest = text, row;
  std::string nesting = nesting_;
  const auto takeValue = [&] {
    skipFiller(rest);
    const std::string_view value = rest.substr(0, rest.empty() ? 0 : sizeOfValue(rest));
    const bool whole =
        value.size() < rest.size() || (!rest.empty() && sizeOfValue(rest) != unfinished);
    if (whole) rest.remove_prefix(value.size());
    return whole ? value : std::string_view();
  };
  for (bool isWanted = false; row.empty();) {
    skipFiller(rest);
    if (rest.empty()) break;
    const char c = rest.front(), inside = nesting.empty() ? ' ' : nesting.back();
    const auto depth = static_cast<std::size_t>(std::ranges::count(nesting, '{'));
    const bool arrived = depth >= keys_.size();
    if ((c == ']' && inside == '[') || (c == '}' && inside == '{')) {
      nesting.pop_back();
      rest.remove_prefix(1);
    } else if (inside == '{' && !std::exchange(isWanted, false)) {
      const std::string_view key = takeValue();
      isWanted = depth <= keys_.size() && key == keys_[depth - 1];
      if (key.empty() || (!isWanted && takeValue().empty())) break;
    } else if ((c == '[' && inside != '[') || (c == '{' && !arrived)) {
      nesting += c;
      rest.remove_prefix(1);
    } else {
      const std::string_view value = takeValue();
      if (value.empty()) break;
      // Where a list of rows is empty, some programs write null.
      if (arrived && (inside != '{' || value != "null")) row = value;
    }
  }
  if (row.empty() && more) return {};
  text = rest;
  nesting_ = std::move(nesting);
  return row;
}

}  // namespace weir::detail
