#pragma once

// The state of event-time windows as untyped entries. Code that is compiled once saves them, loads
// them and moves them between shards.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "weir/core/checkpoint.h"
#include "weir/core/key.h"
#include "weir/window/aggregate.h"
#include "weir/window/time_windows.h"

namespace weir::detail {

/// One piece of one key's state. Its pointers last for the call that receives it.
struct WindowEntry {
  using Visit = std::function<void(const WindowEntry&)>;

  enum Kind : std::uint8_t {
    OpenSlice,
    /// The merge of a key's closed slices. It has no window.
    Totals,
    /// It has only the start of its window, and no birth.
    ClosedSlice,
    Session,
    Pane,
  };
  static constexpr std::size_t kinds = Pane + 1;

  Kind kind;
  const void* key;
  void* state;
  Window window;
  /// The arrival of a tuple of the key. It orders tied results.
  Arrival birth = 0;

  template <class Key>
  const Key& keyAs() const {
    return *static_cast<const Key*>(key);
  }
  template <class State>
  State&& takeState() const {
    return static_cast<State&&>(*static_cast<State*>(state));
  }
};

class FormatOneReader;

/// All that depends on the types of a shard's keys and states.
struct WindowTypes {
  struct Type {
    SavedType saved;
    /// Calls `use` with a new value.
    void (*withNew)(const std::function<void(void*)>& use) = nullptr;
    /// Of a state: one of the functions of format_one.h.
    void (*readFormatOne)(FormatOneReader& reader) = nullptr;
  };

  template <class T>
  static constexpr Type of(void (*readFormatOne)(FormatOneReader&) = nullptr) {
    const auto withNew = [](const std::function<void(void*)>& use) {
      T value{};
      use(std::addressof(value));
    };
    return {savedType<T>(), withNew, readFormatOne};
  }

  template <class Key>
  static WindowTypes forKey() {
    return {of<Key>(), [](const void* key) { return hashKey(*static_cast<const Key*>(key)); }};
  }

  bool has(WindowEntry::Kind kind) const { return states[kind].withNew != nullptr; }

  Type key;
  std::uint64_t (*hash)(const void* key);
  /// By kind of entry.
  std::array<Type, WindowEntry::kinds> states{};
  /// What slices are cut from, if there are any. It lasts as long as the shard.
  const TimeWindows* windows = nullptr;
};

}  // namespace weir::detail
