#include "weir/core/detail/keyed_tables.h"

#include <utility>

#include "weir/core/key.h"

namespace weir::detail {

KeyedTable KeyedTable::of(std::string name, std::string type) {
  return {std::move(name), std::move(type), std::vector<std::string>(keyGroupCount)};
}

void KeyedTable::add(std::size_t group, std::string_view key, std::string_view value) {
  for (const std::string_view text : {key, value}) {
    appendCount(groups[group], text.size());
    groups[group] += text;
  }
}

void KeyedTable::forEach(std::size_t group, const Visit& visit) const {
  checkLoaded(group < groups.size());
  std::string_view rest = groups[group];
  const auto takeText = [&rest] {
    const std::uint64_t size = takeCount(rest);
    checkLoaded(size <= rest.size());
    return std::exchange(rest, rest.substr(size)).substr(0, size);
  };
  while (!rest.empty()) {
    const std::string_view key = takeText();
    visit(key, takeText());
  }
}

}  // namespace weir::detail
