#include "sql/operators/cells.h"

#include <algorithm>

#include "io/text/ascii.h"
#include "sql/eval/value_text.h"
#include "sql/values/packing.h"
#include "weir/runtime/stage.h"

namespace weir::sql {

void appendOrder(const Value* row, std::span<const SortPlace> order, std::string& bytes) {
  for (const auto& [place, descends, nullsFirst] : order) {
    std::size_t at = bytes.size();
    appendOrder(row[place], bytes);
    // Its first byte is 0 for NULL and 1 otherwise.
    if (row[place].isNull() && nullsFirst == descends) bytes[at] = 2;
    for (; descends && at < bytes.size(); ++at) bytes[at] = static_cast<char>(~bytes[at]);
  }
}

RowOrdering::RowOrdering(std::span<const SortPlace> order) {
  add([order = std::vector(order.begin(), order.end())](
          const void* row, std::string& bytes) { appendOrder(cellsOf(row), order, bytes); },
      false);
}

KeyCells::KeyCells(const RowLayout& layout, Places places)
    : layout_(&layout), places_(std::move(places)) {}

void KeyCells::append(const Value* row, std::string& bytes) const {
  if (places_.empty()) bytes.push_back(0);
  packAsKey(row, layout_->types(), places_, bytes);
}

Value* KeyCells::unpack(std::string_view bytes, Value* cells) const {
  for (const std::size_t place : places_) sql::unpack(bytes, layout_->types()[place], *cells++);
  return cells;
}

std::string KeyCells::show(const Value* cells) const {
  std::string text;
  for (const std::size_t place : places_) {
    if (place != places_[0]) text += ", ";
    appendText(*cells++, layout_->types()[place], {}, text);
  }
  return excerpt(text);
}

std::string KeyCells::describe() const {
  std::vector<std::string> names;
  std::vector<Type> types;
  for (const std::size_t place : places_) {
    names.push_back(layout_->names()[place]);
    types.push_back(layout_->types()[place]);
  }
  return describeSaved(names, types);
}

KeySelector KeyCells::selector() const {
  return {describe(), [cells = *this](const void* row, std::size_t /*port*/, std::string& scratch) {
            scratch.clear();
            cells.append(cellsOf(row), scratch);
            return PackedKey(scratch);
          }};
}

OperatorModel rowModel(const RowLayout& input, const RowLayout& output) {
  OperatorModel model = detail::stageModel(OutputTime::Inherited);
  model.inputs = {{.changes = InputChanges::Applied, .type = &input.tupleType()}};
  model.outputs[0].type = &output.tupleType();
  return model;
}

Duration grainOf(const Type& type) {
  Duration grain = tick;
  for (int digits = std::max(type.precision, 3); digits < 9; ++digits) grain *= 10;
  return grain;
}

void refuseEventTime() { throw DataError("an event time lies outside the years 1678 to 2261"); }

}  // namespace weir::sql
