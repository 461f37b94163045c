// Mutates SQL scripts, by tokens and by bytes. Each must be refused with a `Mistake`, or run to its
// end or to an error in its data.

#include <gtest/gtest.h>

#include <algorithm>

#include "fuzz/fuzzer.h"
#include "fuzz/sql_scripts.h"
#include "sql/bind/aggregates.h"
#include "sql/queries/script.h"
#include "sql/syntax/parse.h"
#include "support/sql_script.h"
#include "weir/runtime/errors.h"

namespace weir::test {
namespace {

using sql::syntax::Token;

std::vector<Token> tokensOf(sql::Source& source) { return sql::syntax::tokenize(source, {}); }

class SqlMutator {
 public:
  SqlMutator() : scripts_(recordedScripts()), recorded_(scripts_.size()) {
    std::ranges::move(ownScripts(), std::back_inserter(scripts_));
    for (const SqlScript& script : scripts_) {
      sql::Source source{"", script.text};
      Lexemes& lexemes = lexemes_.emplace_back();
      for (const Token& token : tokensOf(source))
        lexemes.push_back({std::string(token.span.text()), roleOf(token)});
      for (std::size_t i = 0; i + 1 < lexemes.size(); ++i) {
        if (lexemes[i + 1].text == "(" && std::ranges::binary_search(functions_, lexemes[i].text))
          lexemes[i].role = Role::Function;
      }
    }
  }

  SqlScript mutant(Mutator& random) const {
    const std::size_t chosen = anyScript(random);
    Lexemes lexemes = lexemes_[chosen];
    for (std::size_t edits = random.oneIn(4) ? 1 + random.below(4) : 1; edits > 0; --edits)
      edit(lexemes, lexemes_[random.oneIn(2) ? chosen : anyScript(random)], random);
    std::string text;
    for (const Lexeme& lexeme : lexemes) text += lexeme.text + ' ';
    if (random.oneIn(8)) text = random.text({text}, {"'", "`", "\"", "--", "/*", "${x}", "U&'\\"});
    return {text, scripts_[chosen].files};
  }

  /// Whether it can name only files of the working folder, and no server, terminal or endless
  /// table.
  bool staysInItsFolder(const std::string& text) const {
    sql::Source source{"", text};
    // For each open parenthesis, whether it has only a function's arguments so far.
    std::vector<bool> isInCall{false};
    std::string previous;
    for (const Token& token : tokensOf(source)) {
      for (const char* word : {"kafka", "datagen", "print", "monitor", "file:"}) {
        if (token.text.find(word) != std::string::npos) return false;
      }
      if (token.key == "(") isInCall.push_back(std::ranges::binary_search(functions_, previous));
      if (token.key == ")" && isInCall.size() > 1) isInCall.pop_back();
      for (const char* word : {"FROM", "JOIN", "TABLE", "=", "=>", ";"}) {
        if (token.key == word) isInCall.back() = false;
      }
      const bool mayBePath = !isInCall.back() && (token.kind == Token::Kind::String ||
                                                  token.kind == Token::Kind::QuotedName);
      if (mayBePath &&
          (token.text.find('/') != std::string::npos || token.text.find_first_of(".-~[{\\") == 0))
        return false;
      previous = token.key;
    }
    return true;
  }

 private:
  /// What may stand in for what, and still get past the parser.
  enum class Role : std::uint8_t { Name, Keyword, Function, Literal, Operator, Punctuation };

  struct Lexeme {
    std::string text;
    Role role;
  };
  using Lexemes = std::vector<Lexeme>;

  static Role roleOf(const Token& token) {
    if (token.kind == Token::Kind::Word)
      return token.text == token.key ? Role::Keyword : Role::Name;
    if (token.kind == Token::Kind::QuotedName) return Role::Name;
    if (token.kind == Token::Kind::Symbol && token.key.find_first_of("+-*/%<>=|") == 0)
      return Role::Operator;
    return token.kind == Token::Kind::Symbol || token.kind == Token::Kind::End ? Role::Punctuation
                                                                               : Role::Literal;
  }

  std::size_t anyScript(Mutator& random) const {
    return random.oneIn(4) ? recorded_ + random.below(scripts_.size() - recorded_)
                           : random.below(recorded_);
  }

  /// A few lexemes from `from` on, with their parentheses closed.
  static std::string phraseAt(const Lexemes& lexemes, std::size_t from) {
    std::string text;
    int depth = 0;
    for (std::size_t i = from; i < lexemes.size(); ++i) {
      const std::string& word = lexemes[i].text;
      if (depth == 0 &&
          (word == ")" || word == "," || word == ";" || word == "AS" || word == "FROM"))
        break;
      depth += static_cast<int>(word == "(") - static_cast<int>(word == ")");
      text += word + ' ';
    }
    return text;
  }

  static std::string wrapped(const std::string& operand, Mutator& random) {
    static const Texts forms{"(SELECT $)",
                             "(SELECT $ LIMIT 1)",
                             "(SELECT $ UNION SELECT NULL EXCEPT SELECT NULL)",
                             "(SELECT MAX(z) FROM (VALUES ($)) v(z))",
                             "(SELECT z FROM UNNEST(ARRAY[$]) u(z))",
                             "(SELECT DISTINCT $ FROM (VALUES 1, 2) v(z) GROUP BY CUBE (z))",
                             "CASE WHEN $ IN (SELECT $) THEN $ END",
                             "MAX($)",
                             "FIRST_VALUE($)",
                             "MAX($) OVER ()",
                             "LAG($) OVER (ORDER BY $)",
                             "MIN($) OVER (PARTITION BY $ ORDER BY PROCTIME())",
                             "COALESCE(NULL, $)",
                             "NULLIF($, $)",
                             "ARRAY[$][1]",
                             "MAP[$, $][$]",
                             "IF(RAND(1) < 2, $, NULL)"};
    std::string text;
    for (const char c : random.among(forms)) c == '$' ? text += operand : text += c;
    return text;
  }

  void edit(Lexemes& lexemes, const Lexemes& donor, Mutator& random) const {
    static const Texts values{"NULL",
                              "0",
                              "-1",
                              "1",
                              "2147483647",
                              "9223372036854775807",
                              "-9223372036854775808",
                              "1e308",
                              "0.5",
                              "99999999999999999999999999999999999999",
                              "''",
                              "'é'",
                              "x'ff'",
                              "TRUE",
                              "*",
                              "ARRAY[NULL]",
                              "MAP[1, NULL]",
                              "ROW(1, NULL)",
                              "DATE '0001-01-01'",
                              "TIMESTAMP '9999-12-31 23:59:59.999999999'",
                              "INTERVAL '0' SECOND",
                              "INTERVAL '99' YEAR",
                              "COUNT(*)",
                              "(SELECT 1)",
                              "(SELECT NULL)",
                              "ROW_NUMBER() OVER ()",
                              "CAST(NULL AS INT)",
                              "CAST('NaN' AS DOUBLE)",
                              "RAND(1)"};
    // Most scripts begin with their tables, where an edit shows less.
    const auto firstQuery = std::ranges::find(lexemes, "SELECT", &Lexeme::text) - lexemes.begin();
    const std::size_t least = random.oneIn(6) || firstQuery == std::ssize(lexemes) ? 0 : firstQuery;
    const auto seek = [&](const Lexemes& within, std::size_t first, const auto& fits) {
      std::size_t place = first + random.below(within.size() - first);
      for (int tries = 0; tries < 50 && !fits(within[place].role); ++tries)
        place = first + random.below(within.size() - first);
      return place;
    };
    const std::size_t how = std::min<std::size_t>(random.below(16), 12),
                      length = 1 + random.below(2) * random.below(8);
    const std::size_t at = seek(lexemes, least, [&](Role role) {
      if (how < 2) return true;
      return how < 7 || how == 12 ? role == Role::Name || role == Role::Literal
                                  : role != Role::Punctuation;
    });
    Lexeme& target = lexemes[at];
    if (how == 0) {
      for (std::size_t i = at; i < std::min(at + length, lexemes.size()); ++i)
        lexemes[i].text.clear();
    } else if (how == 1) {
      for (std::size_t i = random.below(donor.size()), end = std::min(i + length, donor.size());
           i < end; ++i)
        target.text += ' ' + donor[i].text;
    } else if (how < 5) {
      target.text = random.among(values);
    } else if (how == 5) {
      target.text =
          phraseAt(donor, seek(donor, 0, [](Role role) { return role == Role::Function; }));
    } else if (how == 12) {
      // These mostly keep the type, and so reach the planner.
      target.text = wrapped(target.text, random);
    } else if (how == 6) {
      target.text = random.among(functions_) + '(' + target.text;
      for (std::size_t more = random.below(3); more > 0; --more)
        target.text += ", " + random.among(values);
      target.text += ')';
    } else {
      const Lexemes& source = target.role == Role::Name ? lexemes : donor;
      target.text = source[seek(source, 0, [&](Role role) { return role == target.role; })].text;
    }
  }

  static Texts sortedFunctions() {
    Texts names = sql::functionNames();
    std::ranges::copy(sql::aggregateNames(), std::back_inserter(names));
    std::ranges::sort(names);
    return names;
  }

  Texts functions_ = sortedFunctions();
  std::vector<SqlScript> scripts_;
  std::size_t recorded_;
  std::vector<Lexemes> lexemes_;
};

/// Whether an exception that stopped a job blames its data or its files.
bool blamesInput(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const OperatorError& wrapper) {
    return blamesInput(wrapper.cause());
  } catch (const DataError&) {
    return true;
  } catch (const IoError&) {
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

/// Returns whether it ran to its end.
bool runMutant(const SqlScript& script, sql::Mode mode, const RunOptions& options) {
  const sql::WorkFolder folder;
  for (const auto& [name, content] : script.files) folder.write(name, content);
  bool isRunning = false;
  try {
    LeftTable result;
    forEachPlan(script.text, mode, result, [&](const sql::Plan& plan) {
      EXPECT_NE(plan.explain(), "");
      if (!plan.isFinite) return;
      isRunning = true;
      Graph graph;
      plan.addTo(graph);
      graph.run(options);
      isRunning = false;
    });
    return true;
  } catch (const std::exception& error) {
    const bool isFitting = isRunning ? blamesInput(std::current_exception())
                                     : dynamic_cast<const sql::Mistake*>(&error) != nullptr;
    EXPECT_TRUE(isFitting) << (isRunning ? "running" : "planning") << " throws: " << error.what()
                           << '\n'
                           << script.text;
    return false;
  }
}

TEST(Fuzz, Sql) {
  const SqlMutator scripts;
  fuzz("sql", 4000, [&](Mutator& random) {
    const SqlScript script = scripts.mutant(random);
    if (!scripts.staysInItsFolder(script.text)) {
      sql::Source source{"job.sql", script.text};
      sql::syntax::parse(source, {});
      return false;
    }
    const sql::Mode mode =
        random.oneOf({sql::Mode::Automatic, sql::Mode::Streaming, sql::Mode::Flink});
    return runMutant(script, mode, {.batchSize = random.below(3)});
  });
}

TEST(Fuzz, SqlThatCouldLeaveItsFolderIsNotRun) {
  const SqlMutator scripts;
  for (const char* text :
       {"SELECT * FROM '/a.csv'", "SELECT * FROM t, ('..')", "TABLE '-'",
        "SELECT ABS((SELECT 1 FROM t, 'a/b'))", "SELECT * FROM U&'\\002Fa'",
        "CREATE TABLE t WITH ('connector' = 'kafka')", "CREATE TABLE t WITH ('path' = 'file:..')"})
    EXPECT_FALSE(scripts.staysInItsFolder(text)) << text;
  EXPECT_TRUE(scripts.staysInItsFolder("SELECT REPLACE(s, '/', '-') FROM 'a.csv'"));
}

TEST(Fuzz, SqlStartsFromScriptsThatRun) {
  for (const SqlScript& script : ownScripts())
    EXPECT_TRUE(runMutant(script, sql::Mode::Automatic, {})) << script.text;
}

}  // namespace
}  // namespace weir::test
