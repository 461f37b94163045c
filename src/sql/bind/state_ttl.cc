#include "sql/bind/state_ttl.h"

#include <algorithm>

#include "sql/bind/settings.h"

namespace weir::sql {
namespace {

void addTableNames(const syntax::Table* table, std::vector<std::string>& names) {
  if (table == nullptr) return;
  addTableNames(table->left.get(), names);
  addTableNames(table->right.get(), names);
  if (!table->right)
    names.push_back(table->alias          ? table->alias->text
                    : table->path.empty() ? ""
                                          : table->path.back().text);
}

}  // namespace

std::optional<Duration> hintedTtl(const std::vector<Option>& hints, const syntax::Table* from,
                                  std::optional<Duration> usual) {
  std::vector<std::string> names;
  addTableNames(from, names);
  std::vector<Duration> times(names.size(), usual.value_or(Duration::max()));
  for (const Option& hint : hints) {
    const auto place = findName(names, hint.key);
    if (!place)
      throw Mistake(hint.span, "the query has no table " + quote(hint.key),
                    didYouMean(hint.key, names));
    times[*place] = durationOf(hint).value_or(Duration::max());
  }
  const Duration longest = std::ranges::max(times);
  return longest == Duration::max() ? std::nullopt : std::optional(longest);
}

}  // namespace weir::sql
