// LIKE and SIMILAR TO.

#include <utility>
#include <vector>

#include "io/text/ascii.h"
#include "sql/functions/characters.h"
#include "sql/functions/compiled.h"
#include "sql/functions/patterns/regex.h"
#include "sql/functions/tables.h"
#include "sql/functions/text/search.h"

namespace weir::sql {
namespace {

/// A pattern and its escape character as one text, so that one compiled form is kept for both. A
/// backslash then makes the next byte literal.
std::string withBackslashes(std::string_view pattern, std::optional<std::string_view> escape) {
  if (escape && characterCount(*escape) != 1) throw Failure("ESCAPE takes one character");
  std::string text;
  while (!pattern.empty()) {
    // With no ESCAPE, Flink lets a backslash stand before an underscore.
    const bool escapes =
        escape ? consume(pattern, *escape) : pattern.starts_with("\\_") && consume(pattern, "\\");
    if (escapes && pattern.empty()) throw Failure("the pattern ends in its escape character");
    if (escapes || pattern[0] == '\\') text += '\\';
    text += takeCharacter(pattern);
  }
  return text;
}

class LikePattern {
 public:
  static LikePattern compile(std::string_view pattern) {
    LikePattern like;
    like.stretches_.emplace_back(1);
    for (std::size_t i = 0; i < pattern.size(); ++i) {
      if (pattern[i] == '%') {
        like.stretches_.emplace_back(1);
      } else if (pattern[i] == '_') {
        like.stretches_.back().emplace_back();
      } else {
        like.stretches_.back().back() += pattern[pattern[i] == '\\' ? ++i : i];
      }
    }
    return like;
  }

  /// A stretch has a fixed number of characters, so the first place where it fits is the best.
  bool matches(std::string_view text) const {
    if (!take(stretches_.front(), text)) return false;
    if (stretches_.size() == 1) return text.empty();
    for (std::size_t i = 1; i + 1 < stretches_.size(); ++i)
      if (!seek(stretches_[i], false, text)) return false;
    const Stretch& last = stretches_.back();
    return last.size() == 1 ? text.ends_with(last[0]) : seek(last, true, text);
  }

 private:
  /// What lies between two "%": literals, with a "_" between each two.
  using Stretch = std::vector<std::string>;

  static bool take(const Stretch& stretch, std::string_view& text) {
    for (const std::string& literal : stretch) {
      if (&literal != stretch.data() && takeCharacter(text).empty()) return false;
      if (!consume(text, literal)) return false;
    }
    return true;
  }

  static bool seek(const Stretch& stretch, bool atEnd, std::string_view& text) {
    for (std::size_t found = 0; (found = findPart(text, stretch[0])) != notFound;) {
      text.remove_prefix(found);
      if (std::string_view rest = text; take(stretch, rest) && (!atEnd || rest.empty())) {
        text = rest;
        return true;
      }
      if (takeCharacter(text).empty()) break;
    }
    return false;
  }

  std::vector<Stretch> stretches_;
};

class SimilarPattern {
 public:
  static SimilarPattern compile(std::string_view pattern) {
    std::string text = "(?s)\\A(?:";
    for (bool inClass = false; !pattern.empty();) {
      const std::size_t namedEnd =
          inClass && pattern.starts_with("[:") ? pattern.find(":]") : notFound;
      if (namedEnd != notFound) {
        for (const char c : pattern.substr(0, namedEnd + 2)) text += toLower(c);
        pattern.remove_prefix(namedEnd + 2);
        continue;
      }
      const bool isLiteral =
          consume(pattern, "\\") || (!inClass && (pattern[0] == '$' || pattern[0] == '^'));
      const std::string_view character = takeCharacter(pattern);
      if (isLiteral) {
        text += "\\Q" + std::string(character) + "\\E";
      } else {
        if (character == "[" || character == "]") inClass = character == "[";
        text += inClass ? character : character == "%" ? ".*" : character == "_" ? "." : character;
      }
    }
    SimilarPattern similar;
    similar.regex_ = Regex::compile(text + ")\\z");
    if (!similar.regex_.isValid()) throw Failure("the pattern of SIMILAR TO is not well formed");
    return similar;
  }

  bool matches(std::string_view text) const { return Matches(regex_, text).next(); }

 private:
  Regex regex_;
};

template <class Pattern>
ExpressionPtr bindMatch(Call& call) {
  if (call.constant(1) != nullptr && (call.size() == 2 || call.constant(2) != nullptr)) {
    const auto escape =
        call.size() > 2 ? std::optional<std::string_view>(call.constant(2)->text()) : std::nullopt;
    const Pattern pattern = failureAsMistake(
        call, [&] { return Pattern::compile(withBackslashes(call.constant(1)->text(), escape)); });
    return call.strict(Type::Boolean, [pattern](Arguments arguments, Value& result) {
      result.setBoolean(pattern.matches(arguments.text(0)));
    });
  }
  call.mayFail = true;
  return call.strict(Type::Boolean, [](Arguments arguments, Value& result) {
    const auto escape = arguments.size() > 2 ? std::optional(arguments.text(2)) : std::nullopt;
    const auto pattern =
        recentlyCompiled(Pattern::compile, withBackslashes(arguments.text(1), escape));
    result.setBoolean(pattern->matches(arguments.text(0)));
  });
}

}  // namespace

FunctionTable likeFunctions() {
  static constexpr Function table[] = {
      {"LIKE", "STRING, STRING [, STRING]", bindMatch<LikePattern>},
      {"SIMILAR TO", "STRING, STRING [, STRING]", bindMatch<SimilarPattern>},
  };
  return table;
}

}  // namespace weir::sql
