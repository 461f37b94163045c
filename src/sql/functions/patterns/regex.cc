#include "sql/functions/patterns/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <new>
#include <string>
#include <utility>

#include "io/text/ascii.h"
#include "io/text/utf8.h"
#include "sql/eval/routine.h"
#include "sql/functions/characters.h"

namespace weir::sql {
namespace {

/// Takes the name of one of Java's own classes, as in "{Alpha}", and gives PCRE2's name for it.
std::string takePosixClass(std::string_view& pattern) {
  for (std::string name : {"Lower", "Upper", "ASCII", "Alpha", "Digit", "Alnum", "Punct", "Graph",
                           "Print", "Blank", "Cntrl", "XDigit", "Space"}) {
    if (!consume(pattern, '{' + name + '}')) continue;
    std::ranges::transform(name, name.begin(), toLower);
    return name;
  }
  return {};
}

/// Java takes the letters and digits of every script as parts of words here, though not in \w.
std::string wordBoundary(bool isWanted) {
  const std::string word = R"([\p{L}\p{Nd}_]))";
  const std::string then = isWanted ? "(?!" : "(?=", otherwise = isWanted ? "(?=" : "(?!";
  return "(?(?<=" + word + then + word + '|' + otherwise + word + ')';
}

/// Rewrites the escapes that only Java has, or that mean something else there.
std::string inPcreSyntax(std::string_view pattern) {
  // A carriage return ends a line too.
  std::string text = "(*ANYCRLF)";
  for (bool inClass = false; !pattern.empty();) {
    const std::string_view before = pattern;
    if (consume(pattern, "\\Q")) {
      pattern.remove_prefix(std::min(pattern.find("\\E"), pattern.size()));
    } else if (!inClass && (consume(pattern, "\\b") || consume(pattern, "\\B"))) {
      text += wordBoundary(before[1] == 'b');
      continue;
    } else if (pattern.size() >= 6 && consume(pattern, "\\u")) {
      text += "\\x{" + std::string(pattern.substr(0, 4)) + '}';
      pattern.remove_prefix(4);
      continue;
    } else if (consume(pattern, "\\p") || consume(pattern, "\\P")) {
      if (const std::string name = takePosixClass(pattern); !name.empty()) {
        const std::string posix = (before[1] == 'P' ? "[:^" : "[:") + name + ":]";
        text += inClass ? posix : '[' + posix + ']';
        continue;
      }
      if (consume(pattern, "{Is")) {
        text += std::string(before.substr(0, 3));
        continue;
      }
    } else {
      if (pattern[0] == '[' || pattern[0] == ']') inClass = pattern[0] == '[';
      pattern.remove_prefix(pattern[0] == '\\' && pattern.size() > 1 ? 2 : 1);
    }
    text += before.substr(0, before.size() - pattern.size());
  }
  return text;
}

/// What a thread needs to search.
class Searcher {
 public:
  Searcher() {
    if (!context_ || !stack_) throw std::bad_alloc();
    pcre2_jit_stack_assign(context_.get(), nullptr, stack_.get());
  }

  pcre2_match_context* context() const { return context_.get(); }
  pcre2_match_data* dataFor(std::size_t groupCount) {
    if (groupCount >= pairs_) {
      data_.reset(pcre2_match_data_create(static_cast<std::uint32_t>(groupCount + 1), nullptr));
      pairs_ = data_ ? groupCount + 1 : 0;
      if (!data_) throw std::bad_alloc();
    }
    return data_.get();
  }

 private:
  template <class T>
  using Owned = std::unique_ptr<T, void (*)(T*)>;

  Owned<pcre2_match_context> context_{pcre2_match_context_create(nullptr),
                                      pcre2_match_context_free};
  Owned<pcre2_jit_stack> stack_{pcre2_jit_stack_create(32 << 10, 32 << 20, nullptr),
                                pcre2_jit_stack_free};
  Owned<pcre2_match_data> data_{nullptr, pcre2_match_data_free};
  std::size_t pairs_ = 0;
};

}  // namespace

Regex Regex::compile(std::string_view pattern) {
  const std::string text = inPcreSyntax(pattern);
  int error = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code* const code =
      pcre2_compile(reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(),
                    PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C, &error, &offset, nullptr);
  Regex regex;
  if (code == nullptr) return regex;
  regex.code_.reset(code, pcre2_code_free);
  regex.isJitted_ = pcre2_jit_compile(code, PCRE2_JIT_COMPLETE) == 0;
  std::uint32_t count = 0;
  pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &count);
  regex.groupCount_ = count;
  return regex;
}

Matches::Matches(const Regex& regex, std::string_view text) : regex_(regex), text_(text) {
  if (isAscii(text)) return;
  for (std::size_t at = 0; (at += utf8PrefixSize(text.substr(at))) < text.size(); ++at) {
    if (mended_.empty()) mended_ = text;
    mended_[at] = '\x1a';
  }
}

bool Matches::next() {
  if (!regex_.isValid() || from_ > text_.size()) return false;
  thread_local Searcher searcher;
  pcre2_match_data* const data = searcher.dataFor(regex_.groupCount_);
  const std::string_view subject = !mended_.empty() ? mended_ : !text_.empty() ? text_ : "";
  const auto search = [&](auto match) {
    return match(regex_.code_.get(), reinterpret_cast<PCRE2_SPTR>(subject.data()), subject.size(),
                 from_, PCRE2_NO_UTF_CHECK, data, searcher.context());
  };
  int outcome = regex_.isJitted_ ? search(pcre2_jit_match) : PCRE2_ERROR_JIT_BADOPTION;
  if (outcome == PCRE2_ERROR_JIT_BADOPTION) outcome = search(pcre2_match);
  if (outcome == PCRE2_ERROR_NOMATCH) return false;
  if (outcome < 0)
    throw Failure("the regular expression takes too many steps on " + excerpt(text_));

  bounds_ = pcre2_get_ovector_pointer(data);
  start_ = std::max(bounds_[0], from_);
  end_ = std::max(bounds_[1], start_);
  // The search goes on one character after an empty match.
  from_ = end_ > start_
              ? end_
              : end_ + std::max<std::size_t>(firstCharacters(subject.substr(end_), 1).size(), 1);
  return true;
}

std::optional<std::string_view> Matches::group(std::size_t number) const {
  if (number > regex_.groupCount_ || bounds_[2 * number] == PCRE2_UNSET) return std::nullopt;
  return text_.substr(bounds_[2 * number], bounds_[2 * number + 1] - bounds_[2 * number]);
}

}  // namespace weir::sql
