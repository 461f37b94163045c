// The items of FROM, but for joins and stored tables.

#include <algorithm>

#include "sql/bind/terms.h"

namespace weir::sql {

Bound renamed(Bound table, const std::string& name, const std::vector<syntax::Name>& aliases) {
  std::erase_if(table.columns, [](const NamedColumn& column) { return column.isMerged; });
  if (!aliases.empty() && aliases.size() != table.columns.size()) {
    throw Mistake(aliases[0].span, "there are " + std::to_string(aliases.size()) + " names for " +
                                       std::to_string(table.columns.size()) + " columns");
  }
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    table.columns[i].table = name;
    if (!aliases.empty()) table.columns[i].name = aliases[i].text;
  }
  return table;
}

Bound Binder::from(const syntax::Table& table, const Scope* outer) {
  using enum syntax::Table::Kind;
  spend(table.span);
  if (!table.hinted.empty() && table.kind != Named && table.kind != File)
    throw Mistake(table.hinted[0].span, "only a table takes OPTIONS");
  if (table.kind == Unnest)
    return unnest(table, {{}, outer}, make(Values{{}, {{}}}, {}, table.span), false);
  Bound bound;
  switch (table.kind) {
    case Named:
      bound = renamed(namedTable(table), table.path.back().text, {});
      break;
    case File:
      bound = scan(nullptr, table);
      break;
    case Derived:
      bound = renamed(query(*table.query, outer), "", {});
      break;
    case Windowed:
      bound = windowed(table, outer);
      break;
    case Match:
      bound = bindMatch(*this, from(*table.left, outer), table.recognition);
      break;
    default:
      bound = join(table, outer);
  }
  return table.alias ? renamed(bound, table.alias->text, table.columnAliases) : bound;
}

Bound Binder::namedTable(const syntax::Table& table) {
  std::vector<std::string> names;
  std::vector<const CommonTable*> visible;
  for (const CommonTable* each = commonTables_; each != nullptr && table.path.size() == 1;
       each = each->earlier) {
    names.push_back(each->query->path[0].text);
    visible.push_back(each);
  }
  const auto common = findName(names, table.path[0].text);
  const EntryPtr entry = common ? nullptr : environment.catalog.find(table.path, database_, names);
  if (entry && entry->table) return scan(entry, table);
  if (!table.hinted.empty())
    throw Mistake(table.hinted[0].span, "only a table with a connector takes OPTIONS");
  if (entry && entry->stream) return scanOf(entry->stream, table.span);
  // A view's names mean what they did where it was written.
  const CommonTable* const inner =
      std::exchange(commonTables_, common ? visible[*common]->earlier : nullptr);
  const std::string database = std::exchange(database_, entry ? entry->database : database_);
  Bound bound =
      common ? view(*visible[*common]->query, visible[*common]->outer) : view(*entry->view);
  commonTables_ = inner;
  database_ = database;
  return bound;
}

/// Its columns are those of the entries alone.
Bound Binder::unnest(const syntax::Table& table, const Scope& scope, RelationPtr input,
                     bool keepsEmpty) {
  if (table.arguments.size() > 1)
    throw Mistake(table.arguments[1]->span, "UNNEST takes one collection",
                  "write an UNNEST for each");
  const ExpressionPtr collection = TermBinder{*this, scope, "UNNEST"}.bind(*table.arguments[0]);
  const Type& type = collection->type;
  if (!type.isNested() || type.is(Type::Row))
    throw Mistake(collection->span,
                  "UNNEST takes an array, a map or a multiset, and this is " + type.text());
  std::vector<Definition> definitions;
  Unnest entries{.collection = define(collection, definitions), .keepsEmpty = keepsEmpty};
  Bound bound;
  const auto add = [&](const std::string& name, const Type& own) {
    return bound.columns.emplace_back(NamedColumn{name, columns.add(name, own)}).id;
  };
  const Type& element = type.parts[0];
  if (type.is(Type::Map)) {
    entries.parts = {add("KEY", element), add("VALUE", type.parts[1])};
  } else if (element.is(Type::Row)) {
    for (std::size_t i = 0; i < element.parts.size(); ++i)
      entries.parts.push_back(add(element.names[i], element.parts[i]));
  } else {
    entries.parts = {add(table.alias ? table.alias->text : "EXPR$0", element)};
  }
  if (table.hasOrdinality) entries.ordinal = add("ORDINALITY", Type::Int);
  bound.relation = make(entries, {projected(std::move(input), definitions)}, table.span);
  return renamed(bound, table.alias ? table.alias->text : "", table.columnAliases);
}

Windowing Binder::windowing(const std::string& function, const syntax::Terms& intervals,
                            ColumnId time, const Span& span) {
  using enum Windowing::Kind;
  const Type type = columns.typeOf(time);
  if (!type.isTimestamp()) {
    throw Mistake(span, "a window needs a timestamp, and this is " + type.text(),
                  "compute one, as with TO_TIMESTAMP or CAST");
  }
  Windowing windows{.kind = function == "TUMBLE"     ? Tumble
                            : function == "HOP"      ? Hop
                            : function == "CUMULATE" ? Cumulate
                                                     : Session,
                    .time = time,
                    .span = span};
  const std::size_t sizePlace = windows.kind == Hop || windows.kind == Cumulate;
  for (std::size_t i = 0; i <= sizePlace; ++i) {
    windows.size = duration(*intervals[i], "the length of a window");
    if (windows.size == Duration{}) throw Mistake(intervals[i]->span, "this must be longer than 0");
    if (i == 0) windows.slide = windows.size;
  }
  const Span& sizeSpan = intervals[sizePlace]->span;
  if (windows.kind == Cumulate && windows.size % windows.slide != Duration{})
    throw Mistake(sizeSpan, "the size of CUMULATE must be a multiple of its step",
                  "the step comes first, and then the size");
  constexpr std::int64_t overlapMax = 1'000'000;
  if (windows.size / windows.slide > overlapMax)
    throw Mistake(sizeSpan, "a row would lie in more than a million windows");
  if (intervals.size() > sizePlace + 1)
    windows.offset = duration(*intervals.back(), "the offset", true) %
                     (windows.kind == Cumulate ? windows.size : windows.slide);
  windows.start = columns.add(
      "window_start", {Type::Timestamp, std::max(type.precision * (windows.kind == Session), 3)});
  windows.end = columns.add("window_end", columns.typeOf(windows.start));
  windows.last = columns.add("window_time", {type.kind, columns.typeOf(windows.start).precision});
  return windows;
}

Bound Binder::windowed(const syntax::Table& table, const Scope* outer) {
  Bound input = renamed(from(*table.left, outer), "", {});
  const Scope scope{input.columns};
  const TermBinder terms{*this, scope, "PARTITION BY"};
  const syntax::Name& name = table.timeColumn;
  ExpressionPtr time =
      terms.bind({.kind = syntax::Term::Kind::Name, .span = name.span, .path = {name}});
  if (time->type.is(Type::Date)) time = convert(time, {Type::Timestamp, 3});
  std::vector<Definition> definitions;
  Windowing windows =
      windowing(table.path[0].text, table.arguments, define(time, definitions), name.span);
  for (const syntax::TermPtr& key : table.partitionBy) {
    if (windows.kind != Windowing::Kind::Session)
      throw Mistake(key->span, "only SESSION takes PARTITION BY");
    windows.partition.push_back(define(terms.bind(*key), definitions));
  }
  for (const ColumnId added : {windows.start, windows.end, windows.last}) {
    // The bounds of an earlier window give way.
    std::erase_if(input.columns,
                  [&](const NamedColumn& column) { return column.name == columns.nameOf(added); });
    input.columns.push_back({columns.nameOf(added), added});
  }
  input.relation = make(windows, {projected(input.relation, definitions)}, table.span);
  return input;
}

}  // namespace weir::sql
