// Scripts and their statements.

#include <algorithm>

#include "sql/syntax/parser.h"

namespace weir::sql::syntax {

// script = {[statement] ";"} [statement]
std::vector<Statement> Parser::script() {
  std::vector<Statement> statements;
  while (peek().kind != Token::Kind::End) {
    if (accept(";")) continue;
    statements.push_back(statement());
    if (peek().kind != Token::Kind::End && !sees(";")) fail("the end of the statement");
  }
  return statements;
}

Statement Parser::statement() {
  Statement whole{here()};
  if (accept("CREATE")) {
    create(whole);
  } else if (accept("DROP")) {
    whole.content = drop();
  } else if (accept("USE")) {
    const bool isCatalog = seesName(1) && accept("CATALOG");
    whole.content = Use{path("a database"), isCatalog};
  } else if (sees("SET") || sees("RESET")) {
    whole.content = set(take().key == "RESET");
  } else if (accept("DESCRIBE") || accept("DESC")) {
    whole.content = describe();
  } else if (accept("SHOW")) {
    whole.content = show();
  } else {
    refuseOtherStatement();
    whole.content = run();
  }
  whole.span = since(whole.span);
  return whole;
}

void Parser::refuseOtherStatement() {
  constexpr const char* noJava = "Weir runs no Java, so leave it out";
  constexpr const char* onlyAdds = "a stream can only add to a table, with INSERT INTO";
  static constexpr std::pair<const char*, const char*> others[]{
      {"ADD JAR", noJava},
      {"REMOVE JAR", noJava},
      {"LOAD MODULE", noJava},
      {"CALL", noJava},
      {"ALTER", "drop the table and create it again, or give other options in a hint"},
      {"UPDATE", onlyAdds},
      {"DELETE", onlyAdds},
      {"TRUNCATE", onlyAdds},
      {"MERGE", onlyAdds},
      {"COPY", "write the query's result to a file with --output"},
      {"FROM", "begin with SELECT *"}};
  for (const auto& [words, fix] : others) {
    if (sees(words)) throw Mistake(here(), std::string("there is no statement ") + words, fix);
  }
}

// create = CREATE [OR REPLACE] [TEMPORARY] (TABLE | VIEW | DATABASE) [IF NOT EXISTS] path ...
// view = ["(" names ")"] [COMMENT string] AS query
void Parser::create(Statement& statement) {
  const bool replaces = accept("OR REPLACE");
  acceptOneOf({"TEMPORARY SYSTEM", "TEMPORARY"});
  if (sees("FUNCTION")) {
    throw Mistake(here(), "a script cannot add a function, since Weir runs no Java or Python",
                  "use built-in functions, or add yours from a C++ program");
  }
  const std::string kind = expectOneOf({"TABLE", "VIEW", "DATABASE"});
  const bool ifNotExists = accept("IF NOT EXISTS");
  Path created = path("a name");
  if (kind == "TABLE") {
    return createTable(
        statement.content.emplace<CreateTable>(CreateTable{created, ifNotExists, replaces}));
  }
  NamedQuery view{created, kind == "VIEW" && sees("(") ? nameList() : std::vector<Name>()};
  if (accept("COMMENT")) stringLiteral("a comment");
  if (kind == "DATABASE") {
    if (accept("WITH")) options();
    statement.content = CreateDatabase{created, ifNotExists};
    return;
  }
  expect("AS");
  view.query = query();
  statement.content = CreateView{view, ifNotExists, replaces};
}

// table = ["(" element {"," element} ")"] {COMMENT string | PARTITIONED BY "(" names ")"
//         | WITH options | like} [AS query]
void Parser::createTable(CreateTable& table) {
  if (accept("(")) {
    do {
      tableElement(table);
    } while (accept(","));
    if (!accept(")")) fail("\",\" or \")\"");
  }
  for (;;) {
    if (accept("COMMENT")) {
      stringLiteral("a comment");
    } else if (accept("PARTITIONED BY")) {
      table.partitionedBy = nameList();
    } else if (sees("DISTRIBUTED")) {
      throw Mistake(here(), "no connector has buckets", "leave out DISTRIBUTED");
    } else if (table.options.empty() && accept("WITH")) {
      table.options = options();
    } else if (sees("LIKE")) {
      likeClause(table);
    } else {
      break;
    }
  }
  if (accept("AS")) table.query = query();
}

// element = WATERMARK FOR name AS term | [CONSTRAINT name] PRIMARY KEY "(" names ")" NOT ENFORCED
//         | name (AS term | type [METADATA [FROM string] [VIRTUAL]] [primaryKey]) [COMMENT string]
void Parser::tableElement(CreateTable& table) {
  if (sees("WATERMARK FOR")) {
    if (table.watermark) throw Mistake(here(), "a table has one watermark at most");
    next_ += 2;
    const Name column = name("a column");
    expect("AS");
    table.watermark = {column, term()};
    return;
  }
  if (sees("PRIMARY KEY") || (sees("CONSTRAINT") && sees("PRIMARY KEY", 2)))
    return primaryKey(table, {});
  if (sees("LIKE")) return likeClause(table);
  if (sees(")")) fail("a column", "remove the comma before it");
  ColumnDefinition& column = table.columns.emplace_back(ColumnDefinition{name("a column's name")});
  if (accept("AS")) {
    column.computed = term();
  } else {
    column.type = dataType(&column.isNotNull);
    if (accept("METADATA")) {
      column.metadata = accept("FROM") ? stringLiteral("a key") : column.name.text;
      column.isVirtual = accept("VIRTUAL");
    }
    if (sees("PRIMARY") || sees("CONSTRAINT")) primaryKey(table, column.name);
  }
  if (accept("COMMENT")) stringLiteral("a comment");
}

void Parser::primaryKey(CreateTable& table, std::optional<Name> column) {
  const Span start = here();
  if (!table.primaryKey.empty()) throw Mistake(start, "a table has one primary key at most");
  if (accept("CONSTRAINT")) name();
  expect("PRIMARY KEY");
  table.primaryKey = column ? std::vector{std::move(*column)} : nameList();
  if (!accept("NOT ENFORCED")) {
    throw Mistake(since(start), "Weir trusts a primary key, and does not check it",
                  "write NOT ENFORCED after it");
  }
}

// like = LIKE path ["(" {strategy feature} ")"]
void Parser::likeClause(CreateTable& table) {
  take();
  table.like = path("a table");
  if (!accept("(")) return;
  while (!accept(")")) {
    table.likeRules.push_back({expectOneOf({"INCLUDING", "EXCLUDING", "OVERWRITING"}),
                               expectOneOf({"ALL", "CONSTRAINTS", "DISTRIBUTION", "GENERATED",
                                            "METADATA", "OPTIONS", "PARTITIONS", "WATERMARKS"})});
    accept(",");
  }
}

// options = "(" [option {"," option}] ")". Of two with one key, the later counts.
std::vector<Option> Parser::options() {
  expect("(");
  std::vector<Option> all;
  while (!accept(")")) {
    if (!all.empty()) expect(",");
    Option next = option();
    std::erase_if(all, [&](const Option& earlier) { return earlier.key == next.key; });
    all.push_back(std::move(next));
  }
  return all;
}

// option = string "=" string
Option Parser::option() {
  Option entry{.span = here()};
  entry.key = stringLiteral("an option");
  expect("=");
  entry.value = stringLiteral("its value");
  return entry;
}

// drop = DROP [TEMPORARY] (TABLE | VIEW | DATABASE) [IF EXISTS] path
Drop Parser::drop() {
  accept("TEMPORARY");
  const std::string kind = expectOneOf({"TABLE", "VIEW", "DATABASE"});
  const bool ifExists = accept("IF EXISTS");
  return {kind == "TABLE"  ? Drop::Kind::Table
          : kind == "VIEW" ? Drop::Kind::View
                           : Drop::Kind::Database,
          path("a name"), ifExists};
}

// set = SET [option] | RESET [string]
Set Parser::set(bool resets) {
  if (sees(";") || peek().kind == Token::Kind::End) return {std::nullopt, resets};
  const Span start = here();
  if (peek().kind != Token::Kind::String)
    fail("a setting in quotes", "write it as in SET 'key' = 'value'");
  return {resets ? Option{stringLiteral("a setting"), "", start} : option(), resets};
}

// run = [EXPLAIN [details] [PLAN FOR] | EXECUTE] (query | insert | statementSet)
// statementSet = (STATEMENT SET BEGIN | BEGIN STATEMENT SET ";") insert ";" {insert ";"} END
Run Parser::run() {
  Run job{.explains = accept("EXPLAIN")};
  while (
      job.explains &&
      !acceptOneOf({"PLAN FOR", "ESTIMATED_COST", "CHANGELOG_MODE", "PLAN_ADVICE", ","}).empty()) {
  }
  accept("EXECUTE");
  if (accept("STATEMENT SET BEGIN") || accept("BEGIN STATEMENT SET ;")) {
    do {
      job.inserts.push_back(insert());
      expect(";");
    } while (!accept("END"));
  } else if (sees("INSERT")) {
    job.inserts.push_back(insert());
  } else if (seesQuery() || sees("TABLE")) {
    job.query = query();
  } else {
    fail("a statement, such as SELECT, INSERT or CREATE TABLE");
  }
  return job;
}

// insert = INSERT INTO path [hints] [PARTITION "(" name "=" term {"," ...} ")"] ["(" names ")"]
// query
Insert Parser::insert() {
  Insert statement{here()};
  expect("INSERT");
  if (sees("OVERWRITE"))
    throw Mistake(here(), "a stream can only add to a table", "write INSERT INTO");
  expect("INTO");
  statement.span = here();
  statement.path = path("a table");
  statement.span = since(statement.span);
  statement.hinted = hints("OPTIONS");
  if (accept("PARTITION (")) {
    do {
      const Name column = name("a column");
      expect("=");
      statement.constants.push_back({term(), column});
    } while (accept(","));
    expect(")");
  }
  if (sees("(") && !seesQuery()) statement.columns = nameList();
  statement.query = query();
  return statement;
}

// describe = DESCRIBE (query | table)
Describe Parser::describe() {
  if (seesQuery()) return {query()};
  accept("TABLE");
  const TablePtr table = aliasedTable();
  return {allOf(table), table->kind == Table::Kind::Named ? table->path : Path()};
}

// show = SHOW subject [(FROM | IN) path] [LIKE term] | SHOW CREATE (TABLE | VIEW) path
Show Parser::show() {
  Show listing{{"", here()}};
  listing.subject.text =
      expectOneOf({"TABLES", "VIEWS", "COLUMNS", "FUNCTIONS", "DATABASES", "CATALOGS",
                   "CURRENT DATABASE", "CURRENT CATALOG", "CREATE TABLE", "CREATE VIEW"});
  if (listing.subject.text == "COLUMNS") expectOneOf({"FROM", "IN"});
  if (listing.subject.text == "COLUMNS" || listing.subject.text.starts_with("CREATE") ||
      !acceptOneOf({"FROM", "IN"}).empty())
    listing.path = path("a name");
  if (accept("LIKE")) listing.like = term();
  return listing;
}

}  // namespace weir::sql::syntax
