// What the value types do not have inline.

#include <algorithm>
#include <cctype>

#include "weir/compat/collections.h"
#include "weir/compat/tuple.h"
#include "weir/spl/detail/functions/strings.h"

namespace weir::compat {

std::string takeLiteral(std::istream& in) {
  std::string text;
  int depth = 0;
  bool quoted = false;
  for (in >> std::ws; in.peek() != std::istream::traits_type::eof();) {
    const auto c = static_cast<char>(in.peek());
    const bool closes = c == ')' || c == ']' || c == '}';
    const bool separates = c == ',' || std::isspace(static_cast<unsigned char>(c)) != 0;
    if (!quoted && depth == 0 && (closes || separates)) break;
    text += static_cast<char>(in.get());
    if (quoted && c == '\\') text += static_cast<char>(in.get());
    if (c == '"') quoted = !quoted;
    if (quoted) continue;
    depth += static_cast<int>(c == '(' || c == '[' || c == '{') - static_cast<int>(closes);
    if (depth == 0 && (closes || c == '"')) break;
  }
  return text;
}

Names::Names(std::vector<std::string> all) : inOrder(std::move(all)) {
  for (std::uint32_t index = 0; index < inOrder.size(); ++index) indexes[inOrder[index]] = index;
}

std::uint32_t Names::indexOf(const std::string& name) const {
  if (const auto found = indexes.find(name); found != indexes.end()) return found->second;
  std::string known;
  for (const std::string& each : inOrder) known += (known.empty() ? "" : ", ") + each;
  THROW(SPL::SPLRuntimeInvalidArgument, "there is no \"" << name << "\" among " << known);
}

}  // namespace weir::compat

namespace SPL {

namespace fn = weir::spl::fn;

namespace {

void fillIfItFits(Optional& maybe, const ConstValueHandle& value) {
  const ValueHandle spare = maybe.createValue();
  const bool fits = spare.getTypeId() == value.getTypeId();
  spare.deleteValue();
  if (fits) maybe.setValue(value);
}

}  // namespace

ustring::ustring(const ustring& text, int32_t start, int32_t count) {
  const int32_t size = text.length(), from = std::clamp(start, 0, size);
  utf8_ = weir::spl::sliceOf(text.own(), from, from + std::clamp(count, 0, size - from)).utf8;
}

int32_t ustring::indexOf(const ustring& part, int32_t start) const {
  return fn::findFirst(own(), part.own(), std::clamp(start, 0, length()));
}

int32_t ustring::lastIndexOf(const ustring& part) const {
  return fn::findLast(own(), part.own(), length());
}

ustring& ustring::toLower() { return *this = fn::lower(own()).utf8; }
ustring& ustring::toUpper() { return *this = fn::upper(own()).utf8; }

void blob::append(const unsigned char* data, uint64_t size) {
  if (size > 0) bytes_.append(reinterpret_cast<const char*>(data), size);
}

void blob::adoptData(unsigned char* data, uint64_t size) {
  setData(data, size);
  adopted_.reset(data);
}

unsigned char* blob::releaseData(uint64_t& size) {
  auto* data = new unsigned char[size = getSize()];
  std::copy_n(getData(), size, data);
  clear();
  return data;
}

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
    if (isThere && target.getMetaType() == Meta::Type::OPTIONAL)
      fillIfItFits(target, (*source).getValue());
  }
}

void Tuple::swapWith(Tuple& other, bool typesafe) {
  const std::unique_ptr<Tuple> held(clone());
  assignFrom(other, typesafe);
  other.assignFrom(*held, typesafe);
}

}  // namespace SPL
