#include "sql/values/packing.h"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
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

[[gnu::always_inline]] inline Fixed fixedOf(const Type& type) {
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
char* put(char* out, T content) {
  std::memcpy(out, &content, sizeof content);
  return out + sizeof content;
}

/// No fewer than `write` needs.
std::size_t bytesMaxOf(const Value& value) {
  constexpr std::size_t headMax = 1 + sizeof(Int128);
  if (value.isNull() || value.form() < Value::Form::Text) return headMax;
  if (value.form() == Value::Form::Text) return headMax + value.text().size();
  std::size_t size = headMax;
  for (const Value& item : value.items()) size += bytesMaxOf(item);
  return size;
}

/// As `detail::appendCount`.
char* putCount(char* out, std::size_t count) {
  for (; count >= 0x80; count >>= 7) *out++ = static_cast<char>(count | 0x80);
  return put(out, static_cast<char>(count));
}

char* writeItems(const Value& value, const Type& type, bool asKey, char* out);

/// Returns the end of what it has written.
[[gnu::always_inline]] inline char* write(const Value& value, const Type& type, bool asKey,
                                          char* out) {
  *out++ = static_cast<char>(!value.isNull());
  if (value.isNull()) return out;
  const auto real = [asKey](double number) {
    return asKey ? std::bit_cast<double>(detail::canonicalBits(number)) : number;
  };
  switch (value.form()) {
    case Value::Form::Boolean:
      return put(out, value.boolean());
    case Value::Form::Integer:
    case Value::Form::Decimal:
      put(out, value.decimal());
      return out + fixedOf(type).size;
    case Value::Form::Single:
      return put(out, static_cast<float>(real(value.single())));
    case Value::Form::Real:
      return put(out, real(value.real()));
    case Value::Form::Moment:
      if (type.precision > 6) return put(out, value.moment().inNanoseconds());
      return put(out, value.moment().seconds * 1'000'000 + value.moment().nanoseconds / 1000);
    case Value::Form::Text:
      return std::ranges::copy(value.text(), putCount(out, value.text().size())).out;
    default:
      return writeItems(value, type, asKey, out);
  }
}

char* writeItems(const Value& value, const Type& type, bool asKey, char* out) {
  const Value::Items& items = value.items();
  if (!type.is(Type::Row)) out = putCount(out, items.size() / type.parts.size());
  for (std::size_t i = 0; i < items.size(); ++i) out = write(items[i], type.partAt(i), asKey, out);
  return out;
}

/// `cells(visit)` calls `visit(value, type)` for each.
void append(std::string& bytes, bool asKey, const auto& cells) {
  std::size_t room = 0;
  cells([&](const Value& value, const Type&) { room += bytesMaxOf(value); });
  // To make room in the string would be to clear it first.
  std::array<char, 1024> near;
  const std::unique_ptr<char[]> far(room > near.size() ? new char[room] : nullptr);
  char *const start = far ? far.get() : near.data(), *out = start;
  cells([&](const Value& value, const Type& type) { out = write(value, type, asKey, out); });
  bytes.append(start, static_cast<std::size_t>(out - start));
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

void pack(std::span<const Value> values, std::span<const Type> types, std::string& bytes) {
  append(bytes, false, [&](const auto& visit) {
    for (std::size_t i = 0; i < types.size(); ++i) visit(values[i], types[i]);
  });
}

void packAsKey(const Value* row, std::span<const Type> types, std::span<const std::size_t> places,
               std::string& bytes) {
  append(bytes, true, [&](const auto& visit) {
    for (const std::size_t place : places) visit(row[place], types[place]);
  });
}

void unpack(std::string_view& bytes, std::span<const Type> types, Value* values) {
  std::string_view rest = bytes;
  for (const Type& type : types) {
    Value& value = *values++;
    if (takeAs<char>(rest) == 0) {
      value.setNull();
    } else if (type.isString() || type.isBytes()) {
      const std::size_t size = detail::takeCount(rest);
      value.setText({takeBytes(rest, size), size});
    } else if (!type.isNested()) {
      unpackFixed(rest, fixedOf(type), value);
    } else {
      const std::size_t count = type.is(Type::Row) ? 1 : detail::takeCount(rest),
                        width = type.parts.size();
      if (count > rest.size() + 1) detail::throwDamagedValue();
      Value::Items& items = value.editItems();
      items.resize(count * width);
      for (std::size_t i = 0; i < count; ++i) unpack(rest, type.parts, items.data() + i * width);
    }
  }
  bytes = rest;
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
