#include "sql/values/row_layout.h"

#include <algorithm>
#include <utility>

#include "sql/values/packing.h"
#include "weir/state/packed_row.h"

namespace weir::sql {
namespace {

using detail::Bare;

const RowLayout& layoutAt(const void* context) { return *static_cast<const RowLayout*>(context); }

void destroyCells(void* rows) { delete[] cellsOf(rows); }

}  // namespace

RowLayout::RowLayout(std::vector<std::string> names, std::vector<Type> types, bool changes)
    : names_(std::move(names)),
      types_(std::move(types)),
      width_(std::max<std::size_t>(size() + changes, 1)),
      description_(describeSaved(names_, types_)),
      tuple_{.size = width_ * sizeof(Value), .destroy = destroyCells},
      row_{.destroy = destroyCells, .description = description_} {
  tuple_.create = {this, [](const void* self, std::size_t count) -> void* {
                     return new Value[count * layoutAt(self).width_];
                   }};
  tuple_.copy = {this, [](const void* self, const void* from, std::size_t count, void* to) {
                   std::copy_n(cellsOf(from), count * layoutAt(self).width_, cellsOf(to));
                 }};
  tuple_.save = {this, [](const void* self, Checkpoint& checkpoint, const void* row) {
                   std::string bytes;
                   layoutAt(self).pack(cellsOf(row), bytes);
                   checkpoint << layoutAt(self).kindOf(cellsOf(row)) << bytes;
                 }};
  tuple_.load = {this, [](const void* self, Checkpoint& checkpoint, void* row) {
                   const auto kind = checkpoint.take<ChangeKind>();
                   const auto saved = checkpoint.take<std::string>();
                   std::string_view bytes = saved;
                   layoutAt(self).unpack(bytes, cellsOf(row));
                   detail::checkLoaded(bytes.empty() && kind <= ChangeKind::Delete);
                   if (layoutAt(self).changes()) layoutAt(self).setKind(cellsOf(row), kind);
                 }};
  if (changes) {
    tuple_.kindOf = {this, [](const void* self, const void* row) {
                       return layoutAt(self).kindOf(cellsOf(row));
                     }};
    tuple_.setKind = {this, [](const void* self, void* row, ChangeKind kind) {
                        layoutAt(self).setKind(cellsOf(row), kind);
                      }};
  }
  row_.create = {this, [](const void* self) { return layoutAt(self).tuple_.create(1); }};
  row_.write = {this, [](const void* self, Checkpoint& checkpoint, const void* row) {
                  layoutAt(self).pack(cellsOf(row), Bare::written(checkpoint));
                }};
  row_.read = {this, [](const void* self, Checkpoint& checkpoint, void* row) {
                 std::string_view bytes = Bare::unread(checkpoint);
                 const std::size_t before = bytes.size();
                 layoutAt(self).unpack(bytes, cellsOf(row));
                 Bare::skip(checkpoint, before - bytes.size());
               }};
}

detail::SavedType RowLayout::savedType() const {
  const auto write = [](const void* self, Checkpoint& scratch, const void* row) {
    Bare::start(scratch, {});
    layoutAt(self).row_.write(scratch, row);
    return std::string_view(scratch.bytes());
  };
  const auto read = [](const void* self, Checkpoint&, std::string_view bytes, void* row) {
    layoutAt(self).unpack(bytes, cellsOf(row));
    detail::checkLoaded(bytes.empty());
  };
  return {{detail::spellSaved<PackedRow<0>>, {&row_, 1}}, {this, write}, {this, read}};
}

// A checkpoint gives a struct with no members one byte.
void RowLayout::pack(const Value* row, std::string& bytes) const {
  if (types_.empty()) bytes.push_back(0);
  sql::pack({row, size()}, types_, bytes);
}

void RowLayout::unpack(std::string_view& bytes, Value* row) const {
  if (types_.empty()) detail::takeCount(bytes);
  sql::unpack(bytes, types_, row);
}

const RowLayout& Layouts::of(std::vector<std::string> names, std::vector<Type> types,
                             bool changes) {
  for (const RowLayout& layout : layouts_) {
    if (layout.changes() == changes && layout.names() == names && layout.types() == types)
      return layout;
  }
  return layouts_.emplace_back(std::move(names), std::move(types), changes);
}

std::span<const detail::RowType> Layouts::rowTypes(
    std::initializer_list<const RowLayout*> layouts) {
  std::vector<detail::RowType>& types = rowTypes_.emplace_back();
  for (const RowLayout* layout : layouts) types.push_back(layout->rowType());
  return types;
}

}  // namespace weir::sql
