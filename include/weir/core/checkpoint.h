#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/core/detail/saved_type.h"
#include "weir/core/error.h"

namespace weir {

namespace detail {
struct Bare;
struct Together;
struct Evolution;
class Conversion;
class TypeTree;

[[noreturn]] void throwDamagedValue();

/// A type that a checkpoint has spelled out.
struct ReadType {
  std::string description;
  /// The place in the checkpoint at which the description ends.
  std::size_t end = 0;
  /// The C++ type that it was last read as, and the way to that if it is another.
  TypeWords::Spell matched = nullptr;
  std::shared_ptr<const Conversion> conversion;
  /// Null until it is needed.
  std::shared_ptr<const TypeTree> tree;
};
}  // namespace detail

/// A type that a `Checkpoint` can hold: a number, enum, time or string; an optional, pair, tuple,
/// standard container or `WEIR_FIELDS` struct of such types; an empty struct; or a type with its
/// own `operator<<(Checkpoint&, const T&)` and `operator>>(Checkpoint&, T&)` in its namespace.
template <class T>
concept Checkpointable = detail::isSavable<T>();

/// Saved state: values are read back in the order in which they were written. Each carries its
/// type. It can be read as a type whose members are added, removed, reordered or widened. Reading
/// any other type, or past the end, throws `StateError`.
class Checkpoint {
 public:
  Checkpoint() = default;

  /// To read what another checkpoint's `bytes` returned.
  explicit Checkpoint(std::string bytes)
      : bytes_(std::move(bytes)), isFromBytes_(!bytes_.empty()) {}

  /// All that has been written.
  const std::string& bytes() const& { return bytes_; }
  std::string bytes() && { return std::move(bytes_); }
  /// Whether every value has been read.
  bool atEnd() const { return position_ == bytes_.size(); }

  /// Starts reading again from the first value.
  void rewind();

  /// Appends a `Checkpointable` value. Any text is written as a `std::string`.
  template <class T>
    requires(!detail::SavesItself<T>)
  Checkpoint& operator<<(const T& value) {
    if constexpr (std::is_convertible_v<T, std::string_view> && !std::is_same_v<T, std::string>) {
      return *this << std::string(value);
    } else {
      static_assert(Checkpointable<T>, "this type cannot be saved: give it a WEIR_FIELDS list");
      writeType(detail::spellSaved<T>);
      write(value);
      return *this;
    }
  }

  /// Replaces `value` with the next one.
  template <class T>
    requires(!detail::SavesItself<T>)
  Checkpoint& operator>>(T& value) {
    static_assert(Checkpointable<T>, "this type cannot be saved: give it a WEIR_FIELDS list");
    expectType(detail::spellSaved<T>).read(value);
    return *this;
  }

  /// Reads the next value.
  template <class T>
  T take() {
    T value{};
    *this >> value;
    return value;
  }

  /// Whether there is a next value, and it has exactly this type. Nothing is read.
  template <class T>
  bool nextIs() {
    return hasNext(detail::spellSaved<T>);
  }

 private:
  friend struct detail::Bare;
  friend struct detail::Together;
  friend struct detail::Evolution;
  using Spell = detail::TypeWords::Spell;

  // A type is spelled out where it is first written, and is a number from then on.
  void writeType(Spell type);
  /// Returns where to read the value: here, or in a copy of it that has been given this type.
  Checkpoint& expectType(Spell type);
  bool hasNext(Spell type);
  /// Puts a length before what a type's own `<<` has written, so that a reader can pass over it.
  void delimit(std::size_t start);

  void writeBytes(const void* data, std::size_t size);
  void writeText(const std::string& text);
  void readText(std::string& text);
  void writeCount(std::uint64_t count);
  std::uint64_t readNumber();
  /// A count of things that take a byte or more each, so it cannot exceed what is left.
  std::size_t readCount();
  bool readFlag();
  const char* consume(std::size_t size) {
    if (size > bytes_.size() - position_) detail::throwDamagedValue();
    return bytes_.data() + std::exchange(position_, position_ + size);
  }
  std::string_view readPacked(std::size_t rowType);

  template <class T>
  void write(const T& value) {
    using namespace detail;
    if constexpr (SavesItself<T>) {
      const std::size_t start = bytes_.size();
      *this << value;
      delimit(start);
    } else if constexpr (Packed<T>) {
      writeBytes(value.bytes().data(), value.bytes().size());
    } else if constexpr (SavedAsBytes<T>) {
      writeBytes(&value, sizeof value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      writeText(value);
    } else if constexpr (Optional<T>) {
      write(value.has_value());
      if (value) write(*value);
    } else if constexpr (Container<T>) {
      writeElements(value);
    } else if (forEachPart(value, [this](auto, const auto& part) { this->write(part); }) == 0) {
      writeCount(0);
    }
  }

  template <class T>
  void writeElements(const T& container) {
    constexpr bool isUnordered =
        requires { typename T::key_type; } && !requires { typename T::key_compare; };
    writeCount(container.size());
    std::vector<std::size_t> starts;
    for (const typename T::value_type& element : container) {
      if (isUnordered && isCanonical_) starts.push_back(bytes_.size());
      write(element);
    }
    if constexpr (isUnordered) sortElements(starts);
  }
  /// Those that are written last, by their bytes.
  void sortElements(const std::vector<std::size_t>& starts);

  template <class T>
  void read(T& value) {
    using namespace detail;
    if constexpr (SavesItself<T>) {
      readNumber();
      *this >> value;
    } else if constexpr (Packed<T>) {
      value = T(readPacked(T::rowType));
    } else if constexpr (std::is_same_v<T, bool>) {
      value = readFlag();
    } else if constexpr (SavedAsBytes<T>) {
      std::memcpy(static_cast<void*>(&value), consume(sizeof value), sizeof value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      readText(value);
    } else if constexpr (Optional<T>) {
      value.reset();
      if (readFlag()) read(value.emplace());
    } else if constexpr (Container<T>) {
      readElements(value);
    } else if (forEachPart(value, [this](auto, auto& part) { this->read(part); }) == 0) {
      readCount();
    }
  }

  template <class T>
  void readElements(T& container) {
    const std::size_t count = readCount();
    if constexpr (requires { container.clear(); }) {
      container.clear();
      for (std::size_t i = 0; i < count; ++i) {
        detail::ElementOf<T> element{};
        read(element);
        container.insert(container.end(), std::move(element));
      }
    } else {
      if (count != container.size())
        throw StateError("the checkpoint has an array of another size");
      for (auto& element : container) read(element);
    }
  }

  detail::ReadType& readType();

  std::string bytes_;
  bool isFromBytes_ = false, isCanonical_ = false;
  std::size_t position_ = 0;
  std::vector<Spell> written_;
  std::vector<detail::ReadType> read_;
  std::shared_ptr<detail::Evolution> evolution_;
  std::span<const detail::RowType> rows_;
};

/// State that can be saved and brought back. Every window is one, and an operator may be.
class StateHandler {
 public:
  virtual ~StateHandler() = default;

  /// What the state is the state of, in words. A job does not resume from a checkpoint in which
  /// this differs, but for the types of state, which may change. It is asked before
  /// `allPortsReady`.
  virtual std::string describeState() const { return {}; }

  /// The description of another form of this state, if `reset` can read that too.
  virtual std::string describeOtherForm() const { return {}; }

  /// Before a checkpoint: does the work that is due. An operator may submit here.
  virtual void drain() {}

  /// Writes the state, and leaves it as it is.
  virtual void checkpoint(Checkpoint& checkpoint) = 0;

  /// Replaces the state with what `checkpoint` wrote, perhaps in another process.
  virtual void reset(Checkpoint& checkpoint) = 0;

  /// In place of `reset`, when there is no checkpoint to return to.
  virtual void resetToInitialState() = 0;

  /// After `drain`. To return true is to have set the state aside: `checkpoint` then writes that on
  /// another thread, beside new tuples. If a reset abandons the cut, that call may never come.
  virtual bool prepareForNonBlockingCheckpoint(std::int64_t /*cut*/) { return false; }

  /// The cut is durable, so what it holds may be published. It comes before the next cut, and again
  /// after each reset to this one.
  virtual void regionCheckpointed(std::int64_t /*cut*/) {}

  /// No reset will return to this cut or an earlier one.
  virtual void retireCheckpoint(std::int64_t /*cut*/) {}
};

namespace detail {

[[noreturn]] void throwUnsavable();

/// Throws `StateError` unless `sound`. It is for loaded state that no run could have saved, and
/// that would lead out of bounds or into a loop without end.
void checkLoaded(bool sound);

/// Likewise, for a counter that is negative or near to overflowing.
void checkLoadedCount(std::int64_t count);

/// From here on, no struct in this type may lose a member, since keys would merge.
void expectKeys(Checkpoint& checkpoint, TypeWords::Spell key);

/// Several values under one type, as a `std::tuple` of them would be.
struct Together {
  template <class... T>
  static void write(Checkpoint& checkpoint, const T&... values) {
    checkpoint.writeType(spellSaved<std::tuple<T...>>);
    (checkpoint.write(values), ...);
  }

  template <class... T>
  static void read(Checkpoint& checkpoint, T&... values) {
    Checkpoint& source = checkpoint.expectType(spellSaved<std::tuple<T...>>);
    (source.read(values), ...);
  }
};

/// Seven bits a byte, least first. The top bit says that more follow.
void appendCount(std::string& bytes, std::uint64_t count);
/// Removes one from the front. Throws `StateError` if there is none.
std::uint64_t takeCount(std::string_view& bytes);

/// One value without its type, for where that is saved once for many. `scratch` lends its memory.
struct Bare {
  /// The result lies in `scratch`.
  template <class T>
  static std::string_view write(Checkpoint& scratch, const T& value) {
    start(scratch, {});
    scratch.write(value);
    return scratch.bytes_;
  }

  template <class T>
  static void read(Checkpoint& scratch, std::string_view bytes, T& value) {
    start(scratch, bytes);
    scratch.read(value);
    checkLoaded(scratch.atEnd());
  }

  /// The same in steps: `start`, and then one of the others for each value.
  static void start(Checkpoint& scratch, std::string_view bytes);
  /// Until the next `start`, equal sets and maps are written alike, whatever their order.
  static void makeCanonical(Checkpoint& scratch) { scratch.isCanonical_ = true; }
  template <class T>
  static void append(Checkpoint& scratch, const T& value) {
    scratch.write(value);
  }
  template <class T>
  static void take(Checkpoint& scratch, T& value) {
    scratch.read(value);
  }

  /// For a type that is laid out at run time: the bytes to append to, and those that are unread.
  static std::string& written(Checkpoint& scratch) { return scratch.bytes_; }
  static std::string_view unread(const Checkpoint& scratch) {
    return std::string_view(scratch.bytes_).substr(scratch.position_);
  }
  static void skip(Checkpoint& scratch, std::size_t size) { scratch.consume(size); }

  /// Lets `scratch` read packed rows of these types, which must outlive it.
  static void useRows(Checkpoint& scratch, std::span<const RowType> rows) { scratch.rows_ = rows; }
};

template <class T>
std::string_view writeBlank(Checkpoint& scratch) {
  return Bare::write(scratch, T());
}

/// How code that is compiled once saves bare values of some type.
struct SavedType {
  Spelling spell;
  /// As `Bare`'s. Both throw `UsageError` if the type cannot be saved.
  Hook<std::string_view(Checkpoint& scratch, const void* value)> write;
  Hook<void(Checkpoint& scratch, std::string_view bytes, void* value)> read;

  std::string describe() const { return TypeWords::of(spell); }
};

template <class T>
constexpr SavedType savedType() {
  if constexpr (Checkpointable<T>) {
    return {spellSaved<T>,
            [](Checkpoint& scratch, const void* value) {
              return Bare::write(scratch, *static_cast<const T*>(value));
            },
            [](Checkpoint& scratch, std::string_view bytes, void* value) {
              Bare::read(scratch, bytes, *static_cast<T*>(value));
            }};
  } else {
    return {spellSaved<std::tuple<>>,
            [](Checkpoint&, const void*) -> std::string_view { throwUnsavable(); },
            [](Checkpoint&, std::string_view, void*) { throwUnsavable(); }};
  }
}

/// For code that is compiled whether or not the job ever saves its state: a type that cannot be
/// saved is an error only when it is. One `load` reads what one `save` wrote.
template <class... T>
void save(Checkpoint& checkpoint, const T&... values) {
  if constexpr ((Checkpointable<T> && ...)) {
    Together::write(checkpoint, values...);
  } else {
    throwUnsavable();
  }
}

template <class... T>
void load(Checkpoint& checkpoint, T&... values) {
  if constexpr ((Checkpointable<T> && ...)) {
    Together::read(checkpoint, values...);
  } else {
    throwUnsavable();
  }
}

}  // namespace detail
}  // namespace weir
