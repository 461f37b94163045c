// What the value types do not have inline.

#include <algorithm>

#include "io/text/ascii.h"
#include "weir/compat/collections.h"
#include "weir/compat/tuple.h"
#include "weir/spl/detail/functions/strings.h"

namespace weir::compat {

namespace {

bool isInWord(char c) {
  return isLetter(c) || isDigit(c) || std::string_view("_$.+-").find(c) != std::string_view::npos;
}

template <class Failure>
std::uint32_t indexAmong(const Names& names, const std::string& name) {
  if (const auto found = names.indexes.find(name); found != names.indexes.end())
    return found->second;
  std::string known;
  for (const std::string& each : names.inOrder) known += (known.empty() ? "" : ", ") + each;
  throw Failure("there is no \"" + name + "\" among " + known);
}

}  // namespace

std::string takeLiteral(std::istream& in) {
  std::string text;
  int depth = 0;
  char quote = 0;
  for (in >> std::ws; in.peek() != std::istream::traits_type::eof();) {
    const auto c = static_cast<char>(in.peek());
    const bool opens = c == '(' || c == '[' || c == '{', closes = c == ')' || c == ']' || c == '}';
    const bool quotes = quote == 0 ? c == '"' || c == '\'' : c == quote;
    const bool starts = text.empty() && (opens || quotes);
    if (quote == 0 && depth == 0 && !starts && !isInWord(c)) break;
    text += static_cast<char>(in.get());
    if (quote != 0 && c == '\\') text += static_cast<char>(in.get());
    if (quotes) quote = quote == 0 ? c : '\0';
    if (quote != 0) continue;
    depth += static_cast<int>(opens) - static_cast<int>(closes);
    if (depth == 0 && (closes || quotes)) break;
  }
  return text;
}

Names::Names(std::vector<std::string> all) : inOrder(std::move(all)) {
  for (std::uint32_t index = 0; index < inOrder.size(); ++index) indexes[inOrder[index]] = index;
}

std::uint32_t Names::indexOfAttribute(const std::string& name) const {
  return indexAmong<SPL::SPLRuntimeInvalidIndexException>(*this, name);
}

std::uint32_t Names::indexOfValue(const std::string& name) const {
  return indexAmong<SPL::SPLRuntimeTypeMismatchException>(*this, name);
}

}  // namespace weir::compat

namespace SPL {

namespace fn = weir::spl::fn;

namespace {

/// The two differ in type.
void assignWhatFits(ValueHandle target, const ConstValueHandle& value) {
  if (target.getMetaType() == Meta::Type::TUPLE && value.getMetaType() == Meta::Type::TUPLE)
    return static_cast<Tuple&>(target).assignFrom(value, false);
  if (target.getMetaType() != Meta::Type::OPTIONAL) return;
  Optional& maybe = target;
  const ValueHandle spare = maybe.createValue();
  const bool fits = spare.getTypeId() == value.getTypeId();
  spare.deleteValue();
  if (fits) maybe.setValue(value);
}

}  // namespace

ustring::ustring(const char* utf8, int32_t size) {
  if (utf8 != nullptr && size >= -1)
    *this = size == -1 ? std::string(utf8) : std::string(utf8, size);
}

ustring ustring::at(uint32_t index) const {
  // IBM's gives an empty string just past the end.
  if (index > static_cast<uint32_t>(length())) weir::compat::throwInvalidIndex(index, length());
  return {*this, static_cast<int32_t>(index), 1};
}

ustring::ustring(const ustring& text, int32_t start, int32_t count) {
  const int32_t size = text.length(), from = std::clamp(start, 0, size);
  utf8_ = weir::spl::sliceOf(text.own(), from, from + std::clamp(count, 0, size - from)).utf8;
}

int32_t ustring::indexOf(const ustring& part, int32_t start) const {
  return part.isEmpty() ? -1 : fn::findFirst(own(), part.own(), std::clamp(start, 0, length()));
}

int32_t ustring::lastIndexOf(const ustring& part) const {
  return part.isEmpty() ? -1 : fn::findLast(own(), part.own(), length());
}

ustring& ustring::toLower() { return *this = fn::lower(own()).utf8; }
ustring& ustring::toUpper() { return *this = fn::upper(own()).utf8; }

void Enum::setIndex(uint32_t index) {
  if (index >= getValidValues().size())
    THROW(SPLRuntimeInvalidIndex, "the enum has no value " << index);
  index_ = index;
}

const std::string& Tuple::getAttributeName(uint32_t index) const {
  if (index < getNumberOfAttributes()) return names().inOrder[index];
  THROW(SPLRuntimeInvalidIndex,
        "there is no attribute " << index << ": the tuple has " << getNumberOfAttributes());
}

ValueHandle Tuple::getAttributeValue(uint32_t index) {
  getAttributeName(index);
  return valueAt(index);
}

TupleIterator Tuple::findAttribute(const std::string& name) {
  const auto found = getAttributeNames().find(name);
  return found == getAttributeNames().end() ? getEndIterator()
                                            : TupleIterator(*this, found->second);
}

void Tuple::assignFrom(const Tuple& other, bool typesafe) {
  if (typeid(*this) == typeid(other)) return assign(other);
  const auto refuse = [&] {
    THROW(SPLRuntimeTypeMismatch, "the tuple " << other << " cannot be assigned to " << *this);
  };
  if (typesafe && other.getNumberOfAttributes() != getNumberOfAttributes()) refuse();
  for (uint32_t index = 0; index < getNumberOfAttributes(); ++index) {
    const ConstTupleIterator source = other.findAttribute(getAttributeName(index));
    ValueHandle target = valueAt(index);
    const bool isThere = source != other.getEndIterator();
    if (isThere && target.assignFrom((*source).getValue())) continue;
    if (typesafe) refuse();
    if (isThere) assignWhatFits(target, (*source).getValue());
  }
}

void Tuple::swapWith(Tuple& other, bool typesafe) {
  const std::unique_ptr<Tuple> held(clone());
  assignFrom(other, typesafe);
  other.assignFrom(*held, typesafe);
}

}  // namespace SPL
