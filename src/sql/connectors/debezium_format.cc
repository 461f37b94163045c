// The format `debezium-json`: each record is an envelope with a row as it was and as it is.

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "sql/connectors/json_format.h"
#include "sql/connectors/kinds.h"
#include "weir/runtime/stage.h"

namespace weir::sql {
namespace {

/// The members of an envelope. The last two are read only for METADATA columns.
enum EnvelopePart : std::uint8_t { Before, After, Operation, IngestionTime, Provenance };

const Value& noValue() {
  static const Value none;
  return none;
}

const Value& partOf(const Value& row, std::size_t index) {
  return row.isNull() ? noValue() : row.items()[index];
}

/// What is common to the stages between rows and envelopes.
struct Envelopes {
  const RowLayout *rows, *wrapped;
  /// The members of `before` and `after`, and the METADATA columns.
  std::vector<Place> fields, metadata;
  /// The envelope lies under `payload`, with `schema` beside it.
  bool hasSchema = false;
  bool lenient = false;
  std::string table;
  Zone zone;
};

OperatorModel modelBetween(const RowLayout& in, const RowLayout& out) {
  OperatorModel model = detail::stageModel(OutputTime::Inherited);
  model.inputs = {{.type = &in.tupleType()}};
  model.outputs.front().type = &out.tupleType();
  return model;
}

/// It follows a source, so its rows have no event time yet.
class OpenEnvelopes final : public Stage<AnyRow, AnyRow> {
 public:
  explicit OpenEnvelopes(Envelopes envelopes)
      : Stage(modelBetween(*envelopes.wrapped, *envelopes.rows)), my_(std::move(envelopes)) {
    for (std::size_t cell = 0; cell < my_.rows->size(); ++cell) {
      if (std::ranges::count(my_.fields, cell, &Place::cell) +
              std::ranges::count(my_.metadata, cell, &Place::cell) ==
          0)
        others_.push_back(cell);
    }
  }

  Batch<AnyRow> apply(const Batch<AnyRow>& batch, Scratch<AnyRow> scratch) const override {
    scratch.reserve(2 * batch.size());
    std::size_t count = 0;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const Value* const in = my_.wrapped->rowAt(batch.tuples.data(), i);
      const Value* const envelope = envelopeIn(in);
      const auto add = [&](ChangeKind kind) {
        Value* const row = my_.rows->rowAt(scratch.tuples(), count++);
        fill(row, in, envelope, adds(kind) ? After : Before);
        my_.rows->setKind(row, kind);
      };
      const char operation = operationOf(envelope);
      if (operation == 'c' || operation == 'r') add(ChangeKind::Insert);
      if (operation == 'd') add(ChangeKind::Delete);
      if (operation != 'u') continue;
      add(ChangeKind::Retract);
      add(ChangeKind::Update);
    }
    return {{scratch.tuples(), count}, batch.timeline};
  }

 private:
  const Value* envelopeIn(const Value* in) const {
    const Value* own = in + my_.rows->size();
    if (!my_.hasSchema) return own;
    return own->isNull() ? nullptr : own->items().data();
  }

  /// 0 for a bad envelope that is to be passed over.
  char operationOf(const Value* envelope) const {
    const auto refuse = [&](const std::string& flaw) {
      if (my_.lenient) return '\0';
      throw DataError("a Debezium record of the table " + quote(my_.table) + ' ' + flaw);
    };
    if (envelope == nullptr)
      return refuse("has no payload: does debezium-json.schema-include fit?");
    if (envelope[Operation].isNull())
      return refuse("has no op: if it lies within a payload, set debezium-json.schema-include");
    const std::string& word = envelope[Operation].text();
    if (word != "c" && word != "r" && word != "u" && word != "d")
      return refuse("has the op " + quote(word) + ", which is not c, r, u or d");
    if (word != "d" && envelope[After].isNull()) return refuse("has no row under after");
    if ((word == "u" || word == "d") && envelope[Before].isNull())
      return refuse(
          "has no row under before: in PostgreSQL, set the table's REPLICA IDENTITY to FULL");
    return word.front();
  }

  void fill(Value* row, const Value* in, const Value* envelope, EnvelopePart part) const {
    for (std::size_t i = 0; i < my_.fields.size(); ++i)
      row[my_.fields[i].cell] = envelope[part].items()[i];
    for (const std::size_t cell : others_) row[cell] = in[cell];
    for (const auto& [column, cell] : my_.metadata) {
      const std::string& key = column.metadata.value();
      const Value& value = key == "schema" ? my_.hasSchema ? in[my_.rows->size() + 1] : noValue()
                           : key == "ingestion-timestamp" ? envelope[IngestionTime]
                           : key == "source.properties"   ? envelope[Provenance]
                                                          : originOf(envelope, key);
      if (value.isNull() || !column.type.isTimestamp()) {
        row[cell] = value;
        continue;
      }
      const std::int64_t milliseconds =
          value.form() == Value::Form::Integer ? value.integer() : std::atoll(value.text().c_str());
      convertMetadata(Value::ofMoment(Moment::ofNanoseconds(Int128{milliseconds} * 1'000'000)),
                      Type::TimestampLtz, column.type, my_.zone, row[cell]);
    }
  }

  static const Value& originOf(const Value* envelope, std::string_view key) {
    key.remove_prefix(key.find('.') + 1);
    const std::string_view name = key == "timestamp" ? "ts_ms" : key == "database" ? "db" : key;
    const Value& origin = envelope[Provenance];
    for (std::size_t i = 0; !origin.isNull() && i < origin.items().size(); i += 2) {
      if (partOf(origin, i).text() == name) return partOf(origin, i + 1);
    }
    return noValue();
  }

  Envelopes my_;
  /// The cells that the connector has filled.
  std::vector<std::size_t> others_;
};

/// An update becomes a deletion and an insertion, since a filter may have left only one of them.
class WrapInEnvelopes final : public Stage<AnyRow, AnyRow> {
 public:
  explicit WrapInEnvelopes(Envelopes envelopes)
      : Stage(modelBetween(*envelopes.rows, *envelopes.wrapped)), my_(std::move(envelopes)) {}

  Batch<AnyRow> apply(const Batch<AnyRow>& batch, Scratch<AnyRow> scratch) const override {
    scratch.reserve(batch.size());
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const Value* const row = my_.rows->rowAt(batch.tuples.data(), i);
      Value* const envelope =
          std::copy_n(row, my_.rows->size(), my_.wrapped->rowAt(scratch.tuples(), i));
      const bool isNew = adds(my_.rows->kindOf(row));
      envelope[Operation].setText(isNew ? "c" : "d");
      envelope[isNew ? Before : After].setNull();
      Value::Items& items = envelope[isNew ? After : Before].editItems();
      items.resize(my_.fields.size());
      for (std::size_t field = 0; field < items.size(); ++field)
        items[field] = row[my_.fields[field].cell];
    }
    return {{scratch.tuples(), batch.size()}, batch.timeline};
  }

 private:
  Envelopes my_;
};

class DebeziumFormat final : public JsonFormat {
 public:
  explicit DebeziumFormat(const Payload& payload)
      : JsonFormat(payload),
        first_(payload.columns.front()),
        common_{.hasSchema = payload.options.isOn("schema-include"),
                .lenient = options_.badRows == BadRows::Skip,
                .table = payload.options.table().name,
                .zone = payload.options.table().zone} {
    if (!options_.declared) throw UsageError("debezium-json does not go with 'detect'");
  }

  ChangeMode mode() const override { return ChangeMode::Changes; }
  bool canWrite() const override { return !common_.hasSchema; }

  std::map<std::string, Type> metadata() const override {
    const Type text = Type::string(), time(Type::TimestampLtz, 3);
    return {{"schema", text},
            {"ingestion-timestamp", time},
            {"source.timestamp", time},
            {"source.database", text},
            {"source.schema", text},
            {"source.table", text},
            {"source.properties", Type::mapOf(text, text)}};
  }

  Coding reading(Layouts& layouts, const RowLayout& rows,
                 std::span<const Place> places) const override {
    return through<OpenEnvelopes>(layouts, rows, places);
  }
  Coding writing(Layouts& layouts, const RowLayout& rows,
                 std::span<const Place> places) const override {
    return through<WrapInEnvelopes>(layouts, rows, places);
  }

 private:
  Type envelopeType(const Envelopes& envelopes) const {
    Type row(Type::Row);
    for (const Place& place : envelopes.fields) {
      row.names.push_back(place.column.name);
      row.parts.push_back(place.column.type);
    }
    if (row.parts.empty()) row = Type::rowOf({first_.name}, {first_.type});
    Type envelope = Type::rowOf({"before", "after", "op"}, {row, row, Type::string()});
    if (!envelopes.metadata.empty()) {
      envelope.names.insert(envelope.names.end(), {"ts_ms", "source"});
      envelope.parts.insert(envelope.parts.end(),
                            {Type::BigInt, metadata().at("source.properties")});
    }
    if (!envelopes.hasSchema) return envelope;
    if (envelopes.metadata.empty()) return Type::rowOf({"payload"}, {envelope});
    return Type::rowOf({"payload", "schema"}, {envelope, Type::string()});
  }

  template <class Converter>
  Coding through(Layouts& layouts, const RowLayout& rows, std::span<const Place> places) const {
    Envelopes envelopes = common_;
    for (const Place& place : places)
      (place.column.metadata ? envelopes.metadata : envelopes.fields).push_back(place);
    const Type envelope = envelopeType(envelopes);
    std::vector<std::string> names = rows.names();
    std::vector<Type> types = rows.types();
    std::vector<Place> members;
    for (std::size_t i = 0; i < envelope.parts.size(); ++i) {
      members.push_back({{envelope.names[i], envelope.parts[i]}, names.size()});
      names.push_back(envelope.names[i]);
      types.push_back(envelope.parts[i]);
    }
    envelopes.rows = &rows;
    envelopes.wrapped = &layouts.of(std::move(names), std::move(types), false);
    Coding coding = direct(*envelopes.wrapped, members);
    coding.convert = [envelopes](Graph& graph, PortId from) -> PortId {
      const auto stage = graph.add<Converter>(envelopes.table + "-envelopes", envelopes);
      graph.connectPorts(from, stage.in());
      return stage.out();
    };
    return coding;
  }

  StoredColumn first_;
  Envelopes common_;
};

}  // namespace

const FormatKind debeziumFormatKind{
    "debezium-json",
    "schema-include ignore-parse-errors timestamp-format.standard map-null-key.mode "
    "map-null-key.literal encode.decimal-as-plain-number encode.ignore-null-fields",
    true, makeFormat<DebeziumFormat>};

}  // namespace weir::sql
