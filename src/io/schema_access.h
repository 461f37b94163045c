#pragma once

// Reads and writes the values that a `Schema` describes.

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "weir/io/schema.h"

namespace weir::detail {

/// The object may be an enum, or another type of the same layout.
template <class T>
T loadAs(const void* value) {
  T copy;
  std::memcpy(static_cast<void*>(&copy), value, sizeof copy);
  return copy;
}

/// An integer or enum of `size` bytes, without its sign extended.
inline std::uint64_t loadBits(const void* value, std::size_t size) {
  if (size == 4) return loadAs<std::uint32_t>(value);
  if (size == 8) return loadAs<std::uint64_t>(value);
  return size == 1 ? loadAs<std::uint8_t>(value) : loadAs<std::uint16_t>(value);
}

inline void storeBits(std::uint64_t bits, void* value, std::size_t size) {
  const auto store = [value](auto narrow) { std::memcpy(value, &narrow, sizeof narrow); };
  if (size == 4) return store(static_cast<std::uint32_t>(bits));
  if (size == 8) return store(bits);
  size == 1 ? store(static_cast<std::uint8_t>(bits)) : store(static_cast<std::uint16_t>(bits));
}

/// The same with its sign.
inline std::int64_t loadSigned(const void* value, std::size_t size) {
  const std::size_t unused = 64 - 8 * size;
  return static_cast<std::int64_t>(loadBits(value, size) << unused) >> unused;
}

/// What an optional holds. Any other schema is its own content.
inline const Schema& contentOf(const Schema& schema) {
  return schema.kind == Schema::Kind::Optional ? *schema.element : schema;
}

inline bool isTagged(const Schema::Sequence& optional, const void* value) {
  return optional.tagOffset != 0 &&
         static_cast<const std::uint8_t*>(value)[optional.tagOffset] == optional.tag;
}

/// Has an optional hold a value, and returns that.
inline void* makePresent(const Schema::Sequence& optional, void* value) {
  return isTagged(optional, value) ? value : optional.resize(value, 1);
}

/// Null if the optional is empty.
inline const void* presentIn(const Schema::Sequence& optional, const void* value) {
  return isTagged(optional, value) ? value : optional.data(value);
}

inline bool isTimestamp(const Schema& schema) {
  return schema.kind == Schema::Kind::Time || schema.kind == Schema::Kind::LocalTime;
}

/// Whether it is a date, a time of day or both.
inline bool isTemporal(const Schema& schema) {
  return isTimestamp(schema) || schema.kind == Schema::Kind::Date ||
         schema.kind == Schema::Kind::TimeOfDay;
}

inline constexpr std::int64_t secondsPerDay = 86'400;
inline constexpr std::int64_t ticksPerSecond = 1'000'000'000;

inline Schema::SplitTime splitTime(Timestamp time) {
  const std::int64_t ticks = time.time_since_epoch().count();
  const std::int64_t seconds = ticks / ticksPerSecond, rest = ticks % ticksPerSecond;
  if (rest < 0) return {seconds - 1, static_cast<std::uint32_t>(rest + ticksPerSecond), 0};
  return {seconds, static_cast<std::uint32_t>(rest), 0};
}

inline bool isSplit(const Schema& time) { return time.size == sizeof(Schema::SplitTime); }

inline Schema::SplitTime loadTime(const Schema& schema, const void* value) {
  return isSplit(schema) ? loadAs<Schema::SplitTime>(value) : splitTime(loadAs<Timestamp>(value));
}

inline void storeSplit(Schema::SplitTime time, void* value) {
  std::memcpy(value, &time, sizeof time);
}

inline void storeTime(Timestamp time, const Schema& schema, void* value) {
  if (isSplit(schema)) return storeSplit(splitTime(time), value);
  std::memcpy(value, &time, sizeof time);
}

/// False if the member is a `Timestamp`, and the time is beyond its range.
bool storeTime(Schema::SplitTime time, const Schema& schema, void* value);

/// Appends an `Enum`'s name, or its number if it has none.
void appendEnumerator(const Schema& schema, const void* value, std::string& text);

/// False if the `Enum` has no such name.
bool storeEnumerator(std::string_view name, const Schema& schema, void* value);

/// "a, b, c", cut if long.
std::string enumeratorsOf(const Schema& schema);

/// Calls `visit(element, mapped)` for each entry of a collection.
template <class Visit>
void forEachEntry(const Schema& schema, const void* collection, Visit visit) {
  schema.collection.forEach(
      collection,
      [](void* context, const void* element, const void* mapped) {
        (*static_cast<Visit*>(context))(element, mapped);
      },
      &visit);
}

/// Replaces a collection's content with what `next(element, mapped)` stores until it is false.
template <class Next>
void fillCollection(const Schema& schema, void* collection, Next next) {
  schema.collection.fill(
      collection,
      [](void* context, void* element, void* mapped) -> bool {
        return (*static_cast<Next*>(context))(element, mapped);
      },
      &next);
}

/// Whether one text holds a value, with no structure.
inline bool isScalar(const Schema& schema) { return schema.kind <= Schema::Kind::Line; }

/// Whether it is a map that JSON spells as an object, and not as pairs.
inline bool isObjectMap(const Schema& schema) {
  return schema.mapped && (isScalar(*schema.element) || schema.collection.isObject);
}

/// Whether it is a list or a struct of values that have no parts.
bool isFlat(const Schema& schema);

}  // namespace weir::detail
