#include "weir/core/detail/saved_type.h"

#include <algorithm>

namespace weir::detail {

TypeWords::TypeWords(const Spelling& type) : rows_(type.rows) { type.spell(*this); }

TypeWords::~TypeWords() = default;

std::string TypeWords::of(const Spelling& type) { return std::move(TypeWords(type).text_); }

void TypeWords::add(const char* before, Spell inner, const char* after) {
  text_ += before;
  if (inner != nullptr) inner(*this);
  text_ += after;
}

void TypeWords::addNumber(const char* kind, std::size_t bytes) {
  text_ += kind + std::to_string(8 * bytes);
}

void TypeWords::addPeriod(std::intmax_t numerator, std::intmax_t denominator) {
  text_ += " of " + std::to_string(numerator) + "/" + std::to_string(denominator) + " s";
}

void TypeWords::addKey(Spell key) { keys_.push_back(key); }

void TypeWords::addRow(std::size_t rowType) {
  const RowType& row = rows_[rowType];
  if (row.spell != nullptr) return row.spell(*this);
  for (const char c : row.description) {
    if (c == '{') notes_.push_back({text_.size()});
    text_ += c;
  }
}

void TypeWords::addRowAsKey(std::size_t rowType) {
  if (rows_[rowType].spell != nullptr) addKey(rows_[rowType].spell);
}

bool TypeWords::open(Spell self, Blank blank) {
  notes_.push_back({text_.size(), self, blank});
  const bool recursive = std::find(open_.begin(), open_.end(), self) != open_.end();
  text_ += recursive ? "recursive" : "{";
  if (!recursive) open_.push_back(self);
  return !recursive;
}

void TypeWords::addPart(std::string_view name, Spell part) {
  if (text_.back() != '{') text_ += ", ";
  if (!name.empty()) (text_ += name) += ": ";
  part(*this);
}

void TypeWords::close() {
  text_ += '}';
  open_.pop_back();
}

}  // namespace weir::detail
