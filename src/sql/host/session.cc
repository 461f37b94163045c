#include "weir/sql/session.h"

#include <algorithm>

#include "sql/host/objects.h"
#include "sql/interpreter.h"
#include "sql/operators/cells.h"
#include "weir/runtime/stage.h"

namespace weir::sql {
namespace {

using detail::HostRows;

/// The members that are columns. A type that is no struct is one.
std::vector<Schema::Field> membersOf(const HostRows& rows) {
  std::vector<Schema::Field> members = rows.schema->kind == Schema::Kind::Struct
                                           ? rows.schema->fields
                                           : std::vector{Schema::Field{"value", 0, *rows.schema}};
  for (Schema::Field& member : members) member.offset += rows.offset;
  return members;
}

/// Turns each tuple into one of another type, with the same kind of change.
class Convert final : public Stage<AnyRow, AnyRow> {
 public:
  using Function = std::function<void(const char* from, char* to)>;

  Convert(const detail::TupleType& from, const detail::TupleType& to, Function function)
      : Stage(OperatorModel{.inputs = {{.type = &from}}, .outputs = {{.type = &to}}}),
        from_(from),
        to_(to),
        function_(std::move(function)) {}

  Batch<AnyRow> apply(const Batch<AnyRow>& batch, Scratch<AnyRow> scratch) const override {
    scratch.reserve(batch.size());
    const char* from = reinterpret_cast<const char*>(batch.tuples.data());
    char* to = reinterpret_cast<char*>(scratch.tuples());
    for (std::size_t i = 0; i < batch.size(); ++i, from += from_.size, to += to_.size) {
      function_(from, to);
      if (to_.changes()) to_.setKind(to, from_.changes() ? from_.kindOf(from) : ChangeKind::Insert);
    }
    return batchOf(scratch.tuples(), batch.size(), batch.timeline);
  }

 private:
  const detail::TupleType &from_, &to_;
  Function function_;
};

/// Gives the target one column for each member, of that member's type.
void fit(Binder& binder, Target& target, const HostRows& rows) {
  const NamedColumns given = std::exchange(target.query.columns, {});
  const auto read = [&](const NamedColumn& column) {
    return binder.columns.read(column.id, target.span);
  };
  std::vector<std::string> names;
  Expressions texts;
  for (const NamedColumn& column : given) {
    names.push_back(column.name);
    if (rows.schema == &schemaOf<Texts>())
      texts.push_back(binder.convert(read(column), Type::string()));
  }
  const std::vector<Schema::Field> members = membersOf(rows);
  const bool goesByPlace = rows.schema->kind != Schema::Kind::Struct || members.front().name == "1";
  if (goesByPlace && texts.empty() && members.size() != given.size())
    throw Mistake(target.span, "the query has " + std::to_string(given.size()) +
                                   " columns, and its C++ type " + std::to_string(members.size()));
  std::vector<Definition> conversions;
  target.types.clear();
  for (const Schema::Field& member : members) {
    const auto place = goesByPlace ? target.types.size() : findName(names, member.name);
    if (!place)
      throw Mistake(target.span, "the query has no column for the member " + quote(member.name),
                    didYouMean(member.name, names));
    const ExpressionPtr value =
        texts.empty() ? read(given[*place]) : binder.call("ARRAY", texts, target.span);
    const Type& type = target.types.emplace_back(typeOf(member.schema));
    // An integer or a time that does not fit stops the job.
    const bool isAlike = (value->type.isInteger() &&
                          (type.isInteger() || member.schema.kind == Schema::Kind::Unsigned)) ||
                         (value->type.isTimestamp() && type.isTimestamp());
    if (!isAlike && !isAssignable(value->type, type))
      throw Mistake(target.span,
                    "the column " + quote(names[*place]) + " is " + value->type.text() +
                        ", and its member takes " + type.text(),
                    "convert it with CAST");
    target.query.columns.push_back({goesByPlace ? names[*place] : member.name,
                                    binder.define(binder.convert(value, type), conversions)});
  }
  target.query.relation = projected(target.query.relation, conversions);
}

TableWriter exporter(const HostRows& rows, PortId& output) {
  const auto add = [&rows, &output](Graph& graph, Layouts&, const RowLayout& layout, PortId from) {
    const auto stage = graph.add<Convert>(
        "result", layout.tupleType(), *rows.type,
        [members = membersOf(rows), &layout](const char* row, char* tuple) {
          for (std::size_t i = 0; i < members.size(); ++i) {
            if (!exportValue(cellsOf(row)[i], members[i].schema, tuple + members[i].offset))
              throw DataError("the column " + quote(layout.names()[i]) +
                              " is or has a NULL: make its member a std::optional");
          }
        });
    graph.connectPorts(from, stage.in());
    output = stage.out();
  };
  return {rows.type->changes() ? ChangeMode::Changes : ChangeMode::AppendOnly, "a C++ stream", add};
}

}  // namespace

struct Session::State {
  /// Takes all statements, but for a last one that is a query if that is wanted.
  const syntax::Query* take(const std::string& script, const Parameters& parameters,
                            bool wantsQuery) {
    statements = interpreter.parse("query", script, parameters);
    interpreter.clear();
    const auto* last =
        statements.empty() ? nullptr : std::get_if<syntax::Run>(&statements.back().content);
    if (wantsQuery && (last == nullptr || !last->query || last->explains))
      throw Mistake(statements.empty() ? Span() : statements.back().span,
                    "the text must end in a query");
    for (std::size_t i = 0; i + wantsQuery < statements.size(); ++i) {
      if (!interpreter.take(statements[i], {.result = {ChangeMode::Changes}}).empty() ||
          interpreter.hasResult())
        throw Mistake(statements[i].span, "nothing takes the result of this statement",
                      "give it to query or explain");
    }
    return wantsQuery ? last->query.get() : nullptr;
  }

  Interpreter interpreter;
  std::vector<syntax::Statement> statements;
};

Session::Session(Graph& job, Mode mode)
    : job_(job), state_(std::make_shared<State>(State{Interpreter(mode)})) {
  // Messages about rows quote the scripts.
  detail::keepAlive(job, state_);
}

Session::~Session() = default;

void Session::addStream(const std::string& name, const HostRows& rows,
                        std::function<void(PortId)> connect, const StreamOptions& options) {
  TableSource source{{name}};
  const std::vector<Schema::Field> members = membersOf(rows);
  std::vector<std::string> names;
  for (const Schema::Field& member : members)
    source.table.columns.push_back({names.emplace_back(member.name), typeOf(member.schema)});
  const auto placeOf = [&](const std::string& column) {
    if (const auto found = findName(names, column)) return *found;
    throw UsageError("the table " + quote(name) + " has no column " + quote(column) + ", but " +
                     listOf(names, "and"));
  };
  for (const std::string& column : options.primaryKey)
    source.table.primaryKey.push_back(placeOf(column));
  if (!options.timeColumn.empty()) source.timeColumn = placeOf(options.timeColumn);
  if (source.timeColumn && !source.table.columns[*source.timeColumn].type.isTimestamp())
    throw UsageError("the time column " + quote(options.timeColumn) + " is no timestamp");
  source.reader = {rows.type->changes() ? ChangeMode::Changes : ChangeMode::AppendOnly,
                   options.isFinite, "a C++ stream"};
  source.reader.add = [name, members, type = rows.type, connect = std::move(connect)](
                          Graph& graph, Layouts&, const RowLayout& layout,
                          std::span<const std::size_t> columns) -> PortId {
    std::vector<Schema::Field> used;
    for (const std::size_t column : columns) used.push_back(members[column]);
    const auto stage =
        graph.add<Convert>(name, *type, layout.tupleType(), [used](const char* tuple, char* row) {
          for (std::size_t i = 0; i < used.size(); ++i)
            importObject(tuple + used[i].offset, used[i].schema, cellsOf(row)[i]);
        });
    connect(stage.in());
    return stage.out();
  };
  state_->interpreter.environment.catalog.add(
      {{name}}, {.stream = std::make_shared<const TableSource>(std::move(source))}, false, false);
}

void Session::addScalar(const std::string& name, detail::HostFunction function) {
  OwnFunction own{syntax::inCapitals(name), typeOf(*function.parameters).parts,
                  typeOf(*function.result)};
  own.compute = [function = std::move(function)](std::span<const Value* const> arguments,
                                                 Value& result) {
    const auto fill = [&](void* tuple) {
      const Schema::Field* field = function.parameters->fields.data();
      return std::ranges::all_of(arguments, [&](const Value* argument) {
        const Schema::Field& next = *field++;
        return exportValue(*argument, next.schema, static_cast<char*>(tuple) + next.offset);
      });
    };
    result.setNull();
    function.call(std::cref(fill),
                  [&](const void* object) { importObject(object, *function.result, result); });
  };
  state_->interpreter.environment.functions[own.name] = own;
}

void Session::addFold(const std::string& name, detail::HostAggregate aggregate) {
  const std::string key = syntax::inCapitals(name);
  // Bytes of another type of state must not be resumed.
  OwnAggregate own{
      key + '#' + std::to_string(detail::hashLongText(aggregate.stateType) % 1'000'000),
      typeOf(*aggregate.parameter), typeOf(*aggregate.result)};
  own.add = [add = std::move(aggregate.add), schema = aggregate.parameter](
                std::string& state, const Value& value, Arrival arrival) {
    add(state, [&](void* object) { return exportValue(value, *schema, object); }, arrival);
  };
  own.merge = std::move(aggregate.merge);
  own.finish = [finish = std::move(aggregate.finish), schema = aggregate.result](
                   const std::string& state, Value& result) {
    finish(state, [&](const void* object) { importObject(object, *schema, result); });
  };
  state_->interpreter.environment.aggregates[key] =
      std::make_shared<const OwnAggregate>(std::move(own));
}

void Session::execute(const std::string& script, const Parameters& parameters) {
  state_->take(script, parameters, false);
  state_->interpreter.plan({}).addTo(job_);
}

PortId Session::addQuery(const std::string& script, const Parameters& parameters,
                         const HostRows& rows) {
  const syntax::Query& query = *state_->take(script, parameters, true);
  state_->interpreter.addResult(query,
                                [&](Binder& binder, Target& target) { fit(binder, target, rows); });
  PortId output;
  state_->interpreter.plan({exporter(rows, output)}).addTo(job_);
  return output;
}

std::vector<ColumnInfo> Session::columnsOf(const std::string& query, const Parameters& parameters) {
  std::vector<ColumnInfo> columns;
  state_->interpreter.addResult(
      *state_->take(query, parameters, true), [&](Binder&, const Target& target) {
        for (const Type& type : target.types)
          columns.push_back({target.query.columns[columns.size()].name, type.text()});
      });
  return columns;
}

std::string Session::explain(const std::string& query, const Parameters& parameters) {
  state_->interpreter.addResult(*state_->take(query, parameters, true), [](Binder&, Target&) {});
  return state_->interpreter.plan({{ChangeMode::Changes, "a C++ stream"}}).explain();
}

}  // namespace weir::sql
