#include "sql/connectors/format.h"

#include "io/text/numbers.h"

namespace weir::sql {
namespace {

bool convertsTo(const Type& own, const Type& wanted) {
  if (own.is(Type::Map)) {
    return wanted.is(Type::Map) && convertsTo(own.parts[0], wanted.parts[0]) &&
           convertsTo(own.parts[1], wanted.parts[1]);
  }
  if (own.isInteger()) return wanted.isInteger() || wanted.isString();
  if (own.isTimestamp()) return wanted.isTimestamp();
  return wanted.isString() || wanted.isBytes();
}

}  // namespace

PortId addLiveSource(Graph& graph, const std::string& name, Origin origin, const Coding& coding) {
  if (origin.model.outputs.empty()) origin.model.outputs.emplace_back();
  origin.model.outputs.front().type = &coding.rows->tupleType();
  return graph.add<LiveSource<AnyRow>>(name, origin, coding.record).out();
}

Coding Format::reading(Layouts& /*layouts*/, const RowLayout& rows,
                       std::span<const Place> places) const {
  return direct(rows, places);
}

Coding Format::writing(Layouts& /*layouts*/, const RowLayout& rows,
                       std::span<const Place> places) const {
  return direct(rows, places);
}

Coding Format::direct(const RowLayout& rows, std::span<const Place> places) const {
  Coding coding{&rows, emptyRecordOf(rows)};
  for (const auto& [column, cell] : places)
    addCell(coding.record, column.name, cell, schemaOf(column.type, spelling_));
  return coding;
}

void checkMetadata(const StoredColumn& column, const std::map<std::string, Type>& known) {
  const std::string& key = column.metadata.value();
  const auto found = known.find(key);
  if (found == known.end()) {
    std::vector<std::string> keys;
    keys.reserve(known.size());
    for (const auto& entry : known) keys.push_back(entry.first);
    const std::string near = didYouMean(key, keys);
    throw Mistake(column.span, "this table has no metadata " + quote(key),
                  !near.empty() || keys.empty() ? near : "it has " + listOf(keys, "and"));
  }
  if (convertsTo(found->second, column.type)) return;
  throw Mistake(column.span, "the metadata " + quote(key) + " cannot be a " + column.type.text(),
                "declare the column as " + found->second.text());
}

void convertMetadata(const Value& value, const Type& own, const Type& wanted, const Zone& zone,
                     Value& result) {
  result = value;
  if (value.isNull()) return;
  if (own.isInteger() && wanted.isString()) return result.setText(std::to_string(value.integer()));
  if (own.isInteger() &&
      value.integer() << (64 - wanted.bits()) >> (64 - wanted.bits()) != value.integer())
    throw DataError("the metadata " + std::to_string(value.integer()) + " overflows " +
                    wanted.text());
  if (!own.isTimestamp()) return;
  Moment moment = value.moment();
  if (own.kind != wanted.kind)
    moment = wanted.is(Type::Timestamp) ? zone.toLocal(moment) : zone.toInstant(moment);
  moment.nanoseconds -=
      moment.nanoseconds % static_cast<std::uint32_t>(widePowerOfTen(9 - wanted.precision));
  result.setMoment(moment);
}

}  // namespace weir::sql
