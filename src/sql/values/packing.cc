#include "sql/values/packing.h"

#include <algorithm>
#include <array>
#include <bit>
#include <set>

#include "weir/operators/selectors.h"

namespace weir::sql {
namespace {

/// The bytes of a value that has a fixed size, which are the first of its cell.
struct Fixed {
  Value::Form form;
  std::size_t size;
  const char* saved;
};

Fixed fixedOf(const Type& type) {
  using enum Value::Form;
  switch (type.kind) {
    case Type::Null:
    case Type::Boolean:
      return {Boolean, 1, "bool"};
    case Type::TinyInt:
    case Type::SmallInt:
    case Type::Int:
      return {Integer, 4, "int32"};
    case Type::Decimal:
      return type.precision <= 18 ? Fixed{Decimal, 8, "int64"} : Fixed{Decimal, 16, "int128"};
    case Type::Float:
      return {Single, 4, "float32"};
    case Type::Double:
      return {Real, 8, "float64"};
    case Type::Timestamp:
    case Type::TimestampLtz:
      return type.precision <= 6 ? Fixed{Moment, 8, "time in int64 of 1/1000000 s"}
                                 : Fixed{Moment, 16, "time in int128 of 1/1000000000 s"};
    default:
      return {Integer, 8, "int64"};
  }
}

template <class T>
void appendPresent(std::string& bytes, T content) {
  std::array<char, 1 + sizeof content> flagged{1};
  std::memcpy(&flagged[1], &content, sizeof content);
  bytes.append(flagged.data(), flagged.size());
}

template <bool AsKey>
void packValue(const Value& value, const Type& type, std::string& bytes) {
  if (value.isNull()) return bytes.push_back(0);
  const auto real = [](double number) {
    return AsKey ? std::bit_cast<double>(detail::canonicalBits(number)) : number;
  };
  const auto whole = [&](Int128 number) {
    const std::size_t size = fixedOf(type).size;
    if (size == 8) return appendPresent(bytes, static_cast<std::int64_t>(number));
    size == 4 ? appendPresent(bytes, static_cast<std::int32_t>(number))
              : appendPresent(bytes, number);
  };
  switch (value.form()) {
    case Value::Form::Boolean:
      return appendPresent(bytes, value.boolean());
    case Value::Form::Integer:
      return whole(value.integer());
    case Value::Form::Decimal:
      return whole(value.decimal());
    case Value::Form::Single:
      return appendPresent(bytes, static_cast<float>(real(value.single())));
    case Value::Form::Real:
      return appendPresent(bytes, real(value.real()));
    case Value::Form::Moment:
      if (type.precision > 6) return whole(value.moment().inNanoseconds());
      return whole(Int128{value.moment().seconds} * 1'000'000 + value.moment().nanoseconds / 1000);
    case Value::Form::Text:
      bytes.push_back(1);
      detail::appendCount(bytes, value.text().size());
      bytes += value.text();
      return;
    case Value::Form::Items:
      bytes.push_back(1);
      if (!type.is(Type::Row)) detail::appendCount(bytes, value.items().size() / type.parts.size());
      for (std::size_t i = 0; i < value.items().size(); ++i)
        packValue<AsKey>(value.items()[i], type.partAt(i), bytes);
  }
}

const char* takeBytes(std::string_view& bytes, std::size_t size) {
  if (size > bytes.size()) detail::throwDamagedValue();
  const char* const start = bytes.data();
  bytes.remove_prefix(size);
  return start;
}

template <class T>
T takeAs(std::string_view& bytes) {
  T content;
  std::memcpy(&content, takeBytes(bytes, sizeof content), sizeof content);
  return content;
}

void unpackFixed(std::string_view& bytes, const Fixed& fixed, Value& value) {
  switch (fixed.form) {
    case Value::Form::Boolean:
      return value.setBoolean(takeAs<char>(bytes) != 0);
    case Value::Form::Integer:
      return value.setInteger(fixed.size == 4 ? takeAs<std::int32_t>(bytes)
                                              : takeAs<std::int64_t>(bytes));
    case Value::Form::Decimal:
      return value.setDecimal(fixed.size == 8 ? takeAs<std::int64_t>(bytes)
                                              : takeAs<Int128>(bytes));
    case Value::Form::Single:
      return value.setSingle(takeAs<float>(bytes));
    case Value::Form::Real:
      return value.setReal(takeAs<double>(bytes));
    default:
      value.setMoment(Moment::ofNanoseconds(
          fixed.size == 8 ? Int128{takeAs<std::int64_t>(bytes)} * 1000 : takeAs<Int128>(bytes)));
  }
}

}  // namespace

std::string describeSaved(const Type& type) {
  std::string inner = fixedOf(type).saved;
  if (type.isString() || type.isBytes()) {
    inner = "string";
  } else if (type.is(Type::Row)) {
    inner = describeSaved(type.names, type.parts);
  } else if (type.is(Type::Array)) {
    inner = "list<" + describeSaved(type.parts[0]) + '>';
  } else if (type.isNested()) {
    inner = "list<{" + describeSaved(type.parts[0]) + ", " + describeSaved(type.parts[1]) + "}>";
  }
  return "optional<" + inner + '>';
}

std::string describeSaved(std::span<const std::string> names, std::span<const Type> types) {
  constexpr std::string_view punctuation = "{}<>,: ";
  std::set<std::string> taken{""};
  std::string text = "{";
  for (std::size_t i = 0; i < types.size(); ++i) {
    std::string name = names[i];
    std::ranges::replace_if(name, [&](char c) { return punctuation.find(c) != name.npos; }, '_');
    while (!taken.insert(name).second) name += '_' + std::to_string(i);
    text += (i > 0 ? ", " : "") + name + ": " + describeSaved(types[i]);
  }
  return text + '}';
}

void pack(const Value& value, const Type& type, std::string& bytes) {
  packValue<false>(value, type, bytes);
}

void packAsKey(const Value& value, const Type& type, std::string& bytes) {
  packValue<true>(value, type, bytes);
}

void unpack(std::string_view& bytes, const Type& type, Value& value) {
  if (takeAs<char>(bytes) == 0) return value.setNull();
  if (type.isString() || type.isBytes()) {
    const std::size_t size = detail::takeCount(bytes);
    return value.setText({takeBytes(bytes, size), size});
  }
  if (!type.isNested()) return unpackFixed(bytes, fixedOf(type), value);
  const std::size_t count = type.is(Type::Row) ? 1 : detail::takeCount(bytes);
  if (count > bytes.size()) detail::throwDamagedValue();
  Value::Items& items = value.editItems();
  items.resize(count * type.parts.size());
  for (std::size_t i = 0; i < items.size(); ++i) unpack(bytes, type.partAt(i), items[i]);
}

void appendOrder(const Value& value, std::string& bytes) {
  using detail::appendKey;
  bytes.push_back(static_cast<char>(!value.isNull()));
  if (value.isNull()) return;
  switch (value.form()) {
    case Value::Form::Boolean:
      return appendKey(bytes, value.boolean());
    case Value::Form::Integer:
      return appendKey(bytes, value.integer());
    case Value::Form::Decimal:
      appendKey(bytes, static_cast<std::int64_t>(value.decimal() >> 64));
      return appendKey(bytes, static_cast<std::uint64_t>(value.decimal()));
    case Value::Form::Single:
      return appendKey(bytes, value.single());
    case Value::Form::Real:
      return appendKey(bytes, value.real());
    case Value::Form::Moment:
      appendKey(bytes, value.moment().seconds);
      return appendKey(bytes, value.moment().nanoseconds);
    case Value::Form::Text:
      return appendKey(bytes, value.text());
    case Value::Form::Items:
      for (const Value& item : value.items()) appendOrder(item, bytes += '\1');
      bytes.push_back(0);
  }
}

}  // namespace weir::sql
