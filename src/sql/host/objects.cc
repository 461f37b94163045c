#include "sql/host/objects.h"

#include <bit>

#include "io/schema_access.h"
#include "io/text/ascii.h"
#include "io/text/value_parser.h"

namespace weir::sql {
namespace {

using Kind = Schema::Kind;
using detail::loadAs;

std::int64_t loadSigned(const void* object, std::size_t size) {
  const std::size_t unused = 64 - 8 * size;
  return static_cast<std::int64_t>(detail::loadBits(object, size) << unused) >> unused;
}

bool exportItems(const Value::Items& items, const Schema& schema, void* object) {
  bool fits = true;
  if (schema.kind == Kind::Struct) {
    for (std::size_t i = 0; i < items.size(); ++i)
      fits = fits && exportValue(items[i], schema.fields[i].schema,
                                 static_cast<char*>(object) + schema.fields[i].offset);
    return fits;
  }
  auto next = items.begin();
  detail::fillCollection(schema, object, [&](void* element, void* mapped) {
    if (next == items.end()) return false;
    fits = exportValue(*next++, *schema.element, element);
    if (fits && mapped != nullptr) fits = exportValue(*next++, *schema.mapped, mapped);
    return fits;
  });
  return fits;
}

}  // namespace

Type typeOf(const Schema& schema) {
  const auto integer = [](std::size_t bytes) {
    return Type(Type::Kind(Type::TinyInt + std::countr_zero(bytes)));
  };
  switch (schema.kind) {
    case Kind::Bool:
      return Type::Boolean;
    case Kind::Signed:
      return integer(schema.size);
    case Kind::Unsigned:
      return schema.size < 8 ? integer(2 * schema.size) : Type(Type::Decimal, 20);
    case Kind::Line:
      return Type::BigInt;
    case Kind::Float:
      return schema.size == sizeof(float) ? Type::Float : Type::Double;
    case Kind::String:
    case Kind::Enum:
      return Type::string();
    case Kind::Bytes:
      return Type::bytes();
    case Kind::Decimal:
      return {Type::Decimal, schema.precision, schema.scale};
    case Kind::Date:
      return Type::Date;
    case Kind::TimeOfDay:
      return {Type::Time, 9};
    case Kind::Time:
    case Kind::LocalTime:
      return {schema.kind == Kind::Time ? Type::TimestampLtz : Type::Timestamp, 9};
    case Kind::Optional:
      return typeOf(*schema.element);
    case Kind::List:
    case Kind::Set:
      return Type::arrayOf(typeOf(*schema.element));
    case Kind::Map:
      return Type::mapOf(typeOf(*schema.element), typeOf(*schema.mapped));
    default:
      Type row(Type::Row);
      for (const Schema::Field& field : schema.fields) {
        row.names.push_back(field.name);
        row.parts.push_back(typeOf(field.schema));
      }
      return row;
  }
}

void importObject(const void* object, const Schema& schema, Value& value) {
  switch (schema.kind) {
    case Kind::Bool:
      return value.setBoolean(loadAs<bool>(object));
    case Kind::Signed:
    case Kind::Line:
    case Kind::Date:
    case Kind::TimeOfDay:
      return value.setInteger(loadSigned(object, schema.size));
    case Kind::Unsigned: {
      const std::uint64_t bits = detail::loadBits(object, schema.size);
      return schema.size < 8 ? value.setInteger(static_cast<std::int64_t>(bits))
                             : value.setDecimal(bits);
    }
    case Kind::Float:
      return schema.size == sizeof(float) ? value.setSingle(loadAs<float>(object))
                                          : value.setReal(loadAs<double>(object));
    case Kind::String:
    case Kind::Bytes:
      return value.setText(*static_cast<const std::string*>(object));
    case Kind::Enum:
      value.setText("");
      return detail::appendEnumerator(schema, object, value.editText());
    case Kind::Decimal:
      return value.setDecimal(loadAs<Int128>(object));
    case Kind::Time:
    case Kind::LocalTime: {
      const Schema::SplitTime time = detail::loadTime(schema, object);
      return value.setMoment({time.seconds, time.nanoseconds});
    }
    case Kind::Optional:
      return schema.sequence.length(object) == 0
                 ? value.setNull()
                 : importObject(schema.sequence.data(object), *schema.element, value);
    case Kind::Struct:
      value.editItems().resize(schema.fields.size());
      for (std::size_t i = 0; i < schema.fields.size(); ++i)
        importObject(static_cast<const char*>(object) + schema.fields[i].offset,
                     schema.fields[i].schema, value.editItems()[i]);
      return;
    default:
      Value::Items& items = value.editItems();
      items.clear();
      detail::forEachEntry(schema, object, [&](const void* element, const void* mapped) {
        importObject(element, *schema.element, items.emplace_back());
        if (mapped != nullptr) importObject(mapped, *schema.mapped, items.emplace_back());
      });
      if (schema.kind == Kind::Map) sortEntries(items);
  }
}

bool exportValue(const Value& value, const Schema& schema, void* object) {
  if (schema.kind == Kind::Optional) {
    void* const content = schema.sequence.resize(object, value.isNull() ? 0 : 1);
    return value.isNull() || exportValue(value, *schema.element, content);
  }
  if (value.isNull()) return false;
  const auto store = [object](const auto& content) {
    std::memcpy(object, &content, sizeof content);
  };
  if (schema.kind == Kind::Unsigned) {
    if (const Outcome problem =
            storeInteger(schema.size < 8 ? value.integer() : value.decimal(), schema, object))
      throw DataError("overflow: a number " + problem->reason);
  } else if (schema.kind == Kind::Enum) {
    if (!detail::storeEnumerator(value.text(), schema, object))
      throw DataError(excerpt(value.text()) + " is not one of " + detail::enumeratorsOf(schema));
  } else if (value.form() == Value::Form::Moment) {
    if (!detail::storeTime(Schema::SplitTime{value.moment().seconds, value.moment().nanoseconds},
                           schema, object))
      throw DataError("overflow: a time lies outside the years 1678 to 2261");
  } else if (value.form() == Value::Form::Text) {
    *static_cast<std::string*>(object) = value.text();
  } else if (value.form() == Value::Form::Items) {
    return exportItems(value.items(), schema, object);
  } else if (value.form() == Value::Form::Integer) {
    detail::storeBits(static_cast<std::uint64_t>(value.integer()), object, schema.size);
  } else if (value.form() == Value::Form::Boolean) {
    store(value.boolean());
  } else if (value.form() == Value::Form::Decimal) {
    store(value.decimal());
  } else {
    value.form() == Value::Form::Single ? store(value.single()) : store(value.real());
  }
  return true;
}

}  // namespace weir::sql
