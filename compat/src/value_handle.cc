#include "weir/compat/value_handle.h"

#include <array>
#include <utility>

#include "weir/compat/collections.h"
#include "weir/compat/tuple.h"

namespace weir::compat {
namespace {

template <class T>
const T& in(const void* value) {
  return *static_cast<const T*>(value);
}

template <class T>
constexpr ValueKind primitiveKind() {
  return {SPL::Meta::Type::typeOf<T>(),
          [](const void*) -> const std::type_info& { return typeid(T); },
          [](const void* value) -> void* { return new T(in<T>(value)); },
          [](const void* value) { delete &in<T>(value); },
          [](void* to, const void* from) { *static_cast<T*>(to) = in<T>(from); },
          [](const void* a, const void* b) -> bool { return in<T>(a) == in<T>(b); },
          [](const void* value) { return hashOf(in<T>(value)); },
          [](std::ostream& out, const void* value) { print(out, in<T>(value)); },
          [](std::ostream& out, const void* value) { out << spl::toText(asWeir(in<T>(value))); },
          [](std::istream& from, void* value) { scan(from, *static_cast<T*>(value)); },
          [](SPL::VirtualByteBuffer& out, const void* value) { out << in<T>(value); },
          [](SPL::VirtualByteBuffer& from, void* value) { from >> *static_cast<T*>(value); }};
}

template <class T>
constexpr ValueKind reflectiveKind() {
  return {
      SPL::Meta::Type::typeOf<T>(),
      [](const void* value) -> const std::type_info& { return in<T>(value).getTypeId(); },
      [](const void* value) -> void* { return in<T>(value).clone(); },
      [](const void* value) { delete &in<T>(value); },
      [](void* to, const void* from) { static_cast<T*>(to)->assignFrom(in<T>(from)); },
      [](const void* a, const void* b) { return in<T>(a).equals(in<T>(b)); },
      [](const void* value) { return in<T>(value).hashCode(); },
      [](std::ostream& out, const void* value) { in<T>(value).serialize(out); },
      [](std::ostream& out, const void* value) { in<T>(value).serializeWithPrecision(out); },
      [](std::istream& from, void* value) { static_cast<T*>(value)->deserialize(from); },
      [](SPL::VirtualByteBuffer& out, const void* value) { in<T>(value).serialize(out); },
      [](SPL::VirtualByteBuffer& from, void* value) { static_cast<T*>(value)->deserialize(from); }};
}

template <class... Primitives>
constexpr auto allKinds() {
  using namespace SPL;
  return std::array{primitiveKind<Primitives>()..., reflectiveKind<Tuple>(),
                    reflectiveKind<List>(),         reflectiveKind<Set>(),
                    reflectiveKind<SPL::Map>(),     reflectiveKind<Enum>(),
                    reflectiveKind<Optional>()};
}

void printEach(std::ostream& out, const auto& whole, const char* brackets, const auto& printOne) {
  out << brackets[0];
  const char* separator = "";
  for (auto at = whole.getBeginIterator(); at != whole.getEndIterator(); ++at) {
    out << std::exchange(separator, ",");
    printOne(*at);
  }
  out << brackets[1];
}

}  // namespace

void printParts(std::ostream& out, const SPL::ConstValueHandle& whole) {
  const auto element = [&](const SPL::ConstValueHandle& value) { out << value; };
  switch (whole.getMetaType()) {
    case SPL::Meta::Type::LIST:
      return printEach(out, static_cast<const SPL::List&>(whole), "[]", element);
    case SPL::Meta::Type::SET:
      return printEach(out, static_cast<const SPL::Set&>(whole), "{}", element);
    case SPL::Meta::Type::MAP:
      return printEach(out, static_cast<const SPL::Map&>(whole), "{}",
                       [&](const auto& entry) { out << entry.first << ':' << entry.second; });
    case SPL::Meta::Type::TUPLE:
      return printEach(out, static_cast<const SPL::Tuple&>(whole), "{}",
                       [&](const auto& part) { out << part.getName() << '=' << part.getValue(); });
    case SPL::Meta::Type::OPTIONAL:
      if (const SPL::Optional& maybe = whole; maybe.isPresent()) return element(maybe.getValue());
      [[fallthrough]];
    default:
      whole.serializeWithPrecision(out);
  }
}

const ValueKind& kindOf(SPL::Meta::Type type) {
  using namespace SPL;
  static constexpr auto kinds =
      allKinds<rstring, int32, float64, int64, uint32, uint64, boolean, float32, int8, int16, uint8,
               uint16, timestamp, ustring, blob>();
  for (const ValueKind& kind : kinds) {
    if (kind.type.getValue() == type.getValue()) return kind;
  }
  throwMismatch(type.toString(), "a value that a tuple can hold");
}

void throwMismatch(const std::string& found, const std::string& wanted) {
  THROW(SPL::SPLRuntimeTypeMismatch, found << " is used as " << wanted);
}

}  // namespace weir::compat

namespace SPL {

std::string Meta::Type::toString() const {
  constexpr const char* names[] = {
      "invalid",   "boolean",    "enum",      "int8",      "int16",     "int32",   "int64",
      "uint8",     "uint16",     "uint32",    "uint64",    "float32",   "float64", "decimal32",
      "decimal64", "decimal128", "complex32", "complex64", "timestamp", "rstring", "bstring",
      "ustring",   "blob",       "list",      "blist",     "set",       "bset",    "map",
      "bmap",      "tuple",      "xml",       "optional"};
  return names[value_ + 1];
}

void* ConstValueHandle::checked(Meta::Type wanted) const {
  if (wanted.getValue() == type_.getValue()) return value_;
  weir::compat::throwMismatch("a value of type " + type_.toString(), wanted.toString());
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WEIR_COMPAT_CONVERSIONS(T)                                                  \
  ConstValueHandle::operator const T&() const {                                     \
    return static_cast<T&>(                                                         \
        *static_cast<weir::compat::Handled<T>*>(checked(Meta::Type::typeOf<T>()))); \
  }                                                                                 \
  ValueHandle::operator const T&() const { return to_.operator const T&(); }        \
  ValueHandle::operator T&() { return const_cast<T&>(to_.operator const T&()); }
// NOLINTEND(bugprone-macro-parentheses)
WEIR_COMPAT_HANDLED(WEIR_COMPAT_CONVERSIONS)

ValueHandle ConstValueHandle::newValue() const {
  ValueHandle copy;
  copy.to_.value_ = kind().clone(value_);
  copy.to_.type_ = type_;
  return copy;
}

bool ConstValueHandle::equals(const ConstValueHandle& other) const {
  return type_.getValue() == other.type_.getValue() && kind().equals(value_, other.value_);
}

std::string ConstValueHandle::toString() const {
  weir::compat::TextStream text;
  serializeWithPrecision(text);
  return text.str();
}

size_t ConstValueHandle::getSerializedSize() const {
  NativeByteBuffer bytes;
  serialize(bytes);
  return bytes.getContentSize();
}

bool ValueHandle::assignFrom(const ConstValueHandle& other) const {
  if (getTypeId() != other.getTypeId()) return false;
  to_.kind().assign(to_.value_, other.value_);
  return true;
}

bool ValueHandle::swapWith(const ValueHandle& other) const {
  if (getTypeId() != other.getTypeId()) return false;
  const ValueHandle held = newValue();
  assignFrom(other);
  other.assignFrom(held);
  held.deleteValue();
  return true;
}

void ValueHandle::fromString(const std::string& text) const {
  weir::compat::TextStream in;
  in << text;
  deserialize(in);
  if (in.fail()) THROW(SPLRuntimeDeserialization, text << " is no " << getMetaType());
}

}  // namespace SPL
