#include "weir/core/detail/keyed_tables.h"

#include <algorithm>
#include <utility>

#include "core/evolution.h"
#include "weir/core/key.h"

namespace weir::detail {
namespace {

KeyedTable convertTable(const KeyedTable& saved, KeyedTable table, Evolution& evolution) {
  const std::string initial = table.initial ? table.initial() : "";
  const Conversion conversion(saved.type, {table.type, table.spell, {}, initial});
  evolution.readsInput =
      table.holdsInput && !std::ranges::all_of(saved.groups, &std::string::empty);
  evolution.note(conversion.change());
  evolution.readsInput = false;
  for (std::size_t group = 0; group < keyGroupCount; ++group) {
    saved.forEach(group, [&](std::string_view key, std::string_view value) {
      ValueReader in(value);
      ValueWriter out;
      conversion.apply(in, out);
      checkLoaded(in.atEnd());
      table.add(group, key, out.bytes);
    });
  }
  return table;
}

}  // namespace

KeyedTable KeyedTable::of(std::string name, std::string type, const Spelling& spell) {
  return {std::move(name), std::move(type), std::vector<std::string>(keyGroupCount), spell};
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

KeyedTables takeTables(Checkpoint& checkpoint, const KeyedTables& empty) {
  auto saved = checkpoint.take<KeyedTables>();
  if (saved.keyType != empty.keyType)
    throw StateError("expected keys of " + empty.keyType + ", but the checkpoint has " +
                     saved.keyType);
  checkLoaded(
      std::ranges::equal(saved.tables, empty.tables, {}, &KeyedTable::name, &KeyedTable::name));
  for (std::size_t i = 0; i < saved.tables.size(); ++i) {
    KeyedTable& table = saved.tables[i];
    if (table.type != empty.tables[i].type)
      table = convertTable(table, empty.tables[i], Evolution::of(checkpoint));
  }
  return saved;
}

}  // namespace weir::detail
