#include "sql/operators/rows.h"

#include <algorithm>

namespace weir::sql {
namespace {

OperatorModel withChanges(OperatorModel model, InputChanges changes) {
  model.inputs[0].changes = changes;
  return model;
}

}  // namespace

Calculate::Calculate(const RowLayout& input, const RowLayout& output, Calculation calculation,
                     Changes changes, bool isPure)
    : Stage(withChanges(rowModel(input, output), changes == Changes::AskForFinalTable
                                                     ? InputChanges::AtEnd
                                                     : InputChanges::Applied)),
      input_(input),
      output_(output),
      calculation_(std::move(calculation)),
      changes_(changes),
      isPure_(isPure) {}

Batch<AnyRow> Calculate::apply(const Batch<AnyRow>& batch, Scratch<AnyRow> scratch) const {
  scratch.reserve(batch.size());
  Value* const rows = cellsOf(scratch.tuples());
  std::vector<std::uint32_t> kept(batch.size());
  std::size_t size = calculation_.run(cellsOf(batch.tuples.data()), input_.width(), batch.size(),
                                      rows, output_.width(), kept.data());
  if (output_.changes()) size = setKinds(batch.tuples.data(), rows, std::span(kept).first(size));
  const Timeline& line = batch.timeline;
  if (size == batch.size() || line.times == nullptr) return batchOf(rows, size, line);
  for (std::size_t i = 0; i < size; ++i) {
    scratch.times()[i] = line.times[kept[i]];
    scratch.watermarks()[i] = line.watermarks[kept[i]];
  }
  return batchOf(rows, size, {scratch.times(), scratch.watermarks(), line.floor, line.after});
}

std::size_t Calculate::setKinds(const void* inputs, Value* rows,
                                std::span<std::uint32_t> kept) const {
  using enum ChangeKind;
  const auto kindAt = [&](std::size_t i) { return input_.kindOf(input_.rowAt(inputs, kept[i])); };
  const auto isAt = [&](std::size_t i, ChangeKind kind) {
    return i < kept.size() && kindAt(i) == kind;
  };
  std::size_t size = 0;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    ChangeKind kind = kindAt(i);
    if (changes_ == Changes::Mend || changes_ == Changes::AsUpserts) {
      if (kind == Retract && !(isAt(i + 1, Update) && kept[i + 1] == kept[i] + 1)) kind = Delete;
      if (kind == Update && !(isAt(i - 1, Retract) && kept[i - 1] + 1 == kept[i])) kind = Insert;
    }
    if (kind == Retract && (changes_ == Changes::DropRetractions || changes_ == Changes::AsUpserts))
      continue;
    if (size != i) {
      std::move(output_.rowAt(rows, i), output_.rowAt(rows, i + 1), output_.rowAt(rows, size));
      kept[size] = kept[i];
    }
    output_.setKind(output_.rowAt(rows, size++), kind);
  }
  return size;
}

UnnestRows::UnnestRows(const RowLayout& input, const RowLayout& output, Plan plan)
    : RowOperator(rowModel(input, output)),
      input_(input),
      output_(output),
      plan_(std::move(plan)),
      results_(output.tupleType()) {}

void UnnestRows::process(const Batch<AnyRow>& batch, std::size_t /*port*/) {
  const Type& type = input_.types()[plan_.collection];
  results_.timed = batch.timeline.times != nullptr;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const Value& collection = input_.rowAt(batch.tuples.data(), i)[plan_.collection];
    const std::span<const Value> items =
        collection.isNull() ? std::span<const Value>() : collection.items();
    std::int64_t ordinal = 0;
    for (std::size_t at = 0; at < items.size(); at += type.parts.size()) {
      const Value* entry = &items[at];
      if (!type.is(Type::Map) && type.parts[0].is(Type::Row))
        entry = entry->isNull() ? nullptr : entry->items().data();
      for (std::int64_t copies = type.is(Type::Multiset) ? items[at + 1].integer() : 1; copies > 0;
           --copies)
        add(batch, i, entry, ++ordinal);
    }
    if (items.empty() && plan_.keepsEmpty) add(batch, i, nullptr, 0);
  }
  send();
}

void UnnestRows::add(const Batch<AnyRow>& batch, std::size_t index, const Value* entry,
                     std::int64_t ordinal) {
  constexpr std::size_t rowsMax = 4096;
  if (results_.size == rowsMax) send();
  results_.reserve(results_.size + 1);
  const Value* const from = input_.rowAt(batch.tuples.data(), index);
  Value* const row = cellsOf(results_.at(results_.size));
  Value* cell = row;
  for (const std::size_t place : plan_.kept) *cell++ = from[place];
  for (std::size_t i = 0; i < plan_.parts; ++i, ++cell)
    entry != nullptr ? void(*cell = entry[i]) : cell->setNull();
  if (plan_.hasOrdinal) ordinal > 0 ? cell->setInteger(ordinal) : cell->setNull();
  if (output_.changes()) output_.setKind(row, input_.kindOf(from));
  if (results_.timed) {
    results_.times()[results_.size] = batch.timeline.times[index];
    results_.watermarks()[results_.size] = results_.after = batch.timeline.watermarkAt(index);
  }
  ++results_.size;
}

void UnnestRows::send() {
  if (results_.size > 0) submitBatch(0, results_.view());
  results_.clear();
}

UniteRows::UniteRows(const RowLayout& rows)
    : RowOperator(
          {.inputs = rowModel(rows, rows).inputs, .outputs = {{.type = &rows.tupleType()}}}) {}

LimitRows::LimitRows(const RowLayout& rows, std::int64_t skip, std::int64_t count)
    : RowOperator(withChanges(rowModel(rows, rows), InputChanges::Refused)),
      skip_(skip),
      end_(skip + count) {
  declareState(seen_);
}

void LimitRows::process(const Batch<AnyRow>& batch, std::size_t /*port*/) {
  const auto size = std::ssize(batch);
  const std::int64_t from = std::clamp<std::int64_t>(skip_ - seen_, 0, size),
                     to = std::clamp<std::int64_t>(end_ - seen_, 0, size);
  seen_ += size;
  if (from < to)
    submitBatch(0, detail::RawBatch::of(batch).slice(*model().outputs[0].type, from, to));
  if (seen_ >= end_) closeOutputs();
}

ValuesSource::ValuesSource(const RowLayout& rows, std::vector<Expressions> values)
    : Operator({.outputs = {{.type = &rows.tupleType()}}, .inputKind = InputKind::Stored}),
      rows_(rows),
      values_(std::move(values)) {
  declareState(sent_);
}

bool ValuesSource::produce() {
  const std::size_t size = std::min<std::size_t>(
      batchSize(), values_.size() - std::min<std::size_t>(sent_, values_.size()));
  std::vector<Value> cells(size * rows_.width());
  for (std::size_t i = 0; i < size; ++i)
    Calculation({}, {}, values_[sent_++])
        .runOne(cells.data(), 0, cells.data(), rows_.rowAt(cells.data(), i));
  if (size > 0) submitBatch(0, {cells.data(), size});
  return sent_ < values_.size();
}

}  // namespace weir::sql
