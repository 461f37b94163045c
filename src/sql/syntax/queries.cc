// Queries, but for their FROM clauses.

#include <algorithm>

#include "sql/syntax/parser.h"

namespace weir::sql::syntax {
namespace {

QueryPtr share(Query query) { return std::make_shared<const Query>(std::move(query)); }

}  // namespace

bool Parser::seesQuery(std::size_t ahead) const {
  for (int depth = 0; depth < depthMax && sees("(", ahead); ++depth) ++ahead;
  return sees("SELECT", ahead) || sees("WITH", ahead) || sees("VALUES", ahead);
}

/// Tells `((SELECT 1) UNION (SELECT 2))` from `((SELECT 1) + 2)` and `((SELECT 1) a JOIN b)`.
bool Parser::seesQueryInParentheses() const {
  if (!sees("(") || !seesQuery()) return false;
  std::size_t open = 0;
  while (sees("(", open)) ++open;
  // After each of the inner parentheses has closed, the query must end or go on as a query.
  for (std::size_t ahead = open, depth = open; open > 1 && peek(ahead).kind != Token::Kind::End;
       ++ahead) {
    depth += sees("(", ahead);
    depth -= sees(")", ahead);
    if (depth >= open) continue;
    open = depth;
    bool goesOn = false;
    for (const char* word : {")", "UNION", "INTERSECT", "EXCEPT", "MINUS", "ORDER", "LIMIT"})
      goesOn = goesOn || sees(word, ahead + 1);
    if (!goesOn) return false;
  }
  return true;
}

// query = [WITH commonTable {"," commonTable}] unions [ORDER BY ...]
//         {LIMIT term | OFFSET term [ROWS] | FETCH (FIRST | NEXT) [term] ROWS ONLY}
QueryPtr Parser::query() {
  const Level level(*this);
  const Span start = here();
  std::vector<NamedQuery> with;
  if (sees("WITH RECURSIVE")) throw Mistake(peek(1).span, "a query cannot be recursive");
  if (accept("WITH")) with = commaList(&Parser::commonTable);
  Query whole = setOperations(false);
  whole.with = std::move(with);
  whole.orderBy = orderBy();
  for (;;) {
    if (!whole.limit && accept("LIMIT")) {
      if (!accept("ALL")) whole.limit = term();
    } else if (!whole.offset && accept("OFFSET")) {
      whole.offset = term();
      acceptOneOf({"ROWS", "ROW"});
    } else if (!whole.limit && accept("FETCH")) {
      expectOneOf({"FIRST", "NEXT"});
      whole.limit =
          sees("ROW") || sees("ROWS") ? constant(Value::ofInteger(1), Type::Int, start) : term();
      expectOneOf({"ROWS ONLY", "ROW ONLY"});
    } else {
      break;
    }
  }
  whole.span = since(start);
  return share(std::move(whole));
}

// commonTable = name ["(" names ")"] AS "(" query ")"
NamedQuery Parser::commonTable() {
  NamedQuery table{{name()}};
  if (sees("(")) table.columns = nameList();
  expect("AS (");
  table.query = query();
  expect(")");
  return table;
}

// unions = intersections {(UNION | EXCEPT) [ALL | DISTINCT] intersections}
// intersections = queryPrimary {INTERSECT [ALL | DISTINCT] queryPrimary}
Query Parser::setOperations(bool intersects) {
  using enum SetOperation::Kind;
  Level level(*this);
  const Span start = here();
  const auto operand = [&] { return intersects ? queryPrimary() : setOperations(true); };
  for (Query left = operand();; left.span = since(start)) {
    const std::string word =
        intersects ? acceptOneOf({"INTERSECT"}) : acceptOneOf({"UNION", "EXCEPT", "MINUS"});
    if (word.empty()) return left;
    const SetOperation::Kind kind = intersects ? Intersect : word == "UNION" ? Union : Except;
    const bool keepsAll = acceptOneOf({"ALL", "DISTINCT"}) == "ALL";
    const auto* chain = std::get_if<SetOperation>(&left.body);
    if (kind != Union || chain == nullptr || chain->kind != Union || chain->keepsAll != keepsAll) {
      level.deepen();
      left = {.body = SetOperation{kind, keepsAll, {share(std::move(left))}}};
    }
    std::get<SetOperation>(left.body).operands.push_back(share(operand()));
  }
}

// queryPrimary = select | VALUES row {"," row} | TABLE path | "(" query ")"
Query Parser::queryPrimary() {
  Query primary{here()};
  if (accept("(")) {
    primary.body = query();
    expect(")");
  } else if (accept("VALUES")) {
    primary.body = ValuesList{commaList(&Parser::valuesRow)};
  } else if (accept("TABLE")) {
    primary.body = allOf(aliasedTable());
  } else {
    expect("SELECT");
    primary.body = select(primary);
  }
  primary.span = since(primary.span);
  return primary;
}

QueryPtr Parser::allOf(TablePtr table) const {
  const Span span = table->span;
  return share(
      {.span = span,
       .body = Select{.items = {{finish({Term::Kind::Star, span})}}, .from = std::move(table)}});
}

Terms Parser::valuesRow() {
  if (!accept("(") && !accept("ROW (")) return {term()};
  Terms row = commaList(&Parser::term);
  expect(")");
  return row;
}

// select = SELECT [hints] [ALL | DISTINCT] selected {"," selected} [FROM joins] [WHERE term]
//          [GROUP BY (ALL | element {"," element})] [HAVING term] [WINDOW name AS window {"," ...}]
//          [QUALIFY term] [EMIT ...]
Select Parser::select(Query& owner) {
  Select clauses;
  owner.stateTtls = hints("STATE_TTL");
  clauses.isDistinct = acceptOneOf({"ALL", "DISTINCT"}) == "DISTINCT";
  clauses.items = commaList(&Parser::selected);
  if (accept("FROM")) clauses.from = joins(true);
  if (accept("WHERE")) clauses.where = term();
  if (accept("GROUP")) {
    expect("BY");
    clauses.groupsByAll = accept("ALL");
    if (!clauses.groupsByAll) clauses.groupBy = commaList(&Parser::groupingElement);
  }
  if (accept("HAVING")) clauses.having = term();
  if (accept("WINDOW")) {
    do {
      const Name named = name("a window's name");
      expect("AS");
      clauses.windows.emplace_back(named, window());
    } while (accept(","));
  }
  if (accept("QUALIFY")) clauses.qualify = term();
  if (sees("EMIT")) clauses.emit = emit();
  return clauses;
}

// selected = "*" | term [alias]
Selected Parser::selected() {
  if (sees("*")) return {finish({Term::Kind::Star, take().span})};
  return {term(), alias()};
}

// element = set | (ROLLUP | CUBE) "(" set {"," set} ")" | GROUPING SETS "(" element {"," element}
// ")"
GroupingSets Parser::groupingElement() {
  constexpr std::size_t cubedMax = 8;
  const Level level(*this);
  const Span start = here();
  const std::string word = acceptOneOf({"ROLLUP (", "CUBE (", "GROUPING SETS ("});
  if (word.empty()) return {groupingSet()};
  GroupingSets sets;
  if (word == "GROUPING SETS (") {
    do {
      std::ranges::move(groupingElement(), std::back_inserter(sets));
      if (sets.size() > std::size_t{1} << cubedMax)
        throw Mistake(since(start), "this makes more than 256 grouping sets");
    } while (accept(","));
  } else {
    const GroupingSets parts = commaList(&Parser::groupingSet);
    if (parts.size() > (word == "CUBE (" ? cubedMax : std::size_t{1} << cubedMax))
      throw Mistake(since(start), "this makes more than 256 grouping sets");
    sets.emplace_back();
    for (const Terms& part : parts) {
      const std::size_t count = sets.size();
      for (std::size_t i = word == "CUBE (" ? 0 : count - 1; i < count; ++i) {
        Terms wider = sets[i];
        wider.insert(wider.end(), part.begin(), part.end());
        sets.push_back(std::move(wider));
      }
    }
  }
  expect(")");
  return sets;
}

// set = "(" [term {"," term}] ")" | term
Terms Parser::groupingSet() {
  if (accept("( )")) return {};
  const bool mayBeList = sees("(");
  const TermPtr one = term();
  return mayBeList && one->calls("ROW") ? one->arguments : Terms{one};
}

// emit = EMIT {EVERY term [ROWS] | ALLOW LATENESS term}
Emit Parser::emit() {
  Emit clause{take().span};
  do {
    const bool repeats = expectOneOf({"EVERY", "ALLOW LATENESS"}) == "EVERY";
    const TermPtr amount = term();
    const bool countsRows = repeats && !acceptOneOf({"ROWS", "ROW"}).empty();
    TermPtr& place = countsRows ? clause.everyRows
                     : repeats  ? clause.everyInterval
                                : clause.lateness;
    if (place) throw Mistake(amount->span, "EMIT has such a part already");
    place = amount;
  } while (accept(",") || sees("EVERY") || sees("ALLOW"));
  clause.span = since(clause.span);
  return clause;
}

}  // namespace weir::sql::syntax
