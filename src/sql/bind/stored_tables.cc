// Tables with a connector: reading them, with their computed columns and watermarks, and INSERT.

#include <algorithm>

#include "sql/bind/terms.h"

namespace weir::sql {
namespace {

std::vector<std::string> namesOf(const std::vector<StoredColumn>& columns) {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &StoredColumn::name);
  return names;
}

std::size_t placeAmong(const std::vector<std::string>& names, const syntax::Name& column) {
  if (const auto found = findName(names, column.text)) return *found;
  throw Mistake(column.span, "the table stores no column " + quote(column.text),
                didYouMean(column.text, names));
}

/// Removes the options about watermarks, which are the planner's whatever the connector.
std::optional<Duration> takeIdleTimeout(std::vector<Option>& options,
                                        std::optional<Duration> usual) {
  const auto own = std::ranges::find(options, "scan.watermark.idle-timeout", &Option::key);
  if (own != options.end()) usual = durationOf(*own);
  std::erase_if(options, [](const Option& option) {
    return option.key == "scan.watermark.idle-timeout" ||
           option.key == "scan.watermark.emit.strategy" ||
           option.key.starts_with("scan.watermark.alignment.");
  });
  return usual;
}

/// The delay of a watermark that is its column less a constant.
std::optional<Duration> delayOf(const Expression& claim, ColumnId time) {
  if (claim.isColumn()) return claim.column == time ? std::optional(Duration{}) : std::nullopt;
  if (!claim.calls("-") || claim.arguments.size() != 2) return std::nullopt;
  const Expression& interval = *claim.arguments[1];
  if (delayOf(*claim.arguments[0], time) != Duration{} || !interval.isConstant() ||
      !interval.type.is(Type::DayInterval) || interval.value.isNull())
    return std::nullopt;
  const std::chrono::milliseconds delay(interval.value.integer());
  return delay.count() >= 0 && delay <= std::chrono::years(100) ? std::optional<Duration>(delay)
                                                                : std::nullopt;
}

ExpressionPtr refusingNull(const ExpressionPtr& value, const std::string& column) {
  const auto check = [column](std::span<const Value* const> given, Value& result) {
    if (given[0]->isNull())
      throw DataError("the column " + quote(column) + " is NOT NULL, and would be NULL");
    result = *given[0];
  };
  return callOwn({"NOT_NULL", {value->type}, value->type, check}, {value}, {value->span});
}

}  // namespace

StoredTable Binder::storedTable(const syntax::CreateTable& table,
                                const std::vector<Option>& hinted) const {
  StoredTable stored{.name = table.path.back().text,
                     .span = table.path.back().span,
                     .options = hinted,
                     .zone = zone};
  for (const Option& option : table.options) {
    if (std::ranges::count(hinted, option.key, &Option::key) == 0) stored.options.push_back(option);
  }
  for (const syntax::ColumnDefinition& column : table.columns) {
    if (!column.computed)
      stored.columns.push_back(
          {column.name.text, column.type, column.name.span, column.metadata, column.isVirtual});
  }
  return stored;
}

namespace {

void resolveKeys(StoredTable& stored, const syntax::CreateTable& table) {
  const std::vector<std::string> names = namesOf(stored.columns);
  for (const syntax::Name& column : table.primaryKey)
    stored.primaryKey.push_back(placeAmong(names, column));
  for (const syntax::Name& column : table.partitionedBy)
    stored.partitionedBy.push_back(placeAmong(names, column));
}

}  // namespace

void Binder::check(const syntax::CreateTable& table) {
  std::set<std::string> names;
  for (const syntax::ColumnDefinition& column : table.columns) {
    if (!names.insert(column.name.text).second)
      throw Mistake(column.name.span,
                    "the table has two columns called " + quote(column.name.text));
  }
  const auto source = std::make_shared<TableSource>(TableSource{storedTable(table, {})});
  // The columns of a file that declares none are known only once it is read.
  if (source->table.columns.empty()) return;
  resolveKeys(source->table, table);
  completed(scanOf(source, source->table.span), table, *source);
}

Bound Binder::scan(const EntryPtr& entry, const syntax::Table& use) {
  const syntax::Name& name = use.path.back();
  const syntax::CreateTable table =
      entry ? *entry->table
            : syntax::CreateTable{.path = {name},
                                  .options = {{"connector", "filesystem", name.span},
                                              {"path", name.text, name.span}}};
  std::string identity = entry ? "" : name.text;
  for (const Option& option : use.hinted) identity += '\0' + option.key + '\0' + option.value;
  std::shared_ptr<const TableSource> source = job_.sources[{entry, identity}];
  if (!source) {
    TableSource made{storedTable(table, use.hinted)};
    made.idleTimeout = takeIdleTimeout(made.table.options, environment.settings.idleTimeout());
    if (made.table.columns.empty() && !environment.mayOpenFiles) throw UnknownColumns();
    if (made.table.columns.empty()) discoverColumns(made.table);
    resolveKeys(made.table, table);
    made.reader = readerOf(made.table);
    source = job_.sources[{entry, identity}] = std::make_shared<const TableSource>(std::move(made));
  }
  return completed(scanOf(source, use.span), table, *source);
}

Bound Binder::scanOf(const std::shared_ptr<const TableSource>& source, const Span& span) {
  Bound bound;
  for (const StoredColumn& column : source->table.columns)
    bound.columns.push_back({column.name, columns.add(column.name, column.type)});
  bound.relation = make(Scan{source, bound.ids()}, {}, span);
  return bound;
}

/// Only the time is computed before the watermark, since a filter cannot be moved past that.
Bound Binder::completed(Bound stored, const syntax::CreateTable& table, const TableSource& source) {
  const bool isDeclared =
      std::ranges::any_of(table.columns, [](const auto& column) { return !column.computed; });
  const Scope storedScope{stored.columns};
  std::vector<Definition> computed;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const syntax::ColumnDefinition& column = table.columns[i];
    if (!column.computed) continue;
    const ExpressionPtr value =
        TermBinder{*this, storedScope, "a computed column"}.bind(*column.computed);
    stored.columns.insert(
        isDeclared ? stored.columns.begin() + static_cast<std::ptrdiff_t>(i) : stored.columns.end(),
        {column.name.text, define(value, computed, column.name.text)});
  }
  if (table.watermark) {
    const syntax::Name& name = table.watermark->column;
    const Scope scope{stored.columns};
    const TermBinder terms{*this, scope, "WATERMARK"};
    const ExpressionPtr time =
        terms.bind({.kind = syntax::Term::Kind::Name, .span = name.span, .path = {name}});
    if (!time->type.isTimestamp() ||
        (time->type.precision > 3 && isDeclared && mode() == Mode::Flink)) {
      throw Mistake(
          name.span,
          "a watermark needs a timestamp of up to 3 digits, and this is " + time->type.text(),
          time->type.isTimestamp()
              ? "declare it as TIMESTAMP(3)"
              : "add a computed column, as in ts AS TO_TIMESTAMP_LTZ(millis, 3)");
    }
    const ExpressionPtr claim = terms.bind(*table.watermark->term);
    if (!claim->type.isTimestamp())
      throw Mistake(claim->span, "a watermark is a timestamp",
                    "as in " + name.text + " - INTERVAL '5' SECOND");
    Watermark watermark{.time = time->column, .idleTimeout = source.idleTimeout};
    const std::optional<Duration> delay = delayOf(*claim, time->column);
    const ColumnSet needed = readsOf(*claim);
    std::vector<Definition> early;
    std::erase_if(computed, [&](const Definition& each) {
      if (each.column == time->column && each.expression->calls("PROCTIME"))
        throw Mistake(name.span, "processing time takes no watermark");
      const bool isEarly = each.column == time->column || needed.contains(each.column);
      if (isEarly) early.push_back(each);
      return isEarly;
    });
    delay ? void(watermark.delay = *delay)
          : void(watermark.claim = define(convert(claim, time->type), early));
    stored.relation = make(watermark, {projected(stored.relation, early)}, name.span);
  }
  stored.relation = projected(stored.relation, computed);
  return stored;
}

Target Binder::result(const syntax::Query& query) {
  Target target{this->query(query, nullptr, true), query.span, mode(), zone};
  std::set<std::string> taken;
  std::map<std::string, int> nextNumbers;
  for (NamedColumn& column : target.query.columns) {
    const Type& type = columns.typeOf(column.id);
    if (type.is(Type::Null) && mode() == Mode::Flink)
      throw Mistake(query.span, "the column " + quote(column.name) + " has no type",
                    "write CAST(NULL AS STRING), or any other type");
    target.types.push_back(type.is(Type::Null) ? Type::string() : type);
    // As in Flink, a name that is taken gets a number.
    const std::string plain = column.name;
    for (int& number = nextNumbers[plain]; !taken.insert(column.name).second; ++number)
      column.name = plain + std::to_string(number);
  }
  return target;
}

Target Binder::insert(const syntax::Insert& statement) {
  const EntryPtr entry = environment.catalog.find(statement.path, database_);
  if (!entry->table)
    throw Mistake(statement.span, "only a table with a connector can be written to");
  StoredTable stored = storedTable(*entry->table, statement.hinted);
  const Bound rows = query(*statement.query, nullptr, true);
  if (stored.columns.empty()) {
    for (const NamedColumn& column : rows.columns)
      stored.columns.push_back({column.name, columns.typeOf(column.id), statement.span});
  }
  takeIdleTimeout(stored.options, {});
  resolveKeys(stored, *entry->table);
  Target target{.span = statement.span,
                .mode = mode(),
                .zone = zone,
                .writer = writerOf(stored),
                .table = stored.name};

  const std::vector<std::string> names = namesOf(stored.columns);
  Expressions given(names.size());
  for (const syntax::Selected& constant : statement.constants)
    given[placeAmong(names, *constant.alias)] =
        TermBinder{*this, {}, "PARTITION"}.bind(*constant.term);
  std::vector<std::size_t> places;
  places.reserve(names.size());
  for (const syntax::Name& column : statement.columns) places.push_back(placeAmong(names, column));
  for (std::size_t i = 0; i < names.size() && statement.columns.empty(); ++i) {
    if (!stored.columns[i].isVirtual && !given[i]) places.push_back(i);
  }
  if (places.size() != rows.columns.size()) {
    throw Mistake(statement.span,
                  "the query has " + std::to_string(rows.columns.size()) + " columns, but " +
                      quote(stored.name) + " takes " + std::to_string(places.size()),
                  "columns are matched in order, unless a list of their names follows the table");
  }
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (given[places[i]] || stored.columns[places[i]].isVirtual)
      throw Mistake(statement.span,
                    "the column " + quote(names[places[i]]) + " is virtual, or is given twice");
    given[places[i]] = columns.read(rows.columns[i].id, statement.span);
  }

  std::vector<Definition> conversions;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Type& type = stored.columns[i].type;
    if (stored.columns[i].isVirtual) continue;
    ExpressionPtr value = given[i] ? given[i] : constantOf({}, type, statement.span);
    if (!isAssignable(value->type, type)) {
      throw Mistake(statement.span,
                    "the column " + quote(names[i]) + " is " + type.text() +
                        ", and the query gives it " + value->type.text(),
                    "convert it with CAST");
    }
    // As in Flink, a string is neither cut nor padded.
    if (!(type.isString() && value->type.isString()) && !(type.isBytes() && value->type.isBytes()))
      value = convert(value, type);
    const bool isKey = std::ranges::count(stored.primaryKey, i) > 0;
    if (isKey || std::ranges::any_of(entry->table->columns, [&](const auto& column) {
          return column.isNotNull && column.name.text == names[i];
        }))
      value = refusingNull(value, names[i]);
    target.query.columns.push_back({names[i], define(value, conversions, names[i])});
    target.types.push_back(type);
    if (isKey) target.primaryKey.push_back(target.query.columns.back().id);
  }
  target.query.relation = projected(rows.relation, conversions);
  return target;
}

}  // namespace weir::sql
