#include "window/window_tables.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>
#include <utility>

namespace weir::detail {
namespace {

/// A kind's table, and the members that precede the state in its values.
struct TableForm {
  const char* name;
  bool hasStart, hasEnd, hasBirth;
  /// The shard holds them in an order that depends on its other keys.
  bool needsSorting;
};

constexpr std::array<TableForm, WindowEntry::kinds> tableForms{{
    {"open slices", true, true, true, false},
    {"totals", false, false, true, false},
    {"closed slices", true, false, false, false},
    {"sessions", true, true, true, true},
    {"panes", true, true, true, true},
}};

/// Calls `visit(name, member)` for those of the entry's members that are saved before its state.
void forEachStamp(auto& entry, const auto& visit) {
  const TableForm& form = tableForms[entry.kind];
  if (form.hasStart) visit("start", entry.window.start);
  if (form.hasEnd) visit("end", entry.window.end);
  if (form.hasBirth) visit("birth", entry.birth);
}

/// Removes those members from the front of a value.
void takeStamps(std::string_view& value, WindowEntry& entry) {
  forEachStamp(entry, [&](const char*, auto& member) {
    checkLoaded(value.size() >= sizeof member);
    std::memcpy(static_cast<void*>(&member), value.data(), sizeof member);
    value.remove_prefix(sizeof member);
  });
}

/// Calls `visit(kind, index)` for each of the tables.
void forEachTable(const WindowTypes& types, const auto& visit) {
  std::size_t index = 0;
  for (std::size_t each = 0; each < WindowEntry::kinds; ++each) {
    if (const auto kind = static_cast<WindowEntry::Kind>(each); types.has(kind))
      visit(kind, index++);
  }
}

void sortGroup(KeyedTable& table, std::size_t group, WindowEntry::Kind kind) {
  std::vector<std::tuple<Timestamp, Arrival, Timestamp, std::string_view, std::string_view>> all;
  table.forEach(group, [&](std::string_view key, std::string_view value) {
    WindowEntry entry{kind};
    std::string_view rest = value;
    takeStamps(rest, entry);
    all.emplace_back(entry.window.start, entry.birth, entry.window.end, key, value);
  });
  if (all.size() < 2) return;
  std::ranges::sort(all);
  // Two entries are too long to lie within the string itself, so the views outlive this move.
  const std::string unsorted = std::exchange(table.groups[group], {});
  table.groups[group].reserve(unsorted.size());
  for (const auto& [start, birth, end, key, value] : all) table.add(group, key, value);
}

SavedWindows takeFormatTwo(Checkpoint& checkpoint, const WindowTypes& types) {
  SavedWindows saved{takeTables(checkpoint, emptyWindowTables(types))};
  checkpoint >> saved.progress;
  return saved;
}

}  // namespace

KeyedTables emptyWindowTables(const WindowTypes& types) {
  KeyedTables empty{types.key.saved.describe()};
  forEachTable(types, [&](WindowEntry::Kind kind, std::size_t) {
    std::string type = "{";
    const WindowEntry entry{kind};
    forEachStamp(entry, [&]<class Member>(const std::string& name, const Member&) {
      type += name + ": " + describeSaved<Member>() + ", ";
    });
    const SavedType& state = types.states[kind].saved;
    empty.tables.push_back(KeyedTable::of(tableForms[kind].name,
                                          type + "state: " + state.describe() + "}", state.spell));
  });
  return empty;
}

void WindowTableWriter::add(const WindowEntry& entry) {
  add(KeyShare::groupOf(types_.hash(entry.key)), types_.key.saved.write(keyScratch_, entry.key),
      entry);
}

void WindowTableWriter::add(std::size_t group, std::string_view key, const WindowEntry& entry) {
  checkLoaded(types_.has(entry.kind));
  value_.clear();
  forEachStamp(entry, [&](const char*, const auto& member) {
    value_.append(reinterpret_cast<const char*>(&member), sizeof member);
  });
  value_ += types_.states[entry.kind].saved.write(stateScratch_, entry.state);
  forEachTable(types_, [&](WindowEntry::Kind kind, std::size_t index) {
    if (kind == entry.kind) tables_[index].add(group, key, value_);
  });
  touched_[group] = true;
}

void WindowTableWriter::finish() {
  forEachTable(types_, [&](WindowEntry::Kind kind, std::size_t index) {
    for (std::size_t group = 0; group < keyGroupCount; ++group) {
      if (tableForms[kind].needsSorting && touched_[group]) sortGroup(tables_[index], group, kind);
    }
  });
}

void writeWindowTables(WindowState& shard, std::vector<KeyedTable>& tables) {
  WindowTableWriter writer(shard.types(), tables);
  shard.forEachEntry([&](const WindowEntry& entry) { writer.add(entry); });
  writer.finish();
}

void readWindowTables(WindowState& shard, const std::vector<KeyedTable>& tables,
                      std::size_t group) {
  const WindowTypes types = shard.types();
  Checkpoint scratch;
  WindowEntry entry{};
  std::string_view keyBytes, stateBytes;
  const std::function<void(void*)> readState = [&](void* state) {
    types.states[entry.kind].saved.read(scratch, stateBytes, state);
    entry.state = state;
    shard.adopt(entry);
  };
  const std::function<void(void*)> readKey = [&](void* key) {
    types.key.saved.read(scratch, keyBytes, key);
    checkLoaded(KeyShare::groupOf(types.hash(key)) == group);
    entry.key = key;
    types.states[entry.kind].withNew(readState);
  };
  forEachTable(types, [&](WindowEntry::Kind kind, std::size_t index) {
    tables[index].forEach(group, [&](std::string_view key, std::string_view value) {
      entry = {kind};
      takeStamps(value, entry);
      keyBytes = key;
      stateBytes = value;
      types.key.withNew(readKey);
    });
  });
}

SavedWindows takeWindows(Checkpoint& checkpoint, const WindowTypes& types) {
  if (checkpoint.nextIs<KeyedTables>()) return takeFormatTwo(checkpoint, types);
  return migrateWindows(checkpoint, types, checkpoint.take<std::size_t>());
}

void saveWindows(WindowState& shard, Checkpoint& checkpoint) {
  KeyedTables keyed = emptyWindowTables(shard.types());
  writeWindowTables(shard, keyed.tables);
  checkpoint << keyed << shard.progress();
}

void loadWindows(WindowState& shard, Checkpoint& checkpoint) {
  const SavedWindows saved = checkpoint.nextIs<KeyedTables>()
                                 ? takeFormatTwo(checkpoint, shard.types())
                                 : migrateWindows(checkpoint, shard.types(), 1);
  shard.resumeAt(saved.progress);
  for (std::size_t group = 0; group < keyGroupCount; ++group)
    readWindowTables(shard, saved.keyed.tables, group);
  shard.finishAdopting();
}

}  // namespace weir::detail
