#include "weir/spl/detail/functions/strings.h"

#include <algorithm>
#include <array>
#include <functional>
#include <string_view>

#include "weir/spl/detail/error.h"

namespace weir::spl::fn {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Walks a string by bytes or by code points, as its type says. Offsets are always in bytes.
template <Text S>
class Characters {
  static constexpr bool wide = std::is_same_v<S, Ustring>;

 public:
  explicit Characters(const S& text) : bytes_(bytesOf(text)) {}

  std::size_t end() const { return bytes_.size(); }

  std::size_t after(std::size_t offset) const {
    ++offset;
    while (offset < end() && continues(offset)) ++offset;
    return offset;
  }

  std::string_view at(std::size_t offset) const {
    return {bytes_.data() + offset, after(offset) - offset};
  }

  /// Where the character `index` starts: 0 if that is negative, and beyond `end` if it is beyond.
  std::size_t offsetOf(std::int32_t index) const {
    if (!wide) return std::max(index, 0);
    std::size_t offset = 0;
    for (; index > 0 && offset <= end(); --index) offset = after(offset);
    return offset;
  }

  std::int32_t indexAt(std::size_t offset) const {
    if (offset == none) return -1;
    std::size_t index = offset;
    for (std::size_t i = 0; wide && i < offset; ++i) index -= continues(i) ? 1 : 0;
    return static_cast<std::int32_t>(index);
  }

  /// The offset of the first character from `offset` on that is in `set`, or is not.
  std::size_t first(std::size_t offset, const S& set, bool wanted) const {
    for (; offset < end(); offset = after(offset)) {
      if (isIn(set, offset) == wanted) return offset;
    }
    return none;
  }

  /// Likewise, backwards from `offset`.
  std::size_t last(std::size_t offset, const S& set, bool wanted) const {
    for (offset = offset < end() ? offset + 1 : end(); offset-- > 0;) {
      if (!continues(offset) && isIn(set, offset) == wanted) return offset;
    }
    return none;
  }

 private:
  bool continues(std::size_t offset) const { return wide && (bytes_[offset] & 0xC0) == 0x80; }

  // In valid UTF-8, no character's bytes occur within those of others.
  bool isIn(const S& set, std::size_t offset) const {
    const std::string& members = bytesOf(set);
    if (wide) return members.find(at(offset)) != none;
    return std::find(members.begin(), members.end(), bytes_[offset]) != members.end();
  }

  std::string_view bytes_;
};

template <Text S>
S trimmed(const S& text, const S& set, bool front, bool back) {
  const Characters characters(text);
  const std::size_t first = characters.first(0, set, false);
  if (first == none) return {};
  const std::size_t start = front ? first : 0;
  const std::size_t end = back ? characters.after(characters.last(none, set, false)) : none;
  return S{bytesOf(text).substr(start, end - start)};
}

std::string& storageOf(std::string& text) { return text; }
std::string& storageOf(Ustring& text) { return text.utf8; }

/// Fills `tokens`, reusing their memory. `next(offset)` gives the start and end of a delimiter.
template <Text S, class Next>
void split(std::string_view text, bool keepEmpty, std::vector<S>& tokens, const Next& next) {
  std::size_t count = 0;
  for (std::size_t start = 0; start != none;) {
    const auto [end, resume] = next(start);
    const std::string_view token = text.substr(start, end - start);
    if (keepEmpty || !token.empty()) {
      if (count == tokens.size()) {
        tokens.push_back(S{std::string(token)});
      } else {
        storageOf(tokens[count]) = token;
      }
      ++count;
    }
    start = end == none ? none : resume;
  }
  tokens.resize(count);
}

template <class T>
bool liesIn(const T& value, const std::vector<T>& values) {
  const std::less<const T*> less;
  return !less(&value, values.data()) && less(&value, values.data() + values.size());
}

void shiftCase(std::string& text, char first, char last) {
  for (char& c : text) c = c >= first && c <= last ? static_cast<char>(c ^ 0x20) : c;
}

}  // namespace

std::string lower(std::string text) {
  shiftCase(text, 'A', 'Z');
  return text;
}

std::string upper(std::string text) {
  shiftCase(text, 'a', 'z');
  return text;
}

std::string substring(const std::string& text, std::int32_t start, std::int32_t count) {
  const std::int64_t from = std::max(start, 0), to = std::int64_t{start} + count;
  if (to <= from) return {};
  if (from > length(text)) {
    throw RuntimeError("substring: the start " + std::to_string(start) +
                       " lies beyond a string of length " + std::to_string(text.size()));
  }
  return text.substr(from, to - from);
}

Ustring substring(const Ustring& text, std::int32_t start, std::int32_t count) {
  return sliceOf(text, std::max(start, 0), std::max<std::int64_t>(std::int64_t{start} + count, 0));
}

template <Text S>
S trim(const S& text, const S& characters) {
  return trimmed(text, characters, true, true);
}

template <Text S>
S ltrim(const S& text, const S& characters) {
  return trimmed(text, characters, true, false);
}

template <Text S>
S rtrim(const S& text, const S& characters) {
  return trimmed(text, characters, false, true);
}

template <Text S>
std::int32_t findFirst(const S& text, const S& part, std::int32_t from) {
  const Characters all(text);
  return all.indexAt(bytesOf(text).find(bytesOf(part), all.offsetOf(from)));
}

template <Text S>
std::int32_t findLast(const S& text, const S& part, std::int32_t from) {
  const Characters all(text);
  return from < 0 ? -1 : all.indexAt(bytesOf(text).rfind(bytesOf(part), all.offsetOf(from)));
}

template <Text S>
std::int32_t findFirstOf(const S& text, const S& characters, std::int32_t from) {
  const Characters all(text);
  return all.indexAt(all.first(all.offsetOf(from), characters, true));
}

template <Text S>
std::int32_t findFirstNotOf(const S& text, const S& characters, std::int32_t from) {
  const Characters all(text);
  return all.indexAt(all.first(all.offsetOf(from), characters, false));
}

template <Text S>
std::int32_t findLastOf(const S& text, const S& characters, std::int32_t from) {
  const Characters all(text);
  return from < 0 ? -1 : all.indexAt(all.last(all.offsetOf(from), characters, true));
}

template <Text S>
std::int32_t findLastNotOf(const S& text, const S& characters, std::int32_t from) {
  const Characters all(text);
  return from < 0 ? -1 : all.indexAt(all.last(all.offsetOf(from), characters, false));
}

template <Text S>
void tokenize(const S& text, const S& delimiter, bool keepEmpty, bool anyCharacter,
              std::vector<S>& tokens) {
  if (liesIn(text, tokens) || liesIn(delimiter, tokens)) {
    return fn::tokenize(S(text), S(delimiter), keepEmpty, anyCharacter, tokens);
  }
  const std::string_view bytes = bytesOf(text), mark = bytesOf(delimiter);
  // One allocation holds the words of a typical line.
  tokens.reserve(std::min<std::size_t>(bytes.size() / 4 + 1, 24));
  if (mark.size() == 1) {
    split(bytes, keepEmpty, tokens, [&](std::size_t start) {
      const std::size_t found = bytes.find(mark[0], start);
      return std::array{found, found + 1};
    });
  } else if (anyCharacter || mark.empty()) {
    const Characters all(text);
    split(bytes, keepEmpty, tokens, [&](std::size_t start) {
      const std::size_t found = all.first(start, delimiter, true);
      return std::array{found, found == none ? none : all.after(found)};
    });
  } else {
    split(bytes, keepEmpty, tokens, [&](std::size_t start) {
      const std::size_t found = bytes.find(mark, start);
      return std::array{found, found + mark.size()};
    });
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define WEIR_INSTANTIATE(S)                                               \
  template S trim(const S&, const S&);                                    \
  template S ltrim(const S&, const S&);                                   \
  template S rtrim(const S&, const S&);                                   \
  template std::int32_t findFirst(const S&, const S&, std::int32_t);      \
  template std::int32_t findLast(const S&, const S&, std::int32_t);       \
  template std::int32_t findFirstOf(const S&, const S&, std::int32_t);    \
  template std::int32_t findLastOf(const S&, const S&, std::int32_t);     \
  template std::int32_t findFirstNotOf(const S&, const S&, std::int32_t); \
  template std::int32_t findLastNotOf(const S&, const S&, std::int32_t);  \
  template void tokenize(const S&, const S&, bool, bool, std::vector<S>&)
// NOLINTEND(bugprone-macro-parentheses)

WEIR_INSTANTIATE(std::string);
WEIR_INSTANTIATE(Ustring);

}  // namespace weir::spl::fn
