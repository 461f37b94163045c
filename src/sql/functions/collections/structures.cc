// Builds arrays, maps and rows, and takes them apart.

#include <utility>

#include "sql/functions/tables.h"

namespace weir::sql {
namespace {

// Each level of nesting can double a value or a type, so both have limits.

std::size_t bytesIn(const Value& value) {
  std::size_t bytes = sizeof value;
  if (value.isNull() || value.form() < Value::Form::Text) return bytes;
  if (value.form() == Value::Form::Text) return bytes + value.text().size();
  for (const Value& item : value.items()) bytes += bytesIn(item);
  return bytes;
}

std::size_t partsIn(const Type& type) {
  std::size_t count = 1;
  for (const Type& part : type.parts) count += partsIn(part);
  return count;
}

std::size_t depthOf(const Type& type) {
  std::size_t deepest = 0;
  for (const Type& part : type.parts) deepest = std::max(deepest, depthOf(part));
  return deepest + 1;
}

ExpressionPtr construct(Call& call, Type type, Function::Scalar compute) {
  if (partsIn(type) > 10'000)
    throw Mistake(call.site.span, "this has a type of more than 10,000 parts");
  if (depthOf(type) > 200)
    throw Mistake(call.site.span, "this has a type more than 200 levels deep");
  return call.eager(std::move(type), compute);
}

void collect(Arguments arguments, Value& result) {
  std::size_t bytes = 0;
  for (const Value* const item : arguments.all()) bytes += bytesIn(*item);
  checkResultSize(bytes);

  Value::Items& items = result.editItems();
  items.resize(arguments.size());
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = arguments[i];
}

ExpressionPtr bindArray(Call& call) {
  return construct(call, Type::arrayOf(call.unify()), collect);
}

ExpressionPtr bindMap(Call& call) {
  if (call.size() % 2 != 0) call.refuse("each key needs a value, as in MAP['a', 1, 'b', 2]");
  const Type key = call.unify(0, 2);
  return construct(call, Type::mapOf(key, call.unify(1, 2)),
                   [](Arguments arguments, Value& result) {
                     collect(arguments, result);
                     sortEntries(result.editItems());
                   });
}

ExpressionPtr bindRow(Call& call) {
  Type type(Type::Row);
  for (std::size_t i = 0; i < call.size(); ++i) {
    type.names.push_back("EXPR$" + std::to_string(i));
    type.parts.push_back(call.type(i));
  }
  return construct(call, std::move(type), collect);
}

ExpressionPtr bindArrayItem(Call& call) {
  if (const Value* const index = call.constant(1); index != nullptr && index->integer() < 1)
    throw Mistake(call.site.span, "the first element of an array has the index 1");
  return call.strict(call.type(0).parts[0], [](Arguments arguments, Value& result) {
    const std::int64_t index = arguments.integer(1);
    if (index < 1 || index > std::ssize(arguments.items(0))) return result.setNull();
    result = arguments.items(0)[index - 1];
  });
}

ExpressionPtr bindMapItem(Call& call) {
  Type map = call.type(0);
  const std::optional<Type> key = commonType(map.parts[0], call.type(1));
  if (!key) {
    throw Mistake(
        call.spanOf(1),
        "the keys of this map are " + map.parts[0].text() + ", not " + call.type(1).text(),
        "use CAST to convert it");
  }
  map.parts[0] = *key;
  call.convert(0, map);
  call.convert(1, *key);
  return call.strict(map.parts[1], [](Arguments arguments, Value& result) {
    const Value::Items& entries = arguments.items(0);
    for (std::size_t low = 0, high = entries.size() / 2; low < high;) {
      const std::size_t middle = (low + high) / 2;
      const std::strong_ordering order = compare(entries[2 * middle], arguments[1]);
      if (std::is_eq(order)) return void(result = entries[2 * middle + 1]);
      if (std::is_lt(order)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    result.setNull();
  });
}

void countElements(Arguments arguments, Value& result) {
  result.setInteger(std::ssize(arguments.items(0)));
}

ExpressionPtr bindMapSize(Call& call) {
  const bool counts = call.type(0).is(Type::Multiset);
  return call.strict(Type::Int, [counts](Arguments arguments, Value& result) {
    const Value::Items& entries = arguments.items(0);
    std::int64_t size = counts ? 0 : std::ssize(entries) / 2;
    for (std::size_t i = 1; counts && i < entries.size(); i += 2)
      size += entries[i].isNull() ? 0 : entries[i].integer();
    if (!fitsBits(size, 32)) overflow(Type::Int);
    result.setInteger(size);
  });
}

/// The keys are part 0, and the values part 1.
template <std::size_t Part>
ExpressionPtr bindMapPart(Call& call) {
  return call.strict(Type::arrayOf(call.type(0).parts[Part]),
                     [](Arguments arguments, Value& result) {
                       Value::Items& items = result.editItems();
                       items.resize(arguments.items(0).size() / 2);
                       for (std::size_t i = 0; i < items.size(); ++i)
                         items[i] = arguments.items(0)[2 * i + Part];
                     });
}

ExpressionPtr bindEntries(Call& call) {
  const Type entry = Type::rowOf({"key", "value"}, call.type(0).parts);
  return call.strict(Type::arrayOf(entry), [](Arguments arguments, Value& result) {
    Value::Items& rows = result.editItems();
    rows.resize(arguments.items(0).size() / 2);
    const Value* next = arguments.items(0).data();
    for (Value& row : rows) {
      row.editItems().assign(next, next + 2);
      next += 2;
    }
  });
}

ExpressionPtr bindFromArrays(Call& call) {
  call.mayFail = true;
  const Type type = Type::mapOf(call.type(0).parts[0], call.type(1).parts[0]);
  return call.strict(type, [](Arguments arguments, Value& result) {
    if (arguments.items(0).size() != arguments.items(1).size())
      throw Failure("the arrays of keys and of values differ in length");
    Value::Items& entries = result.editItems();
    entries.resize(2 * arguments.items(0).size());
    for (std::size_t i = 0; i < entries.size(); ++i) entries[i] = arguments.items(i % 2)[i / 2];
    sortEntries(entries);
  });
}

ExpressionPtr bindMapUnion(Call& call) {
  return call.strict(call.unify(), [](Arguments arguments, Value& result) {
    Value::Items& entries = result.editItems();
    entries.clear();
    for (const Value* const map : arguments.all())
      entries.insert(entries.end(), map->items().begin(), map->items().end());
    sortEntries(entries);
  });
}

}  // namespace

FunctionTable structureFunctions() {
  static constexpr Function table[] = {
      {"ARRAY", "[ANY, ...]", bindArray},
      {"MAP", "[ANY, ...]", bindMap},
      {"ROW", "ANY, ...", bindRow},
      {"ITEM", "ARRAY, INT", bindArrayItem},
      {"ITEM", "MAP, ANY", bindMapItem},
      {"CARDINALITY", "ARRAY", Type::Int, countElements},
      {"CARDINALITY", "MAP", bindMapSize},
      {"MAP_KEYS", "MAP", bindMapPart<0>},
      {"MAP_VALUES", "MAP", bindMapPart<1>},
      {"MAP_ENTRIES", "MAP", bindEntries},
      {"MAP_FROM_ARRAYS", "ARRAY, ARRAY", bindFromArrays},
      {"MAP_UNION", "MAP, ...", bindMapUnion},
  };
  return table;
}

}  // namespace weir::sql
