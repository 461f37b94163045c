#include "sql/plan/aggregate_call.h"

#include <array>

namespace weir::sql {

ColumnIds AggregateCall::reads() const {
  ColumnIds columns;
  if (argument) columns.push_back(*argument);
  if (filter) columns.push_back(*filter);
  for (const SortKey& key : order) columns.push_back(key.column);
  return columns;
}

std::string AggregateCall::text(const std::function<std::string(ColumnId)>& nameOf) const {
  static constexpr std::array names{"COUNT",      "SUM",       "AVG",      "MIN",
                                    "MAX",        "VAR_POP",   "VAR_SAMP", "FIRST_VALUE",
                                    "LAST_VALUE", "ARRAY_AGG", "COLLECT",  "SINGLE_VALUE"};
  std::string words = own ? own->name : names[static_cast<std::size_t>(function)];
  words += (isDistinct ? "(DISTINCT " : "(") + (argument ? nameOf(*argument) : "*");
  if (keepsNulls) words += " RESPECT NULLS";
  if (!order.empty()) words += " ORDER BY " + textOf(order, nameOf);
  return words + (filter ? ") FILTER (WHERE " + nameOf(*filter) : "") + ')';
}

std::string textOf(std::span<const SortKey> order,
                   const std::function<std::string(ColumnId)>& nameOf) {
  std::string words;
  for (const SortKey& key : order) {
    words += (words.empty() ? "" : ", ") + nameOf(key.column) + (key.descends ? " DESC" : "");
    if (key.nullsFirst == key.descends) words += key.nullsFirst ? " NULLS FIRST" : " NULLS LAST";
  }
  return words;
}

std::string OverCall::text(const std::function<std::string(ColumnId)>& nameOf) const {
  static constexpr std::array names{"", "ROW_NUMBER(", "RANK(", "DENSE_RANK(", "LAG(", "LEAD("};
  if (function != Function::Aggregate) {
    return names[static_cast<std::size_t>(function)] +
           (call.argument ? nameOf(*call.argument) + ", " + std::to_string(distance) : "") + ')';
  }
  const auto bound = [](const Bound& end) { return end ? std::to_string(*end) : "UNBOUNDED"; };
  return call.text(nameOf) + (countsRows ? " ROWS " : " RANGE ") + bound(from) + " TO " + bound(to);
}

}  // namespace weir::sql
