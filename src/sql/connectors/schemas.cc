#include "sql/connectors/schemas.h"

#include <array>
#include <charconv>
#include <cmath>
#include <memory>
#include <utility>

#include "io/print/calendar_printer.h"
#include "io/schema_access.h"
#include "weir/core/decimal.h"

namespace weir::sql {
namespace {

using Form = Value::Form;
using SchemaKind = Schema::Kind;

static_assert(sizeof(Moment) == sizeof(Schema::SplitTime));

template <char Between, int DigitsAtOnce>
void printMoment(const Schema& schema, const void* value, std::string& text) {
  detail::appendDateAndTime(detail::loadTime(schema, value), Between, DigitsAtOnce, text);
  if (schema.kind == SchemaKind::Time) text += 'Z';
}

void printShortTime(const Schema& /*schema*/, const void* value, std::string& text) {
  detail::appendTimeOfDay(detail::loadAs<std::int64_t>(value), 1, text);
}

/// As 100.0, 0.001 and 1.0E7.
template <class Float>
void printAsJava(const Schema& /*schema*/, const void* value, std::string& text) {
  const auto number = detail::loadAs<Float>(value);
  const Float size = std::abs(number);
  if (!std::isfinite(number)) {
    text += std::isnan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity";
    return;
  }
  const bool plain = size == 0 || (size >= Float(1e-3) && size < Float(1e7));
  std::array<char, 32> buffer;
  const char* end = std::to_chars(buffer.begin(), buffer.end(), number,
                                  plain ? std::chars_format::fixed : std::chars_format::scientific)
                        .ptr;
  const std::string_view all(buffer.data(), end), digits = all.substr(0, all.find('e'));
  text.append(digits).append(digits.find('.') == std::string_view::npos ? ".0" : "");
  if (!plain) text += 'E' + std::to_string(std::stoi(std::string(all.substr(digits.size() + 1))));
}

/// As 12.5, 1E+2 and 1.5E-7.
void printShortDecimal(const Schema& schema, const void* value, std::string& text) {
  auto unscaled = detail::loadAs<Int128>(value);
  int scale = unscaled == 0 ? 0 : schema.scale;
  for (; unscaled != 0 && unscaled % 10 == 0; unscaled /= 10) --scale;
  int places = 0;
  for (Int128 rest = unscaled / 10; rest != 0; rest /= 10) ++places;
  const int exponent = places - scale;
  if (scale >= 0 && exponent >= -6) return detail::appendDecimal(text, unscaled, scale);
  detail::appendDecimal(text, unscaled, places);
  text += (exponent < 0 ? "E" : "E+") + std::to_string(exponent);
}

template <Form Own>
void* resizeCell(void* cell, std::size_t length) {
  if (length > 0) return cellsOf(cell)->edit(Own);
  cellsOf(cell)->setNull();
  return nullptr;
}

std::size_t lengthOfCell(const void* cell) { return cellsOf(cell)->isNull() ? 0 : 1; }

template <Form Own>
Schema cellOf(Schema content) {
  const auto data = [](const void* cell) { return cellsOf(cell)->isNull() ? nullptr : cell; };
  return {.kind = SchemaKind::Optional,
          .size = sizeof(Value),
          .element = std::make_shared<const Schema>(std::move(content)),
          .sequence = {lengthOfCell, data, resizeCell<Own>, Value::tagOffset, std::uint8_t(Own)}};
}

/// The content is the first of its items.
Schema rowCellOf(const Type& type, const Spelling& spelling) {
  Schema content{.size = type.parts.size() * sizeof(Value)};
  for (std::size_t i = 0; i < type.parts.size(); ++i)
    addCell(content, type.names[i], i, schemaOf(type.parts[i], spelling));
  Schema cell = cellOf<Form::Items>(std::move(content));
  const auto data = [](const void* self) -> const void* {
    return cellsOf(self)->isNull() ? nullptr : cellsOf(self)->items().data();
  };
  const auto resize = [](const void* fields, void* self, std::size_t length) -> void* {
    if (length == 0) return resizeCell<Form::Items>(self, 0);
    Value::Items& items = cellsOf(self)->editItems();
    items.resize(static_cast<const Schema*>(fields)->fields.size());
    return items.data();
  };
  cell.sequence = {lengthOfCell, data, {cell.element.get(), resize}};
  return cell;
}

/// An entry has `Width` items.
template <std::size_t Width>
Schema::Collection entriesOf() {
  using Collection = Schema::Collection;
  return {.length = [](const void* self) { return cellsOf(self)->items().size() / Width; },
          .forEach =
              [](const void* self, Collection::Visit* visit, void* context) {
                const Value::Items& items = cellsOf(self)->items();
                for (std::size_t i = 0; i < items.size(); i += Width)
                  visit(context, &items[i], Width > 1 ? &items[i + 1] : nullptr);
              },
          .fill =
              [](void* self, Collection::Next* next, void* context) {
                Value::Items& items = cellsOf(self)->editItems();
                std::size_t size = 0;
                for (;; size += Width) {
                  if (items.size() < size + Width) items.resize(size + Width);
                  if (!next(context, &items[size], Width > 1 ? &items[size + 1] : nullptr)) break;
                }
                items.resize(size);
                if (Width > 1) sortEntries(items);
              }};
}

Schema collectionOf(const Type& type, const Spelling& spelling) {
  const auto part = [&](std::size_t index) {
    return std::make_shared<const Schema>(schemaOf(type.parts[index], spelling));
  };
  Schema content{.kind = SchemaKind::List, .size = sizeof(Value::Items), .element = part(0)};
  content.collection = type.is(Type::Array) ? entriesOf<1>() : entriesOf<2>();
  if (type.is(Type::Array)) return content;
  content.kind = SchemaKind::Map;
  content.mapped = part(1);
  content.collection.isObject = !type.parts.front().isNested();
  return content;
}

Schema timestampOf(const Type& type, const Spelling& spelling) {
  return {.kind = type.is(Type::Timestamp) ? SchemaKind::LocalTime : SchemaKind::Time,
          .size = sizeof(Moment),
          .anyYear = true,
          .precision = type.precision,
          .print = spelling.isoTimes  ? printMoment<'T', 1>
                   : spelling.asFlink ? printMoment<' ', 1>
                                      : printMoment<' ', 3>};
}

}  // namespace

Schema schemaOf(const Type& type, const Spelling& spelling) {
  using enum Schema::Kind;
  constexpr std::size_t word = sizeof(std::int64_t);
  const auto ifFlink = [&](auto* print) { return spelling.asFlink ? print : nullptr; };
  switch (type.kind) {
    case Type::Null:
    case Type::Boolean:
      return cellOf<Form::Boolean>({.kind = Bool, .size = sizeof(bool)});
    case Type::TinyInt:
    case Type::SmallInt:
    case Type::Int:
    case Type::BigInt:
      return cellOf<Form::Integer>({.kind = Signed, .size = word, .bits = type.bits()});
    case Type::DayInterval:
    case Type::MonthInterval:
      return cellOf<Form::Integer>({.kind = Signed, .size = word});
    case Type::Decimal:
      return cellOf<Form::Decimal>({.kind = Decimal,
                                    .size = sizeof(Int128),
                                    .precision = type.precision,
                                    .scale = type.scale,
                                    .print = spelling.shortDecimals ? printShortDecimal : nullptr});
    case Type::Float:
      return cellOf<Form::Single>(
          {.kind = Float, .size = sizeof(float), .print = ifFlink(&printAsJava<float>)});
    case Type::Double:
      return cellOf<Form::Real>(
          {.kind = Float, .size = sizeof(double), .print = ifFlink(&printAsJava<double>)});
    case Type::Char:
    case Type::VarChar:
      return cellOf<Form::Text>({.kind = String,
                                 .size = sizeof(std::string),
                                 .unicode = spelling.mendsText,
                                 .takesWords = spelling.keepsWords});
    case Type::Binary:
    case Type::VarBinary:
      return cellOf<Form::Text>({.kind = Bytes, .size = sizeof(std::string), .base64 = true});
    case Type::Date:
      return cellOf<Form::Integer>({.kind = Date, .size = word});
    case Type::Time:
      return cellOf<Form::Integer>({.kind = TimeOfDay,
                                    .size = word,
                                    .precision = type.precision,
                                    .print = ifFlink(&printShortTime)});
    case Type::Timestamp:
    case Type::TimestampLtz:
      return cellOf<Form::Moment>(timestampOf(type, spelling));
    case Type::Row:
      return rowCellOf(type, spelling);
    default:
      return cellOf<Form::Items>(collectionOf(type, spelling));
  }
}

Schema emptyRecordOf(const RowLayout& rows) { return {.size = rows.width() * sizeof(Value)}; }

void addCell(Schema& record, std::string name, std::size_t cell, Schema schema) {
  record.fields.push_back({std::move(name), cell * sizeof(Value), std::move(schema)});
}

Schema schemaOf(const RowLayout& rows, const Spelling& spelling) {
  static constexpr std::array<std::string_view, 4> kinds{"+I", "-U", "+U", "-D"};
  Schema record = emptyRecordOf(rows);
  if (rows.changes()) {
    addCell(record, "op", rows.size(),
            {.kind = SchemaKind::Enum, .size = sizeof(std::int64_t), .enumerators = kinds});
  }
  for (std::size_t i = 0; i < rows.size(); ++i)
    addCell(record, rows.names()[i], i, schemaOf(rows.types()[i], spelling));
  return record;
}

}  // namespace weir::sql
