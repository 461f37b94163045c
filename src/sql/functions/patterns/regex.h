#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct pcre2_real_code_8;

namespace weir::sql {

/// A regular expression in Java's syntax, as far as PCRE2 shares it. Threads may share one.
class Regex {
 public:
  /// One that does not compile matches nothing.
  static Regex compile(std::string_view pattern);

  bool isValid() const { return code_ != nullptr; }
  std::size_t groupCount() const { return groupCount_; }

 private:
  friend class Matches;
  std::shared_ptr<pcre2_real_code_8> code_;
  std::size_t groupCount_ = 0;
  bool isJitted_ = false;
};

/// The matches in one text, from left to right. A thread can read the groups only of its latest.
class Matches {
 public:
  Matches(const Regex& regex, std::string_view text);

  /// Whether there is another. Throws `Failure` if the search takes too many steps.
  bool next();

  /// Group 0 is the whole match. Empty if there is no such group, or if it took no part.
  std::optional<std::string_view> group(std::size_t number) const;
  /// Where the match starts and ends, in bytes.
  std::size_t start() const { return start_; }
  std::size_t end() const { return end_; }

 private:
  const Regex& regex_;
  std::string_view text_;
  /// If the text is not valid UTF-8, a copy with a substitute for each bad byte. PCRE2 can search
  /// such text itself, but in version 10.42 its \S, \W and \D then match only ASCII.
  std::string mended_;
  std::size_t from_ = 0, start_ = 0, end_ = 0;
  const std::size_t* bounds_ = nullptr;
};

}  // namespace weir::sql
