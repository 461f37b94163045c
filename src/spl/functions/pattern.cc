#include "spl/functions/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <regex.h>

#include <array>
#include <climits>
#include <memory>
#include <new>
#include <unordered_map>

#include "io/text/classic_locale.h"
#include "weir/spl/detail/error.h"
#include "weir/spl/detail/functions/strings.h"

namespace weir::spl {
namespace {

RuntimeError badPattern(const std::string& source, const std::string& why) {
  return RuntimeError("bad regular expression " + fn::makeRStringLiteral(source) + ": " + why);
}

class PosixPattern final : public Pattern {
 public:
  explicit PosixPattern(const std::string& source) {
    if (source.find('\0') != std::string::npos) throw badPattern(source, "it holds a zero byte");
    // The C library recurses once for each level, with no limit.
    int depth = 0;
    for (const char c : source) {
      depth += c == '(' ? 1 : c == ')' && depth > 0 ? -1 : 0;
      if (depth > 250) throw badPattern(source, "parentheses are too deeply nested");
    }
    const ClassicLocale classic;
    if (const int error = regcomp(&compiled_, source.c_str(), REG_EXTENDED)) {
      std::array<char, 200> message{};
      regerror(error, &compiled_, message.data(), message.size());
      throw badPattern(source, message.data());
    }
    spans_.resize(compiled_.re_nsub + 1);
  }
  PosixPattern(const PosixPattern&) = delete;
  PosixPattern& operator=(const PosixPattern&) = delete;
  ~PosixPattern() override { regfree(&compiled_); }

  bool search(const std::string& text, std::size_t from, bool advance) override {
    if (text.size() >= INT_MAX) throw RuntimeError("a string of 2 GiB is too long to search");
    const ClassicLocale classic;
    spans_[0] = {static_cast<regoff_t>(from), static_cast<regoff_t>(text.size())};
    if (regexec(&compiled_, text.c_str(), spans_.size(), spans_.data(), REG_STARTEND) != 0) {
      return false;
    }
    // The longest match at `from` is empty, so there is no other there.
    if (advance && static_cast<std::size_t>(spans_[0].rm_eo) == from) {
      return from < text.size() && search(text, from + 1, false);
    }
    found.clear();
    for (const auto [start, end] : spans_) {
      const bool tookPart = start >= 0 && end >= start;
      found.push_back(tookPart ? std::string_view(text).substr(start, end - start)
                               : std::string_view());
    }
    return true;
  }

  std::size_t groupNamed(const std::string& /*name*/) const override { return spans_.size(); }

 private:
  regex_t compiled_{};
  std::vector<regmatch_t> spans_;
};

/// `source` is Boost's pattern, or ICU's for `Syntax::Unicode`. PCRE2 would take Boost's anchors
/// and ICU's operations on sets for plain characters, so those are spelt its way, and these
/// refused.
std::string forPcre(const std::string& source, Syntax syntax) {
  constexpr std::string_view anchors = "<>`'";
  constexpr std::array spellings{R"((?:\b(?=\w)))", R"((?:\b(?<=\w)))", R"(\A)", R"(\z)"};
  const bool icu = syntax == Syntax::Unicode;
  std::string result;
  bool inSet = false;
  for (std::string_view rest = source; !rest.empty();) {
    const auto through = [&](std::string_view end) {
      return std::min(rest.find(end, 2), rest.size()) + end.size();
    };
    std::size_t size = 1;
    if (rest.starts_with("\\Q")) {
      size = through("\\E");
    } else if (rest[0] == '\\' && rest.size() > 1) {
      size = 2;
      if (!icu && !inSet && anchors.find(rest[1]) != std::string_view::npos) {
        result += spellings[anchors.find(rest[1])];
        rest.remove_prefix(size);
        continue;
      }
    } else if (!inSet) {
      inSet = rest[0] == '[';
      // A bracket that comes first in a set is one of its characters.
      size = rest.starts_with("[]") ? 2 : rest.starts_with("[^]") ? 3 : 1;
    } else if (rest.starts_with("[:") && rest.find(":]") != std::string_view::npos) {
      size = through(":]");
    } else if (icu && (rest[0] == '[' || rest.starts_with("&&") || rest.starts_with("--\\"))) {
      throw badPattern(source,
                       R"(sets cannot be combined: write (?![aeiou])[a-z], or \[ for a bracket)");
    } else {
      inSet = rest[0] != ']';
    }
    result += rest.substr(0, size);
    rest.remove_prefix(std::min(size, rest.size()));
  }
  return result;
}

class PerlPattern final : public Pattern {
 public:
  PerlPattern(const std::string& source, Syntax syntax) {
    // \C could split a character.
    const std::uint32_t options =
        (syntax == Syntax::Perl ? 0 : PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C) |
        (syntax == Syntax::Unicode ? 0 : PCRE2_MULTILINE | PCRE2_DOTALL) |
        (syntax == Syntax::Perl ? PCRE2_NEVER_UTF : 0);
    int error = 0;
    std::size_t offset = 0;
    const std::unique_ptr<pcre2_compile_context, void (*)(pcre2_compile_context*)> context(
        pcre2_compile_context_create(nullptr), pcre2_compile_context_free);
    if (!context) throw std::bad_alloc();
    // Among bytes, Unicode's line ends would include 0x85, which is part of many a character.
    pcre2_set_newline(context.get(),
                      syntax == Syntax::Perl ? PCRE2_NEWLINE_ANYCRLF : PCRE2_NEWLINE_ANY);
    const std::string own = forPcre(source, syntax);
    code_.reset(pcre2_compile(unitsOf(own), own.size(), options, &error, &offset, context.get()));
    if (!code_) {
      throw badPattern(source, messageOf(error) + " at offset " + std::to_string(offset));
    }
    // Where this fails, the interpreter serves.
    pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE);
    match_.reset(pcre2_match_data_create_from_pattern(code_.get(), nullptr));
    if (!match_) throw std::bad_alloc();
  }

  bool search(const std::string& text, std::size_t from, bool advance) override {
    const auto run = [&](std::uint32_t options) {
      options |= PCRE2_NO_UTF_CHECK | (advance ? PCRE2_NOTEMPTY_ATSTART : 0);
      return pcre2_match(code_.get(), unitsOf(text), text.size(), from, options, match_.get(),
                         nullptr);
    };
    int count = run(0);
    if (count == PCRE2_ERROR_JIT_STACKLIMIT) count = run(PCRE2_NO_JIT);
    if (count == PCRE2_ERROR_NOMATCH) return false;
    if (count < 0) throw RuntimeError("a regular expression gave up: " + messageOf(count));

    const std::size_t* span = pcre2_get_ovector_pointer(match_.get());
    found.assign(pcre2_get_ovector_count(match_.get()), {});
    for (int group = 0; group < count; ++group, span += 2) {
      if (span[0] == PCRE2_UNSET) continue;
      found[group] = std::string_view(text).substr(span[0], span[1] - span[0]);
    }
    return true;
  }

  std::size_t groupNamed(const std::string& name) const override {
    const int number = pcre2_substring_number_from_name(code_.get(), unitsOf(name));
    return number < 0 ? SIZE_MAX : number;
  }

 private:
  static PCRE2_SPTR unitsOf(const std::string& text) {
    return reinterpret_cast<PCRE2_SPTR>(text.c_str());
  }

  static std::string messageOf(int error) {
    std::array<PCRE2_UCHAR, 200> message{};
    pcre2_get_error_message(error, message.data(), message.size());
    return reinterpret_cast<const char*>(message.data());
  }

  std::unique_ptr<pcre2_code, void (*)(pcre2_code*)> code_{nullptr, pcre2_code_free};
  std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match_{nullptr,
                                                                        pcre2_match_data_free};
};

}  // namespace

Pattern& Pattern::of(const std::string& source, Syntax syntax) {
  // By thread, since the C library locks a pattern while it searches.
  thread_local std::array<std::unordered_map<std::string, std::unique_ptr<Pattern>>, 4> caches;
  auto& cache = caches[static_cast<std::size_t>(syntax)];
  if (const auto known = cache.find(source); known != cache.end()) return *known->second;

  // Patterns that come from the data must not fill the memory.
  if (cache.size() >= 512) cache.erase(cache.begin());
  std::unique_ptr<Pattern> pattern;
  if (syntax == Syntax::Posix) {
    pattern = std::make_unique<PosixPattern>(source);
  } else {
    pattern = std::make_unique<PerlPattern>(source, syntax);
  }
  return *(cache[source] = std::move(pattern));
}

}  // namespace weir::spl
