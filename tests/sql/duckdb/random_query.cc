// Where the dialects differ, the text has both spellings, as in {Weir's~DuckDB's}.

#include "sql/duckdb/random_query.h"

#include <algorithm>
#include <array>
#include <random>
#include <string_view>
#include <vector>

namespace weir::test {
namespace {

/// A kind of value is a letter: `w` for whole numbers, `s` for strings, `b` for booleans and `t`
/// for timestamps.
using Kinds = std::string;
using Phrases = std::vector<std::string>;

/// A column, or after GROUP BY a key or an aggregate.
struct Operand {
  std::string text;
  char kind;
  bool isColumn = true;
};
using Operands = std::vector<Operand>;

struct Scope {
  Operands own, outer;
  /// How many levels of queries may lie within an expression.
  int depth = 0;
};

struct From {
  std::string text;
  Operands columns;
};

Operands operator+(Operands left, const Operands& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

std::string listed(const Phrases& items) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : ", ") + item;
  return text;
}

Phrases textsOf(const Operands& operands) {
  Phrases texts;
  for (const Operand& operand : operands) texts.push_back(operand.text);
  return texts;
}

Operands resultColumns(const std::string& prefix, const Kinds& kinds) {
  Operands columns;
  for (const char kind : kinds)
    columns.push_back({prefix + 'c' + std::to_string(columns.size()), kind});
  return columns;
}

std::string inDialect(std::string_view both, bool isWeir) {
  std::string text;
  std::vector<bool> shown{true};
  for (const char c : both) {
    if (c == '{') {
      shown.push_back(shown.back() && isWeir);
    } else if (c == '~') {
      shown.back() = shown[shown.size() - 2] && !isWeir;
    } else if (c == '}') {
      shown.pop_back();
    } else if (shown.back()) {
      text += c;
    }
  }
  return text;
}

class Composer {
 public:
  explicit Composer(std::uint64_t seed) : random_(seed) {}

  RandomQuery statement() {
    const int depth = 1 + static_cast<int>(below(3));
    std::string text;
    if (oneIn(6)) {
      const Kinds kinds = someKinds();
      text = "WITH common AS (" + query(kinds, {}, depth - 1) + ") ";
      commonKinds_ = kinds;
    }
    const Kinds kinds = someKinds();
    text += body(kinds, {}, depth);
    const bool isSorted = oneIn(4);
    if (isSorted) text += " ORDER BY " + totalOrder(resultColumns("", kinds));
    if (isSorted && oneIn(2)) text += limit();
    return {inDialect(text, true), inDialect(text, false), isSorted};
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }
  bool oneIn(std::size_t count) { return below(count) == 0; }
  std::string among(const Phrases& phrases) { return phrases[below(phrases.size())]; }
  std::string number(std::size_t least, std::size_t most) {
    return std::to_string(least + below(most - least + 1));
  }
  std::string alias() { return 'x' + std::to_string(++aliases_); }
  char anyKind() { return "wwwwwssbt"[below(9)]; }

  Kinds someKinds() {
    Kinds kinds = "w";
    for (std::size_t more = below(4); more > 0; --more) kinds += anyKind();
    return kinds;
  }

  // Expressions.

  std::string literal(char kind) {
    if (oneIn(10)) {
      const std::array types{"INT", "STRING", "BOOLEAN", "{TIMESTAMP(3)~TIMESTAMP}"};
      return std::string("CAST(NULL AS ") + types.at(Kinds("wsbt").find(kind)) + ')';
    }
    if (kind == 'w') return number(0, 4);
    if (kind == 's') return among({"'a'", "'b'", "'ab'", "''"});
    if (kind == 'b') return among({"TRUE", "TRUE", "FALSE"});
    return "{CAST(~}TIMESTAMP '2024-01-01 00:00:" + number(10, 20) + "'{ AS TIMESTAMP(3))~}";
  }

  std::string operand(char kind, const Operands& operands) {
    Phrases fitting;
    for (const Operand& each : operands) {
      if (each.kind == kind) fitting.push_back(each.text);
    }
    return fitting.empty() ? literal(kind) : among(fitting);
  }

  /// Replaces `$` and a kind by such an expression. `$x` is `kind`, and `$=` a comparison.
  std::string expand(std::string_view pattern, char kind, const Scope& scope, int levels) {
    std::string text;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
      if (pattern[i] != '$') {
        text += pattern[i];
      } else if (pattern[++i] == '=') {
        text += among({"=", "=", "<>", "<", "<=", ">", ">="});
      } else {
        text += term(pattern[i] == 'x' ? kind : pattern[i], scope, levels);
      }
    }
    return text;
  }

  std::string term(char kind, const Scope& scope, int levels) {
    if (levels <= 0 || oneIn(kind == 'b' ? 8 : 2)) {
      if (oneIn(7)) return literal(kind);
      return operand(kind, !scope.outer.empty() && oneIn(5) ? scope.outer : scope.own);
    }
    if (scope.depth > 0 && queries_ < queriesMax && oneIn(3)) return subquery(kind, scope);
    static const Phrases any{"COALESCE($x, $x)", "NULLIF($x, $x)", "CASE WHEN $b THEN $x END",
                             "CASE WHEN $b THEN $x ELSE $x END",
                             "CASE $w WHEN 1 THEN $x WHEN $w THEN $x ELSE $x END"};
    static const Phrases wholes{"($w + $w)",
                                "($w - $w)",
                                "($w * 2)",
                                "(- $w)",
                                "ABS($w)",
                                "($w {/~//} NULLIF($w, 0))",
                                "($w % 3)",
                                "{CHAR_LENGTH~length}($s)",
                                "CAST(FLOOR($w * 1.5) AS BIGINT)",
                                "EXTRACT(SECOND FROM $t)"};
    static const Phrases strings{"($s || $s)", "UPPER($s)", "SUBSTRING($s FROM 2 FOR 2)",
                                 "CAST($w AS STRING)", "REPLACE($s, 'a', 'bb')"};
    static const Phrases truths{"($x $= $x)",
                                "($w $= $w)",
                                "($w $= $w)",
                                "($b AND $b)",
                                "($b OR $b)",
                                "($b OR $b)",
                                "(NOT $b)",
                                "($x IS NULL)",
                                "($x IS NOT NULL)",
                                "($b IS NOT TRUE)",
                                "($x IS DISTINCT FROM $x)",
                                "($x IS NOT DISTINCT FROM $x)",
                                "($w BETWEEN $w AND $w)",
                                "($x IN ($x, $x))",
                                "($w NOT IN (1, 2, $w))",
                                "($s LIKE 'a%')"};
    if (oneIn(kind == 'b' ? 10 : 3)) return expand(among(any), kind, scope, levels - 1);
    const std::string pattern = kind == 't' ? "($t + INTERVAL '2' SECOND)"
                                            : among(kind == 'w'   ? wholes
                                                    : kind == 's' ? strings
                                                                  : truths);
    return expand(pattern, anyKind(), scope, levels - 1);
  }

  std::string subquery(char kind, const Scope& scope) {
    Operands visible;
    if (!oneIn(4)) {
      for (const Operand& each : oneIn(4) ? scope.own + scope.outer : scope.own) {
        if (each.isColumn) visible.push_back(each);
      }
    }
    const int depth = scope.depth - 1;
    if (kind != 'b') {
      if (oneIn(4))
        return '(' + body({kind}, visible, depth) + " ORDER BY " + totalOrder({{"c0", kind}}) +
               " LIMIT 1)";
      if (!visible.empty() && oneIn(4)) {
        // It has one row at most, which the planner cannot know.
        const From only = stored("versions");
        const std::string value = term(kind, {only.columns, visible}, 1);
        return "(SELECT " + value + " FROM " + only.text + " WHERE " + only.columns[4].text +
               " = " + operand('t', visible) + ')';
      }
      const From from = joined(visible, depth);
      const std::string value = aggregate(kind, {from.columns}, true);
      return "(SELECT " + value + " FROM " + from.text + where({from.columns, visible, depth}) +
             ')';
    }
    const char compared = anyKind();
    const std::string test =
        expand(among({"EXISTS", "NOT EXISTS", "$x IN", "$x NOT IN", "$x $= ANY", "$x $= ALL"}),
               compared, {scope.own}, 1);
    return '(' + test + " (" + query({compared}, visible, depth) + "))";
  }

  std::string aggregate(char kind, const Scope& scope, bool mayBeDistinct,
                        const std::string& over = "") {
    const std::string function = kind == 'w'
                                     ? among({"COUNT", "COUNT", "SUM", "SUM", "MIN", "MAX", "AVG"})
                                     : among({"MIN", "MAX"});
    std::string text = function + '(';
    if (function == "COUNT" && oneIn(2)) {
      text += '*';
    } else {
      if (mayBeDistinct && oneIn(4)) text += "DISTINCT ";
      text += term(function == "COUNT" ? anyKind() : kind, scope, 1);
    }
    text += ')';
    if (oneIn(5)) text += " FILTER (WHERE " + term('b', scope, 1) + ')';
    text += over;
    // The types of sums and averages differ, and their last digits may.
    if (function == "AVG") return "CAST(FLOOR(" + text + " * 4 + 0.0001) AS BIGINT)";
    return function == "SUM" ? "CAST(" + text + " AS BIGINT)" : text;
  }

  std::string direction() {
    const std::string way = among({"", " DESC"});
    return way + among({"", "", " NULLS FIRST", " NULLS LAST"});
  }

  /// Rows that tie in it are the same.
  std::string totalOrder(Operands operands) {
    std::swap(operands[0], operands[below(operands.size())]);
    Phrases keys;
    for (const Operand& each : operands) keys.push_back(each.text + direction());
    return listed(keys);
  }

  std::string limit() {
    const std::string text = " LIMIT " + number(oneIn(8) ? 0 : 1, 6);
    return oneIn(3) ? text + " OFFSET " + number(0, 3) : text;
  }

  std::string partition(const Operands& operands) {
    return oneIn(3) ? "" : "PARTITION BY " + operands[below(operands.size())].text + ' ';
  }

  std::string frame(const std::string& before, const std::string& after) {
    const std::string bounds =
        among({"UNBOUNDED PRECEDING AND CURRENT ROW", "< PRECEDING AND CURRENT ROW",
               "< PRECEDING AND CURRENT ROW", "< PRECEDING AND > FOLLOWING",
               "CURRENT ROW AND UNBOUNDED FOLLOWING", "UNBOUNDED PRECEDING AND > PRECEDING",
               "> FOLLOWING AND < FOLLOWING", "< PRECEDING AND > PRECEDING",
               "UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"});
    std::string text = " BETWEEN ";
    for (const char c : bounds) text += c == '<' ? before : c == '>' ? after : std::string{c};
    return text;
  }

  /// Only one call of a select list may tell equal rows apart, or two could do so differently.
  Operand overCall(const Operands& operands, bool mayCountRows) {
    const Scope scope{operands};
    const char kind = anyKind();
    std::string over = " OVER (" + partition(operands);
    if (mayCountRows && oneIn(2)) {
      over += "ORDER BY " + totalOrder(operands);
      if (oneIn(3))
        return {among({"ROW_NUMBER()", "ROW_NUMBER()", "NTILE(3)"}) + over + ')', 'w', false};
      if (oneIn(2))
        return {expand(among({"LAG($x)", "LEAD($x)", "LAG($x, 2)", "LEAD($x, 2, $x)",
                              "LAG($x, 1, $x)"}),
                       kind, scope, 0) +
                    over + ')',
                kind, false};
      return {aggregate(kind, scope, true, over + " ROWS" + frame("3", "1") + ')'), kind, false};
    }
    if (oneIn(5)) return {aggregate(kind, scope, true, over + ')'), kind, false};
    const Operand& key = operands[below(operands.size())];
    over += "ORDER BY " + key.text + (key.kind == 't' && oneIn(2) ? "" : direction());
    if (oneIn(3)) return {among({"RANK()", "DENSE_RANK()"}) + over + ')', 'w', false};
    if (key.kind == 'w' && oneIn(2)) over += " RANGE" + frame("2", "1");
    if (key.kind == 't' && oneIn(2))
      over += " RANGE" + frame("INTERVAL '4' SECOND", "INTERVAL '1' SECOND");
    return {aggregate(kind, scope, true, over + ')'), kind, false};
  }

  // FROM.

  static Operands storedColumns(const std::string& name) {
    return {{name + ".k", 'w'},
            {name + ".n", 'w'},
            {name + ".s", 's'},
            {name + ".b", 'b'},
            {name + ".ts", 't'}};
  }

  std::string tableName() {
    // It comes once at most, since its joins with itself would take too long.
    if (!hasLarge_ && tables_ < 3 && oneIn(6)) {
      hasLarge_ = true;
      tables_ += 2;
      return "large";
    }
    return ++tables_ > 6 ? "tc" : among({"ta", "ta", "ta", "tb", "tb", "versions", "tc"});
  }

  From stored(const std::string& table) {
    const std::string name = alias();
    return {table + ' ' + name, storedColumns(name)};
  }

  /// A window is `count` slides long.
  From windowed(std::size_t slide, std::size_t count) {
    const std::string table = tableName(), name = alias();
    const auto seconds = [](std::size_t length) {
      return "INTERVAL '" + std::to_string(length) + "' SECOND";
    };
    const std::string call = (count == 1 ? "TUMBLE" : "HOP") + ("(TABLE " + table) +
                             ", DESCRIPTOR(ts), " + (count == 1 ? "" : seconds(slide) + ", ") +
                             seconds(slide * count) + ')';
    const std::string plain =
        "SELECT *, time_bucket(" + seconds(slide) + ", ts, TIMESTAMP '1970-01-01') - i * " +
        seconds(slide) + " AS window_start, window_start + " + seconds(slide * count) +
        " AS window_end FROM " + table + ", range(" + std::to_string(count) + ") r(i)";
    return {
        "{TABLE(" + call + ")~(" + plain + ")} " + name,
        storedColumns(name) + Operands{{name + ".window_start", 't'}, {name + ".window_end", 't'}}};
  }

  /// What a stream does by time alone, which has one answer only where no times are equal.
  From sequenced() {
    ++tables_;
    const std::string name = alias();
    const std::string over = " OVER (" + partition(storedColumns("v")) + "ORDER BY v.ts";
    std::string added, condition;
    if (oneIn(2)) {
      added = "ROW_NUMBER()" + over + among({")", " DESC)"});
      condition = " WHERE r" + among({" = 1", " = 1", " <= 2"});
    } else {
      added = oneIn(3) ? "LAG(v.n)" + over + ')'
                       : aggregate('w', {storedColumns("v")}, true,
                                   over + among({")", " ROWS 2 PRECEDING)"}));
    }
    return {
        "(SELECT * FROM (SELECT *, " + added + " AS r FROM versions v) w" + condition + ") " + name,
        storedColumns(name) + Operands{{name + ".r", 'w'}}};
  }

  /// An aggregate of each window, or its first few rows.
  From perWindow(const From& rows) {
    const std::string name = alias();
    const std::string bounds = listed(textsOf({rows.columns.end() - 2, rows.columns.end()}));
    const std::string head = "(SELECT " + rows.columns[0].text + " AS c0, " + bounds + ", ";
    const Operands columns{{name + ".c0", 'w'},
                           {name + ".c1", 'w'},
                           {name + ".window_start", 't'},
                           {name + ".window_end", 't'}};
    if (oneIn(3))
      return {head + rows.columns[1].text + " AS c1 FROM " + rows.text +
                  " QUALIFY ROW_NUMBER() OVER (PARTITION BY " + bounds + " ORDER BY " +
                  totalOrder(rows.columns) + ") <= 2) " + name,
              columns};
    return {head + aggregate('w', {rows.columns}, true) + " AS c1 FROM " + rows.text +
                " GROUP BY " + rows.columns[0].text + ", " + bounds + ") " + name,
            columns};
  }

  From windowJoin() {
    const auto side = [this] {
      const From rows = windowed(4, 2);
      return oneIn(2) ? perWindow(rows) : rows;
    };
    const From left = side(), right = side();
    std::string text =
        left.text + among({"", " LEFT", " RIGHT", " FULL"}) + " JOIN " + right.text + " ON ";
    for (const std::size_t back : {1, 2})
      text += left.columns[left.columns.size() - back].text + " = " +
              right.columns[right.columns.size() - back].text + " AND ";
    return {text + link(left.columns, right.columns), left.columns + right.columns};
  }

  From derived(const Operands& outer, int depth) {
    const Kinds kinds = someKinds();
    const std::string name = alias();
    return {'(' + query(kinds, outer, depth) + ") " + name, resultColumns(name + '.', kinds)};
  }

  From table(const Operands& outer, int depth) {
    if (!commonKinds_.empty() && tables_ < 4 && !oneIn(3)) {
      tables_ += hasLarge_ ? 3 : 1;
      const std::string name = alias();
      return {"common " + name, resultColumns(name + '.', commonKinds_)};
    }
    if (depth > 0 && queries_ < queriesMax && oneIn(2))
      return derived(oneIn(4) ? outer : Operands(), depth - 1);
    if (oneIn(12)) return sequenced();
    if (!oneIn(8)) return stored(tableName());
    const std::size_t slide = 2 + below(5);
    const From rows = windowed(slide, 1 + below(3));
    return oneIn(2) ? perWindow(rows) : rows;
  }

  std::string link(const Operands& left, const Operands& right) {
    const char kind = oneIn(4) ? anyKind() : 'w';
    std::string text = operand(kind, left);
    text += among({" = ", " = ", " = ", " = ", " < ", " >= ", " <> ", " IS NOT DISTINCT FROM "});
    return '(' + text + operand(kind, right) + ')';
  }

  /// A join of two stored tables by the names of their columns, or by their times.
  From storedJoin() {
    const From left = stored(tableName());
    const std::size_t how = below(3);
    const From right = stored(how == 0 ? "versions" : tableName());
    const std::string sameKey = left.columns[0].text + " = " + right.columns[0].text + " AND ";
    const std::string &time = left.columns[4].text, &other = right.columns[4].text;
    std::string text = left.text;
    text += how == 0 ? among({" ASOF", " ASOF LEFT"}) : among({"", " LEFT", " RIGHT", " FULL"});
    text += " JOIN " + right.text;
    if (how == 0) {
      text += " ON " + (oneIn(4) ? "" : sameKey) + time + among({" >= ", " > "}) + other;
    } else if (how == 1) {
      text += " ON " + sameKey + time + " BETWEEN " + other + " - INTERVAL '3' SECOND AND " +
              other + " + INTERVAL '" + number(0, 6) + "' SECOND";
    } else {
      return {text + among({" USING (k)", " USING (k, s)"}),
              {{"k", 'w', false},
               left.columns[1],
               right.columns[1],
               left.columns[3],
               right.columns[4]}};
    }
    return {text, left.columns + right.columns};
  }

  From joined(const Operands& outer, int depth) {
    if (tables_ < 4 && oneIn(8)) return oneIn(4) ? windowJoin() : storedJoin();
    From from = table(outer, depth);
    while (tables_ < 4 && oneIn(3)) {
      const bool isLateral = depth > 0 && oneIn(4);
      const From right = isLateral ? derived(from.columns, depth - 1)
                                   : table(oneIn(3) ? outer : Operands(), depth);
      const std::string type = isLateral
                                   ? among({"", " LEFT"})
                                   : among({"", "", " LEFT", " LEFT", " RIGHT", " FULL", " CROSS"});
      from.text += type + (isLateral ? " JOIN LATERAL " : " JOIN ") + right.text;
      if (isLateral) {
        from.text +=
            " ON " + (type.empty() && oneIn(2) ? link(from.columns, right.columns) : "TRUE");
      } else if (type != " CROSS") {
        from.text += " ON " + link(from.columns, right.columns);
        if (oneIn(2))
          from.text +=
              expand(oneIn(4) ? " OR $b" : " AND $b", 'b', {from.columns + right.columns}, 1);
      }
      from.columns = from.columns + right.columns;
    }
    return from;
  }

  // Queries.

  std::string where(const Scope& scope) {
    Phrases conditions;
    if (!scope.outer.empty() && !oneIn(5)) conditions.push_back(link(scope.own, scope.outer));
    if (scope.depth > 0 && queries_ < queriesMax && oneIn(4))
      conditions.push_back(subquery('b', scope));
    if (oneIn(3)) conditions.push_back(term('b', scope, 2));
    std::string text;
    for (const std::string& condition : conditions)
      text += (text.empty() ? " WHERE " : oneIn(4) ? " OR " : " AND ") + condition;
    return text;
  }

  /// Returns the clause, and leaves the keys and some aggregates in the scope.
  std::string groupBy(Scope& scope) {
    const Scope rows{scope.own};
    Operands keys;
    const bool isWindowed = rows.own.back().text.ends_with("window_end") && !oneIn(4);
    if (isWindowed) keys.assign(rows.own.end() - 2, rows.own.end());
    for (std::size_t count = below(3); count > 0; --count) {
      Operand key = rows.own[below(rows.own.size())];
      if (key.kind == 'w' && oneIn(5)) key = {'(' + key.text + " % 2)", 'w', false};
      if (std::ranges::count(keys, key.text, &Operand::text) == 0) keys.push_back(key);
    }
    scope.own = keys;
    for (const char kind : someKinds())
      scope.own.push_back({aggregate(kind, rows, true), kind, false});
    if (keys.empty()) return "";
    const std::string all = listed(textsOf(keys));
    if (!oneIn(3)) return " GROUP BY " + all;
    scope.own.push_back({"GROUPING(" + all + ')', 'w', false});
    const std::string sets = "GROUPING SETS ((" + all + "), (" + keys.back().text + "))";
    // In a correlated subquery, DuckDB gets the total of no rows wrong.
    if (!scope.outer.empty()) return " GROUP BY " + sets;
    return " GROUP BY " + among({"ROLLUP (" + all + ')', "CUBE (" + all + ')', sets});
  }

  std::string select(const Kinds& kinds, const Operands& outer, int depth) {
    const From from = joined(outer, depth);
    Scope scope{from.columns, outer, depth};
    std::string clauses = " FROM " + from.text + where(scope);
    // The first item has an aggregate or a function with OVER, if the query has any.
    Operands wanted;
    if (oneIn(3)) {
      const std::string grouping = groupBy(scope);
      clauses += grouping;
      wanted = {scope.own.back()};
      if (oneIn(3))
        clauses += " HAVING " + term('b', scope, 2);
      else if (grouping.empty())
        clauses += " HAVING COUNT(*) >= 0";
    }
    if (oneIn(5)) {
      const Operands rows = scope.own;
      if (oneIn(3)) {
        clauses += " QUALIFY " + among({"ROW_NUMBER()", "ROW_NUMBER()", "RANK()", "DENSE_RANK()"});
        clauses += " OVER (" + partition(rows);
        clauses += "ORDER BY " + totalOrder(rows);
        clauses += among({") = 1", ") <= 2", ") < 4", ") = 2", ") > 1"});
      } else {
        wanted = {overCall(rows, true)};
        if (oneIn(3)) wanted.push_back(overCall(rows, false));
        if (Operand& call = wanted.back(); oneIn(6))
          call = {'(' + call.text + " IN (" + query({call.kind}, {}, 0) + "))", 'b', false};
      }
    }
    Phrases items;
    for (const char kind : kinds) {
      const auto found = std::ranges::find(wanted, kind, &Operand::kind);
      items.push_back((found != wanted.end() ? found->text : term(kind, scope, 2)) + " AS c" +
                      std::to_string(items.size()));
      if (found != wanted.end()) wanted.erase(found);
    }
    return (oneIn(8) ? "SELECT DISTINCT " : "SELECT ") + listed(items) + clauses;
  }

  std::string body(const Kinds& kinds, const Operands& outer, int depth) {
    if (++queries_ >= queriesMax || depth == 0 || !oneIn(6)) return select(kinds, outer, depth);
    const Operands visible = oneIn(3) ? outer : Operands();
    std::string text = '(' + query(kinds, visible, depth - 1);
    text += among({") UNION", ") INTERSECT", ") EXCEPT"});
    text += among({" (", " ALL ("});
    return text + query(kinds, visible, depth - 1) + ')';
  }

  std::string query(const Kinds& kinds, const Operands& outer, int depth) {
    std::string text = body(kinds, outer, depth);
    if (!oneIn(8)) return text;
    text += " ORDER BY " + totalOrder(resultColumns("", kinds));
    return text + limit();
  }

  static constexpr int queriesMax = 5;

  std::mt19937_64 random_;
  int aliases_ = 0, tables_ = 0, queries_ = 0;
  bool hasLarge_ = false;
  /// Of the table of WITH, if there is one.
  Kinds commonKinds_;
};

}  // namespace

RandomQuery randomQuery(std::uint64_t seed) { return Composer(seed).statement(); }

}  // namespace weir::test
