// Matching and replacing. SPL has three dialects of replacement, one for each library that IBM
// uses.

#include <algorithm>
#include <charconv>

#include "spl/functions/pattern.h"
#include "weir/spl/detail/error.h"
#include "weir/spl/detail/functions/strings.h"

namespace weir::spl::fn {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }

template <Text S>
std::vector<S> match(const S& text, const S& source, Syntax syntax) {
  Pattern& pattern = Pattern::of(bytesOf(source), syntax);
  std::vector<S> groups;
  if (!pattern.search(bytesOf(text), 0, false)) return groups;
  groups.reserve(pattern.groups().size());
  for (const std::string_view group : pattern.groups()) {
    if (group.data() != nullptr || syntax != Syntax::Posix) groups.push_back(S{std::string(group)});
  }
  return groups;
}

/// Writes what stands in for one match.
class Replacement {
 public:
  Replacement(const Pattern& pattern, Syntax syntax, std::string_view text, std::string& output)
      : pattern_(pattern), syntax_(syntax), text_(text), output_(output) {}

  void expand(std::string_view format) {
    rest_ = format;
    while (!rest_.empty()) {
      const std::string_view next = take(1);
      if (next == "\\" && !rest_.empty()) {
        escape();
      } else if (next == "$" && !rest_.empty() && syntax_ != Syntax::Posix) {
        reference();
      } else {
        put(next);
      }
    }
  }

 private:
  bool isPerl() const { return syntax_ == Syntax::Perl || syntax_ == Syntax::PerlUnicode; }

  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void escape() {
    constexpr std::string_view letters = "aefnrtv", controls = "\a\x1B\f\n\r\t\v";
    const std::string_view next = take(1);
    const char c = next[0];
    if (c >= '1' && c <= '9' && syntax_ != Syntax::Unicode) {
      putGroup(c - '0');
    } else if (isPerl() && letters.find(c) != std::string_view::npos) {
      put(controls.substr(letters.find(c), 1));
    } else if (isPerl() && (c == 'L' || c == 'U' || c == 'E')) {
      caseOfAll_ = c;
    } else if (isPerl() && (c == 'l' || c == 'u')) {
      caseOfNext_ = c;
    } else {
      if (syntax_ == Syntax::Posix && c != '\\') put("\\");
      put(next);
    }
  }

  void reference() {
    const std::string_view whole = pattern_.groups()[0];
    const auto start = static_cast<std::size_t>(whole.data() - text_.data());
    const std::size_t open = rest_.starts_with("+{") ? 2 : rest_.starts_with('{') ? 1 : 0;
    const std::size_t close = rest_.find('}');
    if (open > 0 && close != std::string_view::npos) {
      const std::string_view name = take(close + 1).substr(open, close - open);
      const bool numbered = !name.empty() && std::all_of(name.begin(), name.end(), isDigit);
      putGroup(numbered ? numberOf(name) : pattern_.groupNamed(std::string(name)));
    } else if (isDigit(rest_[0])) {
      // ICU ends the number before it exceeds the groups.
      std::size_t digits = 1;
      while (digits < rest_.size() && isDigit(rest_[digits]) &&
             (isPerl() || numberOf(rest_.substr(0, digits + 1)) < pattern_.groups().size())) {
        ++digits;
      }
      putGroup(numberOf(take(digits)));
    } else if (isPerl() && std::string_view("&`'$").find(rest_[0]) != std::string_view::npos) {
      const char c = take(1)[0];
      put(c == '&'    ? whole
          : c == '`'  ? text_.substr(0, start)
          : c == '\'' ? text_.substr(start + whole.size())
                      : "$");
    } else {
      put("$");
    }
  }

  static std::size_t numberOf(std::string_view digits) {
    std::size_t number = SIZE_MAX;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number;
  }

  void putGroup(std::size_t group) {
    if (group < pattern_.groups().size()) {
      put(pattern_.groups()[group]);
    } else if (!isPerl()) {
      throw RuntimeError("regexReplace: the replacement names a group that the pattern lacks");
    }
  }

  void put(std::string_view part) {
    if (part.empty()) return;
    const std::size_t start = output_.size();
    if (caseOfAll_ == 'E') {
      output_ += part;
    } else {
      output_ += caseOfAll_ == 'U' ? upper(std::string(part)) : lower(std::string(part));
    }
    if (caseOfNext_ == 0) return;
    const std::string first = output_.substr(start, 1);
    output_[start] = (caseOfNext_ == 'u' ? upper(first) : lower(first))[0];
    caseOfNext_ = 0;
  }

  const Pattern& pattern_;
  Syntax syntax_;
  std::string_view text_, rest_;
  std::string& output_;
  char caseOfAll_ = 'E', caseOfNext_ = 0;
};

template <Text S>
S replace(const S& subject, const S& source, const S& format, bool global, Syntax syntax) {
  const std::string& text = bytesOf(subject);
  Pattern& pattern = Pattern::of(bytesOf(source), syntax);
  std::string output;
  std::size_t copied = 0;
  for (bool advance = false; pattern.search(text, copied, advance);) {
    const std::string_view whole = pattern.groups()[0];
    const auto start = static_cast<std::size_t>(whole.data() - text.data());
    output.append(text, copied, start - copied);
    copied = start + whole.size();
    advance = whole.empty();
    // As in IBM's, a POSIX pattern replaces no empty match.
    if (whole.empty() && syntax == Syntax::Posix) continue;
    Replacement(pattern, syntax, text, output).expand(bytesOf(format));
    if (!global) break;
  }
  return S{std::move(output.append(text, copied))};
}

}  // namespace

std::vector<std::string> regexMatch(const std::string& text, const std::string& pattern) {
  return match(text, pattern, Syntax::Posix);
}

std::vector<Ustring> regexMatch(const Ustring& text, const Ustring& pattern) {
  return match(text, pattern, Syntax::Unicode);
}

std::vector<std::string> regexMatchPerl(const std::string& text, const std::string& pattern) {
  return match(text, pattern, Syntax::Perl);
}

std::vector<Ustring> regexMatchPerl(const Ustring& text, const Ustring& pattern) {
  return match(text, pattern, Syntax::PerlUnicode);
}

std::string regexReplace(const std::string& text, const std::string& pattern,
                         const std::string& replacement, bool global) {
  return replace(text, pattern, replacement, global, Syntax::Posix);
}

Ustring regexReplace(const Ustring& text, const Ustring& pattern, const Ustring& replacement,
                     bool global) {
  return replace(text, pattern, replacement, global, Syntax::Unicode);
}

std::string regexReplacePerl(const std::string& text, const std::string& pattern,
                             const std::string& replacement, bool global) {
  return replace(text, pattern, replacement, global, Syntax::Perl);
}

Ustring regexReplacePerl(const Ustring& text, const Ustring& pattern, const Ustring& replacement,
                         bool global) {
  return replace(text, pattern, replacement, global, Syntax::PerlUnicode);
}

}  // namespace weir::spl::fn
