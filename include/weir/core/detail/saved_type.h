#pragma once

// Which types a checkpoint can hold, and how it names them.

#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/core/detail/hook.h"
#include "weir/core/fields.h"

namespace weir {
class Checkpoint;
}

namespace weir::detail {

static_assert(std::endian::native == std::endian::little,
              "numbers are saved as they lie in memory");

template <class T>
concept SavesItself = requires(Checkpoint& checkpoint, T& value) {
  operator<<(checkpoint, std::as_const(value));
  operator>>(checkpoint, value);
};

template <class T>
concept SavedAsBytes =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, __int128_t> ||
    isInstance<T, std::chrono::duration> || isInstance<T, std::chrono::time_point>;

/// A `PackedRow`, which is saved as the row that it holds.
template <class T>
concept Packed = requires { T::rowType; };

template <class T>
concept Container = !HasFields<T> && requires(T& container) {
  typename T::value_type;
  container.size();
  container.begin() != container.end();
} && (requires(T& container) { container.clear(); } || requires { std::tuple_size<T>::value; });

template <class T>
struct Assignable {
  using Type = T;
};
template <class Key, class Value>
struct Assignable<std::pair<const Key, Value>> {
  using Type = std::pair<Key, Value>;
};

template <class T>
using ElementOf = typename Assignable<typename T::value_type>::Type;

/// Calls `visit(name, member)` for each member of a struct, pair or tuple. Returns how many.
template <class T, class Visit>
std::size_t forEachPart([[maybe_unused]] T& value, [[maybe_unused]] const Visit& visit) {
  using Plain = std::remove_const_t<T>;
  std::size_t count = 0;
  if constexpr (HasFields<Plain>) {
    forEachField<Plain>([&](std::string_view name, auto member) {
      visit(name, value.*member);
      ++count;
    });
  } else if constexpr (TupleLike<Plain>) {
    std::apply([&](auto&... parts) { ((visit(std::string_view(), parts), ++count), ...); }, value);
  }
  return count;
}

/// `Outer` are the structs that hold this one, so that a tree does not recurse for ever.
template <class T, class... Outer>
constexpr bool isSavable() {
  if constexpr (SavesItself<T> || SavedAsBytes<T> || Packed<T> ||
                (std::is_same_v<T, Outer> || ...)) {
    return true;
  } else if constexpr (Optional<T> || Container<T>) {
    return isSavable<ElementOf<T>, Outer...>();
  } else {
    bool savable = HasFields<T> || TupleLike<T> || std::is_empty_v<T>;
    forEachPartType<T>([&]<class Part>(std::string_view, std::type_identity<Part>) {
      savable = savable && isSavable<Part, T, Outer...>();
    });
    return savable;
  }
}

class TypeWords;

/// How code that is compiled once packs the tuples of some type. See weir/state/packed_row.h.
struct RowType {
  /// Null for a type that is laid out at run time, which has a `description` instead.
  void (*spell)(TypeWords& words);
  Hook<void*()> create;
  void (*destroy)(void* tuple);
  /// These go on from where the checkpoint stands, with no type.
  Hook<void(Checkpoint& bytes, const void* tuple)> write;
  Hook<void(Checkpoint& bytes, void* tuple)> read;
  std::string_view description;
};

/// A type, and those of the packed rows in it.
struct Spelling {
  constexpr Spelling(void (*own)(TypeWords&) = nullptr, std::span<const RowType> packed = {})
      : spell(own), rows(packed) {}

  void (*spell)(TypeWords& words);
  std::span<const RowType> rows;
};

/// Collects a type's description. It does all the work on text, which would otherwise be a third of
/// what a window takes to compile.
class TypeWords {
 public:
  using Spell = void (*)(TypeWords& words);

  /// Writes a struct as it is made, without its type. The result lies in `scratch`.
  using Blank = std::string_view (*)(Checkpoint& scratch);

  /// What the text does not say of a struct that starts at `offset`.
  struct Note {
    std::size_t offset = 0;
    Spell spell = nullptr;
    Blank blank = nullptr;
  };

  explicit TypeWords(const Spelling& type);
  ~TypeWords();

  static std::string of(const Spelling& type);

  const std::string& text() const { return text_; }
  const std::vector<Note>& notes() const { return notes_; }
  /// The keys of its maps and sets.
  const std::vector<Spell>& keys() const { return keys_; }

  void add(const char* before, Spell inner = nullptr, const char* after = "");
  void addNumber(const char* kind, std::size_t bytes);
  void addPeriod(std::intmax_t numerator, std::intmax_t denominator);
  void addKey(Spell key);
  /// The type that a packed row holds.
  void addRow(std::size_t rowType);
  void addRowAsKey(std::size_t rowType);

  /// Starts a struct, unless it lies within itself.
  bool open(Spell self, Blank blank);
  void addPart(std::string_view name, Spell part);
  void close();

 private:
  std::span<const RowType> rows_;
  std::string text_;
  std::vector<Spell> open_, keys_;
  std::vector<Note> notes_;
};

/// It is defined in weir/core/checkpoint.h.
template <class T>
std::string_view writeBlank(Checkpoint& scratch);

/// Whether a new `T` has a packed row, which holds nothing that could be saved.
template <class T>
constexpr bool startsWithPacked() {
  bool found = Packed<T>;
  forEachPartType<T>([&]<class Part>(std::string_view, std::type_identity<Part>) {
    found = found || startsWithPacked<Part>();
  });
  return found;
}

template <class T>
constexpr TypeWords::Blank blankOf() {
  if constexpr (HasFields<T> && std::is_default_constructible_v<T>) {
    if constexpr (isSavable<T>() && !startsWithPacked<T>()) return writeBlank<T>;
  }
  return nullptr;
}

template <class T>
void spellSaved(TypeWords& words) {
  if constexpr (SavesItself<T>) {
    words.add("custom");
  } else if constexpr (Packed<T>) {
    words.addRow(T::rowType);
  } else if constexpr (std::is_same_v<T, bool>) {
    words.add("bool");
  } else if constexpr (std::is_enum_v<T>) {
    words.add("enum ", spellSaved<std::underlying_type_t<T>>);
  } else if constexpr (isInstance<T, std::chrono::time_point>) {
    words.add("time in ", spellSaved<typename T::duration>);
  } else if constexpr (isInstance<T, std::chrono::duration>) {
    words.add("", spellSaved<typename T::rep>);
    words.addPeriod(T::period::num, T::period::den);
  } else if constexpr (SavedAsBytes<T>) {
    const bool isUnsigned = std::is_unsigned_v<T> && !std::is_same_v<T, char>;
    words.addNumber(std::is_floating_point_v<T> ? "float" : isUnsigned ? "uint" : "int", sizeof(T));
  } else if constexpr (std::is_same_v<T, std::string>) {
    words.add("string");
  } else if constexpr (Optional<T> || Container<T>) {
    if constexpr (requires { T::key_type::rowType; }) {
      words.addRowAsKey(T::key_type::rowType);
    } else if constexpr (requires { typename T::key_type; }) {
      words.addKey(spellSaved<typename T::key_type>);
    }
    words.add(Optional<T> ? "optional<" : "list<", spellSaved<ElementOf<T>>, ">");
  } else if (words.open(spellSaved<T>, blankOf<T>())) {
    forEachPartType<T>([&]<class Part>(std::string_view name, std::type_identity<Part>) {
      words.addPart(name, spellSaved<Part>);
    });
    words.close();
  }
}

/// Such as "list<{name: string, price: float64}>". Types that are laid out alike, such as a vector
/// and a deque, have one description.
template <class T>
std::string describeSaved() {
  return TypeWords::of(spellSaved<T>);
}

}  // namespace weir::detail
