#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "sql/syntax/parse.h"

namespace weir::sql::syntax {

/// Recursive descent. The grammar stands above each function, in the file named beside its group.
class Parser {
 public:
  /// How deeply expressions and queries may lie within each other.
  static constexpr int depthMax = 200;

  explicit Parser(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

  std::vector<Statement> script();

 private:
  using Words = std::initializer_list<std::string_view>;

  /// Counts one more level of depth, or as many as `deepen` adds, while it lives.
  class Level {
   public:
    explicit Level(Parser& parser) : parser_(parser), before_(parser.depth_) { deepen(); }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { parser_.depth_ = before_; }
    void deepen();

   private:
    Parser& parser_;
    int before_;
  };

  // cursor.cc. `words` are keywords or symbols with a space between them.
  const Token& peek(std::size_t ahead = 0) const;
  const Token& take();
  bool sees(std::string_view words, std::size_t ahead = 0) const;
  bool accept(std::string_view words);
  void expect(std::string_view words);
  /// Returns the one that it has taken, or nothing.
  std::string acceptOneOf(Words choices);
  std::string expectOneOf(Words choices);
  [[noreturn]] void fail(const std::string& expected, std::string fix = {}) const;
  Span here() const { return peek().span; }
  /// From `start` to the last token taken.
  Span since(const Span& start) const;
  bool seesName(std::size_t ahead = 0) const;
  bool seesString() const;
  Name name(const char* what = "a name");
  Path path(const char* what);
  std::vector<Name> nameList();
  std::string stringLiteral(const char* what);
  std::size_t wholeNumber(std::size_t most);
  std::optional<Name> alias();

  template <class Item>
  std::vector<Item> commaList(Item (Parser::*item)()) {
    std::vector<Item> items;
    do {
      items.push_back((this->*item)());
    } while (accept(","));
    return items;
  }

  // types.cc
  Type dataType(bool* isNotNull = nullptr);
  Type plainType();
  Type rowType();
  int precision(int usual, int least, int most);
  TermPtr intervalLiteral();
  std::string timeUnit();

  // terms.cc
  TermPtr term();
  TermPtr connective(std::string_view word);
  TermPtr negation();
  TermPtr predicate();
  TermPtr isTest(const TermPtr& operand);
  TermPtr negatable(const TermPtr& operand);
  TermPtr comparison(const std::string& op, const TermPtr& left);
  TermPtr arithmetic(int level = 0);
  TermPtr signedTerm();
  TermPtr postfix(TermPtr operand);
  TermPtr primary();
  TermPtr literal();
  TermPtr parenthesized();
  TermPtr caseTerm();
  TermPtr nameOrCall();
  /// Notes its depth and its end.
  TermPtr finish(Term term) const;
  TermPtr call(std::string function, Terms arguments, const Span& start) const;
  TermPtr constant(Value value, Type type, const Span& start) const;
  TermPtr keyword(std::string_view word) const;
  TermPtr nullOf(Type type) const;

  // calls.cc
  TermPtr functionCall();
  bool specialArguments(Term& call);
  void plainArguments(Term& call);
  void trimArguments(Terms& arguments);
  void jsonPathArguments(Term& call);
  void jsonItems(Term& call);
  void callSuffixes(Term& call);
  Window window();
  FrameBound frameBound();
  SortItem sortItem();
  std::vector<SortItem> orderBy();
  Terms partitionBy();

  // queries.cc
  bool seesQuery(std::size_t ahead = 0) const;
  bool seesQueryInParentheses() const;
  QueryPtr query();
  NamedQuery commonTable();
  Query setOperations(bool intersects);
  Query queryPrimary();
  Terms valuesRow();
  Select select(Query& owner);
  Selected selected();
  GroupingSets groupingElement();
  Terms groupingSet();
  Emit emit();
  QueryPtr allOf(TablePtr table) const;

  // tables.cc
  TablePtr joins(bool takesCommas);
  bool joinOperator(Table& join);
  TablePtr aliasedTable();
  Table tablePrimary();
  Table windowFunction();
  void windowInput(Table& function);
  std::vector<Option> hints(std::string_view wanted);
  std::shared_ptr<const Recognition> recognition();
  void patternElement(std::vector<PatternElement>& pattern);

  // statements.cc
  Statement statement();
  /// For those of other dialects.
  void refuseOtherStatement();
  void create(Statement& statement);
  void createTable(CreateTable& table);
  void tableElement(CreateTable& table);
  void primaryKey(CreateTable& table, std::optional<Name> column);
  void likeClause(CreateTable& table);
  std::vector<Option> options();
  Option option();
  Drop drop();
  Set set(bool resets);
  Run run();
  Insert insert();
  Describe describe();
  Show show();

  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  int depth_ = 0;
};

}  // namespace weir::sql::syntax
