// The functions of arrays.

#include <algorithm>
#include <map>
#include <utility>

#include "sql/functions/tables.h"

namespace weir::sql {
namespace {

using Items = Value::Items;

struct InOrder {
  bool operator()(const Value& a, const Value& b) const { return std::is_lt(compare(a, b)); }
  bool operator()(const Value* a, const Value* b) const { return (*this)(*a, *b); }
};

/// NULL is the same as NULL here.
auto sameAs(const Value& value) {
  return [&value](const Value& item) { return std::is_eq(compare(item, value)); };
}

Items& emptyItems(Value& result) {
  Items& items = result.editItems();
  items.clear();
  return items;
}

/// Gives an array and a value one type of element, and returns the array's type.
Type unifyElement(Call& call) {
  const Type own = call.type(0).parts[0];
  const std::optional<Type> element = commonType(own, call.type(1));
  if (!element) call.refuse("use CAST to convert the value to " + own.text());
  call.convert(0, Type::arrayOf(*element));
  call.convert(1, *element);
  return call.type(0);
}

/// For a function of an array and a value, which may be NULL where the array is not.
ExpressionPtr withElement(Call& call, Type type,
                          void (*compute)(const Items&, const Value&, Value&)) {
  return call.eager(std::move(type), [compute](Arguments arguments, Value& result) {
    if (arguments[0].isNull()) return result.setNull();
    compute(arguments.items(0), arguments[1], result);
  });
}

ExpressionPtr bindContains(Call& call) {
  unifyElement(call);
  return withElement(call, Type::Boolean,
                     [](const Items& items, const Value& value, Value& result) {
                       result.setBoolean(std::ranges::any_of(items, sameAs(value)));
                     });
}

ExpressionPtr bindArrayPosition(Call& call) {
  unifyElement(call);
  return call.strict(Type::Int, [](Arguments arguments, Value& result) {
    const Items& items = arguments.items(0);
    const auto found = std::ranges::find_if(items, sameAs(arguments[1]));
    result.setInteger(found == items.end() ? 0 : found - items.begin() + 1);
  });
}

ExpressionPtr bindAppend(Call& call) {
  return withElement(call, unifyElement(call),
                     [](const Items& items, const Value& value, Value& result) {
                       (result.editItems() = items).push_back(value);
                     });
}

ExpressionPtr bindPrepend(Call& call) {
  return withElement(call, unifyElement(call),
                     [](const Items& items, const Value& value, Value& result) {
                       Items& longer = emptyItems(result);
                       longer.push_back(value);
                       longer.insert(longer.end(), items.begin(), items.end());
                     });
}

ExpressionPtr bindRemove(Call& call) {
  return withElement(call, unifyElement(call),
                     [](const Items& items, const Value& value, Value& result) {
                       std::erase_if(result.editItems() = items, sameAs(value));
                     });
}

/// For a function whose arrays and result all have one type.
template <Function::Scalar Compute>
ExpressionPtr bindOfArrays(Call& call) {
  const Type type = call.unify();
  return call.strict(type, Compute);
}

/// For one whose result has the type of its first argument.
template <Function::Scalar Compute>
ExpressionPtr bindOfFirst(Call& call) {
  return call.strict(call.type(0), Compute);
}

void concatenateArrays(Arguments arguments, Value& result) {
  Items& all = emptyItems(result);
  for (const Value* const array : arguments.all()) {
    checkResultSize(Int128{all.size() + array->items().size()} * sizeof(Value));
    all.insert(all.end(), array->items().begin(), array->items().end());
  }
}

using Counts = std::map<const Value*, std::size_t, InOrder>;

Counts countsOf(const Items& items) {
  Counts counts;
  for (const Value& item : items) ++counts[&item];
  return counts;
}

void unite(Arguments arguments, Value& result) {
  Items& distinct = emptyItems(result);
  Counts seen;
  for (const Value* const array : arguments.all())
    for (const Value& item : array->items())
      if (++seen[&item] == 1) distinct.push_back(item);
}

void intersect(Arguments arguments, Value& result) {
  Items& common = emptyItems(result);
  Counts others = countsOf(arguments.items(1));
  for (const Value& item : arguments.items(0))
    if (others.erase(&item) != 0) common.push_back(item);
}

void subtractArray(Arguments arguments, Value& result) {
  Items& rest = emptyItems(result);
  Counts seen = countsOf(arguments.items(1));
  for (const Value& item : arguments.items(0))
    if (++seen[&item] == 1) rest.push_back(item);
}

void reverseArray(Arguments arguments, Value& result) {
  result.editItems().assign(arguments.items(0).rbegin(), arguments.items(0).rend());
}

void slice(Arguments arguments, Value& result) {
  const Items& items = arguments.items(0);
  const std::int64_t size = std::ssize(items);
  const auto position = [=](std::int64_t given) {
    return given < 0 ? given + size + 1 : std::max<std::int64_t>(given, 1);
  };
  const std::int64_t first = std::max<std::int64_t>(position(arguments.integer(1)), 1);
  const std::int64_t last = std::min(position(arguments.integerOr(2, size)), size);
  Items& part = emptyItems(result);
  if (first <= last) part.assign(items.begin() + first - 1, items.begin() + last);
}

void sortArray(Arguments arguments, Value& result) {
  const bool ascending = arguments.size() < 2 || arguments[1].boolean();
  const bool nullsFirst = arguments.size() < 3 ? ascending : arguments[2].boolean();
  std::vector<const Value*> order;
  for (const Value& item : arguments.items(0)) order.push_back(&item);
  std::ranges::sort(order, [=](const Value* a, const Value* b) {
    const bool rises = a->isNull() || b->isNull() ? nullsFirst : ascending;
    return rises ? InOrder()(a, b) : InOrder()(b, a);
  });
  Items& sorted = emptyItems(result);
  for (const Value* const item : order) sorted.push_back(*item);
}

template <bool Greatest>
ExpressionPtr bindArrayExtreme(Call& call) {
  return call.strict(call.type(0).parts[0], [](Arguments arguments, Value& result) {
    result.setNull();
    for (const Value& item : arguments.items(0)) {
      if (item.isNull()) continue;
      if (result.isNull() || (Greatest ? InOrder()(result, item) : InOrder()(item, result)))
        result = item;
    }
  });
}

ExpressionPtr bindJoin(Call& call) {
  call.convert(0, Type::arrayOf(Type::string()));
  return call.strict(Type::string(), [](Arguments arguments, Value& result) {
    std::string& text = result.editText();
    text.clear();
    std::string_view separator;
    for (const Value& item : arguments.items(0)) {
      if (item.isNull() && arguments.size() < 3) continue;
      (text += separator) += item.isNull() ? arguments.text(2) : item.text();
      checkResultSize(text.size());
      separator = arguments.text(1);
    }
  });
}

ExpressionPtr bindElement(Call& call) {
  call.mayFail = true;
  return call.strict(call.type(0).parts[0], [](Arguments arguments, Value& result) {
    const Items& items = arguments.items(0);
    if (items.size() > 1) throw Failure("the array has more than one element");
    if (items.empty()) return result.setNull();
    result = items[0];
  });
}

}  // namespace

FunctionTable arrayFunctions() {
  static constexpr Function table[] = {
      {"ARRAY_CONTAINS", "ARRAY, ANY", bindContains},
      {"ARRAY_POSITION", "ARRAY, ANY", bindArrayPosition},
      {"ARRAY_APPEND", "ARRAY, ANY", bindAppend},
      {"ARRAY_PREPEND", "ARRAY, ANY", bindPrepend},
      {"ARRAY_REMOVE", "ARRAY, ANY", bindRemove},
      {"ARRAY_CONCAT", "ARRAY, ...", bindOfArrays<concatenateArrays>},
      {"ARRAY_DISTINCT", "ARRAY", bindOfArrays<unite>},
      {"ARRAY_UNION", "ARRAY, ARRAY", bindOfArrays<unite>},
      {"ARRAY_INTERSECT", "ARRAY, ARRAY", bindOfArrays<intersect>},
      {"ARRAY_EXCEPT", "ARRAY, ARRAY", bindOfArrays<subtractArray>},
      {"ARRAY_REVERSE", "ARRAY", bindOfFirst<reverseArray>},
      {"ARRAY_SLICE", "ARRAY, INT [, INT]", bindOfFirst<slice>},
      {"ARRAY_SORT", "ARRAY [, BOOLEAN [, BOOLEAN]]", bindOfFirst<sortArray>},
      {"ARRAY_MAX", "ARRAY", bindArrayExtreme<true>},
      {"ARRAY_MIN", "ARRAY", bindArrayExtreme<false>},
      {"ARRAY_JOIN", "ARRAY, STRING [, STRING]", bindJoin},
      {"ELEMENT", "ARRAY", bindElement},
  };
  return table;
}

}  // namespace weir::sql
