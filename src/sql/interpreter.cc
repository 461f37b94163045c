#include "sql/interpreter.h"

#include <algorithm>

#include "sql/bind/aggregates.h"
#include "sql/syntax/parse.h"

namespace weir::sql {

std::vector<syntax::Statement> Interpreter::parse(std::string path, std::string text,
                                                  const syntax::Parameters& parameters) {
  return syntax::parse(sources_.emplace_back(Source{std::move(path), std::move(text)}), parameters);
}

std::string Interpreter::take(const syntax::Statement& statement, const PlanOptions& options) {
  std::string shown;
  const auto visit = [&]<class Kind>(const Kind& content) {
    if constexpr (!std::is_same_v<Kind, syntax::Run>) {
      apply(content, statement.span);
    } else if (content.explains) {
      JobTables tables;
      shown = makePlan(tables, bind(content, tables), options).explain();
    } else {
      std::ranges::move(bind(content, tables_), std::back_inserter(targets_));
    }
  };
  std::visit(visit, statement.content);
  return shown;
}

void Interpreter::addResult(const syntax::Query& query,
                            const std::function<void(Binder&, Target&)>& adapt) {
  Binder binder(environment, tables_);
  adapt(binder, targets_.emplace_back(binder.result(query)));
}

bool Interpreter::hasResult() const {
  return std::ranges::any_of(targets_, [](const Target& target) { return !target.writer; });
}

void Interpreter::clear() {
  targets_.clear();
  tables_ = {};
}

std::vector<Target> Interpreter::bind(const syntax::Run& statement, JobTables& tables) const {
  std::vector<Target> targets;
  if (statement.query) targets.push_back(Binder(environment, tables).result(*statement.query));
  for (const syntax::Insert& insert : statement.inserts)
    targets.push_back(Binder(environment, tables).insert(insert));
  return targets;
}

void Interpreter::apply(const syntax::CreateTable& statement, const Span& span) {
  syntax::CreateTable table = statement;
  Catalog& catalog = environment.catalog;
  if (!table.like.empty()) {
    const EntryPtr model = catalog.find(table.like, catalog.current());
    if (!model->table) throw Mistake(table.like.back().span, "LIKE takes a table with a connector");
    table = inherit(table, *model->table);
  }
  JobTables scratch;
  Binder binder(environment, scratch);
  if (table.query) {
    if (!table.columns.empty())
      throw Mistake(table.columns[0].name.span, "the table takes its columns from its query");
    const Target rows = binder.result(*table.query);
    for (std::size_t i = 0; i < rows.types.size(); ++i)
      table.columns.push_back({{rows.query.columns[i].name, rows.span}, rows.types[i]});
  }
  binder.check(table);
  const bool isNew =
      catalog.add(table.path, {.table = table, .span = span}, table.ifNotExists, table.replaces);
  if (isNew && table.query)
    targets_.push_back(
        Binder(environment, tables_)
            .insert({.span = table.path.back().span, .path = table.path, .query = table.query}));
}

void Interpreter::apply(const syntax::CreateView& statement, const Span& span) {
  // The job's tables are kept, since standard input can be looked into only once.
  Binder(environment, tables_).view(statement.view);
  environment.catalog.add(statement.view.path, {.view = statement.view, .span = span},
                          statement.ifNotExists, statement.replaces);
}

void Interpreter::apply(const syntax::Set& statement, const Span& span) {
  if (statement.resets) return environment.settings.reset(statement.option);
  if (statement.option) return environment.settings.set(*statement.option);
  Rows rows;
  for (const auto& [key, option] : environment.settings.all())
    rows.push_back({key, isSecret(key) ? "******" : option.value});
  show({"key", "value"}, rows, span);
}

void Interpreter::apply(const syntax::Describe& statement, const Span& span) {
  const Target described = Binder(environment, tables_).result(*statement.query);
  const EntryPtr entry =
      statement.path.empty()
          ? nullptr
          : environment.catalog.find(statement.path, environment.catalog.current());
  const syntax::CreateTable table = entry && entry->table ? *entry->table : syntax::CreateTable();
  Rows rows;
  for (std::size_t i = 0; i < described.types.size(); ++i) {
    const std::string& name = described.query.columns[i].name;
    const auto isNamed = [&](const syntax::Name& other) { return other.text == name; };
    const auto declared =
        std::ranges::find_if(table.columns, isNamed, &syntax::ColumnDefinition::name);
    const syntax::ColumnDefinition column =
        declared != table.columns.end() ? *declared : syntax::ColumnDefinition();
    const bool isKey = std::ranges::any_of(table.primaryKey, isNamed);
    auto& row = rows.emplace_back(Rows::value_type{
        name, described.types[i].text(), isKey || column.isNotNull ? "FALSE" : "TRUE", {}, {}, {}});
    if (isKey) row[3] = "PRI";
    if (column.computed) row[4] = "AS " + std::string(column.computed->span.text());
    if (column.metadata)
      row[4] = "METADATA FROM '" + *column.metadata + (column.isVirtual ? "' VIRTUAL" : "'");
    if (table.watermark && isNamed(table.watermark->column))
      row[5] = table.watermark->term->span.text();
  }
  show({"name", "type", "null", "key", "extras", "watermark"}, rows, span);
}

void Interpreter::apply(const syntax::Show& statement, const Span& span) {
  const std::string& subject = statement.subject.text;
  const Catalog& catalog = environment.catalog;
  std::vector<std::string> names;
  if (subject == "COLUMNS") {
    if (statement.like) throw Mistake(statement.like->span, "SHOW COLUMNS takes no LIKE");
    catalog.find(statement.path, catalog.current());
    std::string text = "DESCRIBE ";
    for (const syntax::Name& part : statement.path) (text += part.span.text()) += '.';
    text.pop_back();
    return apply(std::get<syntax::Describe>(parse("", text, {})[0].content), span);
  }
  if (subject.starts_with("CREATE")) {
    names = {std::string(catalog.find(statement.path, catalog.current())->span.text())};
  } else if (subject == "TABLES" || subject == "VIEWS") {
    for (const auto& [name, entry] : catalog.entriesOf(statement.path)) {
      if (subject == "TABLES" || entry->view) names.push_back(name);
    }
  } else if (subject == "FUNCTIONS") {
    names = functionNames();
    std::ranges::copy(aggregateNames(), std::back_inserter(names));
    for (const auto& entry : environment.functions) names.push_back(entry.first);
    for (const auto& entry : environment.aggregates) names.push_back(entry.first);
    std::ranges::sort(names);
  } else {
    names = subject == "DATABASES"
                ? catalog.databases()
                : std::vector<std::string>{subject.ends_with("DATABASE") ? catalog.current()
                                                                         : Catalog::name};
  }
  Binder binder(environment, tables_);
  Rows rows;
  for (const std::string& name : names) {
    if (statement.like) {
      const Expressions operands{constantOf(Value::ofText(name), Type::string()),
                                 TermBinder{binder, {}, "LIKE"}.bind(*statement.like)};
      if (!binder.call("LIKE", operands, span)->value.isTrue()) continue;
    }
    rows.push_back({name});
  }
  show({subject.starts_with("CREATE") ? "statement" : "name"}, rows, span);
}

void Interpreter::show(const std::vector<std::string>& names, const Rows& rows, const Span& span) {
  Target target{.span = span, .types = std::vector(names.size(), Type::string())};
  Values values;
  for (const std::string& name : names)
    target.query.columns.push_back(
        {name, values.columns.emplace_back(tables_.columns.add(name, Type::string()))});
  for (const auto& row : rows) {
    Expressions& cells = values.rows.emplace_back();
    for (const std::optional<std::string>& text : row)
      cells.push_back(constantOf(text ? Value::ofText(*text) : Value(), Type::string()));
  }
  target.query.relation = makeRelation({values, {}, span});
  targets_.push_back(std::move(target));
}

}  // namespace weir::sql
