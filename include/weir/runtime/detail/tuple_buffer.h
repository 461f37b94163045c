#pragma once

// The runtime moves tuples without knowing their type, so that it is compiled only once.

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <vector>

#include "weir/core/batch.h"
#include "weir/core/change.h"
#include "weir/core/checkpoint.h"

namespace weir::detail {

struct TupleType {
  std::size_t size;
  Hook<void*(std::size_t count)> create;
  void (*destroy)(void* tuples);
  Hook<void(const void* from, std::size_t count, void* to)> copy;
  /// For a stream between processes. Null if the type cannot be saved.
  Hook<void(Checkpoint& bytes, const void* tuple)> save;
  Hook<void(Checkpoint& bytes, void* tuple)> load;
  /// Null unless the tuples are changes.
  Hook<ChangeKind(const void* tuple)> kindOf;
  Hook<void(void* tuple, ChangeKind kind)> setKind;

  bool changes() const { return kindOf != nullptr; }
};

template <class T>
constexpr TupleType completed(TupleType type) {
  if constexpr (Checkpointable<T>) {
    type.save = [](Checkpoint& bytes, const void* tuple) {
      bytes << *static_cast<const T*>(tuple);
    };
    type.load = [](Checkpoint& bytes, void* tuple) { bytes >> *static_cast<T*>(tuple); };
  }
  if constexpr (Changing<T>) {
    type.kindOf = [](const void* tuple) {
      ChangeKind kind{};
      withKindOf(*static_cast<const T*>(tuple), [&](auto own) { kind = ChangeKind(own); });
      return kind;
    };
    type.setKind = [](void* tuple, ChangeKind kind) {
      withKindOf(*static_cast<T*>(tuple), [&]<class Own>(Own& own) { own = Own(kind); });
    };
  }
  return type;
}

template <class T>
struct CheckedTuple {
  static_assert(std::is_default_constructible_v<T> && std::is_copy_assignable_v<T>,
                "batches reuse their tuples, so a tuple needs a default constructor and copy "
                "assignment");
  using Type = T;
};

/// Its address identifies the type.
template <class T>
inline constexpr TupleType tupleType =
    completed<T>({sizeof(typename CheckedTuple<T>::Type),
                  [](std::size_t count) -> void* { return new T[count](); },
                  [](void* tuples) { delete[] static_cast<T*>(tuples); },
                  [](const void* from, std::size_t count, void* to) {
                    std::copy_n(static_cast<const T*>(from), count, static_cast<T*>(to));
                  }});

struct RawBatch {
  const void* tuples = nullptr;
  std::size_t size = 0;
  Timeline timeline;

  template <class T>
  static RawBatch of(const Batch<T>& batch) {
    return {batch.tuples.data(), batch.size(), batch.timeline};
  }

  template <class T>
  Batch<T> as() const {
    return {{static_cast<const T*>(tuples), size}, timeline};
  }

  RawBatch slice(const TupleType& type, std::size_t begin, std::size_t end) const {
    return {static_cast<const char*>(tuples) + begin * type.size, end - begin,
            timeline.slice(begin, end, size)};
  }
};

/// Adjacent tuples of one input port.
struct PortRun {
  std::size_t port;
  RawBatch batch;
};

/// The storage of a batch. Its tuples stay alive between uses, and with them their memory.
class TupleBuffer {
 public:
  explicit TupleBuffer(const TupleType& type) : type_(&type) {}
  TupleBuffer(TupleBuffer&& other) noexcept;
  TupleBuffer& operator=(TupleBuffer&&) = delete;
  ~TupleBuffer();

  const TupleType& type() const { return *type_; }
  void* at(std::size_t index) const { return static_cast<char*>(tuples_) + index * type_->size; }
  Timestamp* times() { return times_.data(); }
  Timestamp* watermarks() { return watermarks_.data(); }
  std::size_t capacity() const { return times_.size(); }

  template <class T>
  T* tuples() const {
    return static_cast<T*>(tuples_);
  }

  /// Makes room for `count` tuples, keeping the first `size`.
  void reserve(std::size_t count) {
    if (count > capacity()) grow(count);
  }

  void append(const RawBatch& batch);
  RawBatch view() const;

  void clear() {
    size = 0;
    after = minTime;
  }

  std::size_t size = 0;
  bool timed = false;
  /// The watermark after the last tuple.
  Timestamp after = minTime;

 private:
  void grow(std::size_t count);

  const TupleType* type_;
  void* tuples_ = nullptr;
  std::vector<Timestamp> times_, watermarks_;
};

}  // namespace weir::detail
