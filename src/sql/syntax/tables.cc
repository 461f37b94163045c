// FROM: tables, joins, window functions and MATCH_RECOGNIZE.

#include <algorithm>

#include "sql/syntax/parser.h"

namespace weir::sql::syntax {
namespace {

/// The names of a window function's intervals, in order. Empty for any other function.
std::vector<std::string> intervalNamesOf(const std::string& function) {
  if (function == "TUMBLE") return {"SIZE", "OFFSET"};
  if (function == "HOP") return {"SLIDE", "SIZE", "OFFSET"};
  if (function == "CUMULATE") return {"STEP", "SIZE", "OFFSET"};
  if (function == "SESSION") return {"GAP"};
  return {};
}

}  // namespace

// joins = table {("," | joinOperator) table [ON term | USING "(" names ")"]}
TablePtr Parser::joins(bool takesCommas) {
  Level level(*this);
  for (TablePtr left = aliasedTable();; level.deepen()) {
    Table join{.kind = Table::Kind::Join, .span = here(), .left = left};
    const bool isCross = (takesCommas && accept(",")) || accept("CROSS JOIN");
    if (!isCross && !joinOperator(join)) return left;
    join.span = since(join.span);
    join.right = aliasedTable();
    if (!isCross && !join.isNatural) {
      if (accept("USING")) {
        join.usingColumns = nameList();
      } else if (accept("ON")) {
        join.condition = term();
      } else if (!join.right->isLateral) {
        fail("ON or USING", "to pair every row with every other, write CROSS JOIN");
      }
    }
    left = std::make_shared<const Table>(std::move(join));
  }
}

// joinOperator = [NATURAL | ASOF] [INNER | (LEFT | RIGHT | FULL) [OUTER] | SEMI | ANTI] JOIN
bool Parser::joinOperator(Table& join) {
  const std::size_t start = next_;
  join.isNatural = accept("NATURAL");
  join.isAsOf = accept("ASOF");
  const std::string word = acceptOneOf({"INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"});
  if (word == "LEFT" || word == "RIGHT" || word == "FULL") accept("OUTER");
  if (next_ == start && !sees("JOIN")) return false;
  expect("JOIN");
  if (word == "LEFT") join.joinType = JoinType::Left;
  if (word == "RIGHT") join.joinType = JoinType::Right;
  if (word == "FULL") join.joinType = JoinType::Full;
  if (word == "SEMI") join.joinType = JoinType::Semi;
  if (word == "ANTI") join.joinType = JoinType::Anti;
  return true;
}

// table = primary [hints] [FOR SYSTEM_TIME AS OF term] [alias] [MATCH_RECOGNIZE ... [alias]]
// alias = [AS] name ["(" names ")"]
TablePtr Parser::aliasedTable() {
  Table table = tablePrimary();
  table.span = since(table.span);
  table.hinted = hints("OPTIONS");
  if (accept("FOR")) {
    expect("SYSTEM_TIME AS OF");
    table.asOf = term();
  }
  const auto named = [&] {
    if (std::optional<Name> given = alias()) {
      table.alias = std::move(given);
      if (sees("(")) table.columnAliases = nameList();
    }
    if (table.hinted.empty()) table.hinted = hints("OPTIONS");
    return std::make_shared<const Table>(std::move(table));
  };
  TablePtr input = named();
  if (!sees("MATCH_RECOGNIZE")) return input;
  table = {.kind = Table::Kind::Match, .span = here(), .left = input, .recognition = recognition()};
  return named();
}

// primary = path | string | [LATERAL] "(" query ")" | "(" joins ")" | windowFunction
//         | [LATERAL] TABLE "(" windowFunction ")" | UNNEST "(" terms ")" [WITH ORDINALITY]
Table Parser::tablePrimary() {
  Table table{.span = here(), .isLateral = accept("LATERAL")};
  if (seesString()) {
    table.kind = Table::Kind::File;
    table.path = {{stringLiteral("a file"), table.span}};
  } else if (seesQueryInParentheses()) {
    take();
    table.kind = Table::Kind::Derived;
    table.query = query();
    expect(")");
  } else if (accept("(") || accept("TABLE (")) {
    table = *joins(false);
    expect(")");
  } else if (accept("UNNEST (")) {
    table.kind = Table::Kind::Unnest;
    table.isLateral = true;
    table.arguments = commaList(&Parser::term);
    expect(")");
    table.hasOrdinality = accept("WITH ORDINALITY");
  } else if (seesName() && sees("(", 1)) {
    return windowFunction();
  } else {
    table.path = path("a table");
  }
  return table;
}

// windowFunction = name "(" argument {"," argument} ")"
// argument = [name "=>"] (input | DESCRIPTOR "(" name ")" | term)
Table Parser::windowFunction() {
  const Level level(*this);
  Table function{.kind = Table::Kind::Windowed, .span = here(), .path = {name()}};
  Name& called = function.path[0];
  const std::vector<std::string> intervals = intervalNamesOf(called.text = inCapitals(called.text));
  if (intervals.empty()) {
    throw Mistake(called.span, "there is no table function " + quote(called.span.text()),
                  "those are TUMBLE, HOP, CUMULATE, SESSION and UNNEST");
  }
  std::vector<std::string> names{"DATA", "TIMECOL"};
  names.insert(names.end(), intervals.begin(), intervals.end());
  function.arguments.resize(intervals.size());
  take();
  std::size_t place = 0;
  do {
    if (sees("=>", 1)) {
      place = std::ranges::find(names, inCapitals(peek().text)) - names.begin();
      if (place == names.size()) fail(listOf(names));
      next_ += 2;
    }
    if (place == 0) {
      windowInput(function);
    } else if (place == 1) {
      const bool isWrapped = accept("DESCRIPTOR (");
      function.timeColumn = name("a column, as in DESCRIPTOR(ts)");
      if (isWrapped) expect(")");
    } else {
      if (place >= names.size()) fail("no more arguments");
      function.arguments[place - 2] = term();
    }
    ++place;
  } while (accept(","));
  expect(")");
  if (!function.arguments.back() && names.back() == "OFFSET") function.arguments.pop_back();
  if (!function.left || function.timeColumn.text.empty() ||
      std::ranges::count(function.arguments, nullptr) > 0) {
    std::erase(names, "OFFSET");
    throw Mistake(since(function.span), called.text + " needs " + listOf(names, "and"),
                  "as in TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '1' MINUTE)");
  }
  return function;
}

// input = [TABLE] primary [PARTITION BY (name | "(" names ")")]
void Parser::windowInput(Table& function) {
  if (!sees("TABLE (") || seesQuery(1)) accept("TABLE");
  function.left = std::make_shared<const Table>(tablePrimary());
  if (!accept("PARTITION BY")) return;
  if (sees("(")) {
    function.partitionBy = groupingSet();
    return;
  }
  do {
    function.partitionBy.push_back(term());
  } while (!sees(", DESCRIPTOR") && !sees("=>", 2) && peek(3).kind != Token::Kind::String &&
           !sees("INTERVAL", 3) && accept(","));
}

// hints = "/*+" {name ["(" ... ")"] [","]} "*/". The others only steer Flink's planner.
std::vector<Option> Parser::hints(std::string_view wanted) {
  std::vector<Option> found;
  if (!accept("/*+")) return found;
  while (!accept("*/")) {
    if (accept(wanted)) {
      found = options();
    } else {
      take();
    }
  }
  return found;
}

// recognition = MATCH_RECOGNIZE "(" [PARTITION BY ...] ORDER BY ... [MEASURES selected {"," ...}]
//     [ONE ROW PER MATCH] [AFTER MATCH SKIP skip] PATTERN "(" element {element} ")" [WITHIN term]
//     [DEFINE name AS term {"," ...}] ")"
std::shared_ptr<const Recognition> Parser::recognition() {
  using enum Recognition::Skip;
  Recognition clause{take().span};
  expect("(");
  clause.partitionBy = partitionBy();
  clause.orderBy = orderBy();
  if (accept("MEASURES")) {
    do {
      acceptOneOf({"FINAL", "RUNNING"});
      const TermPtr measure = term();
      accept("AS");
      clause.measures.push_back({measure, name("the measure's name")});
    } while (accept(","));
  }
  if (sees("ALL ROWS")) throw Mistake(here(), "a match gives one row", "write ONE ROW PER MATCH");
  accept("ONE ROW PER MATCH");
  if (accept("AFTER")) {
    expect("MATCH SKIP");
    const std::string skip =
        expectOneOf({"PAST LAST ROW", "TO NEXT ROW", "TO FIRST", "TO LAST", "TO"});
    clause.skip = skip == "PAST LAST ROW" ? PastLastRow
                  : skip == "TO NEXT ROW" ? ToNextRow
                  : skip == "TO FIRST"    ? ToFirst
                                          : ToLast;
    if (clause.skip >= ToFirst) clause.skipTarget = name("a variable of the pattern");
  }
  expect("PATTERN (");
  do {
    patternElement(clause.pattern);
  } while (!accept(")"));
  if (accept("WITHIN")) clause.within = term();
  if (accept("DEFINE")) {
    do {
      const Name variable = name("a variable of the pattern");
      expect("AS");
      clause.definitions.push_back({term(), variable});
    } while (accept(","));
  }
  expect(")");
  return std::make_shared<const Recognition>(std::move(clause));
}

// element = name [("*" | "+" | "?" | "{" [n] ["," [m]] "}") ["?"]] | "(" element {element} ")"
void Parser::patternElement(std::vector<PatternElement>& pattern) {
  constexpr std::size_t unbounded = SIZE_MAX, repeatsMax = 1'000'000;
  const bool isGroup = accept("(");
  if (isGroup) {
    const Level level(*this);
    do {
      patternElement(pattern);
    } while (!accept(")"));
    if (!sees("*") && !sees("+") && !sees("?") && !sees("{")) return;
  }
  if (isGroup || sees("|") || sees("PERMUTE (")) {
    throw Mistake(here(),
                  "a pattern is a sequence of variables, with no repeated groups or alternatives",
                  "define one variable with OR");
  }
  PatternElement& element = pattern.emplace_back(PatternElement{name("a variable")});
  const std::string quantifier = acceptOneOf({"*", "+", "?", "{"});
  if (quantifier.empty()) return;
  if (quantifier == "{") {
    element.least = element.most = sees(",") ? 0 : wholeNumber(repeatsMax);
    if (accept(",")) element.most = sees("}") ? unbounded : wholeNumber(repeatsMax);
    expect("}");
  } else {
    element.least = quantifier == "+";
    element.most = quantifier == "?" ? 1 : unbounded;
  }
  element.isReluctant = accept("?");
}

}  // namespace weir::sql::syntax
