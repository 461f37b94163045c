#include "io/schema_access.h"

#include <algorithm>

namespace weir::detail {

bool storeTime(Schema::SplitTime time, const Schema& schema, void* value) {
  if (isSplit(schema)) {
    storeSplit(time, value);
    return true;
  }
  const __int128_t ticks = __int128_t{time.seconds} * ticksPerSecond + time.nanoseconds;
  if (ticks <= INT64_MIN || ticks >= INT64_MAX) return false;
  storeBits(static_cast<std::uint64_t>(ticks), value, schema.size);
  return true;
}

bool isFlat(const Schema& schema) {
  if (schema.kind == Schema::Kind::List) return isScalar(contentOf(*schema.element));
  return schema.kind == Schema::Kind::Struct &&
         std::ranges::all_of(schema.fields, [](const Schema::Field& field) {
           return isScalar(contentOf(field.schema));
         });
}

void appendEnumerator(const Schema& schema, const void* value, std::string& text) {
  const std::uint64_t index = loadBits(value, schema.size);
  if (index < schema.enumerators.size()) {
    text += schema.enumerators[index];
  } else {
    text += std::to_string(index);
  }
}

bool storeEnumerator(std::string_view name, const Schema& schema, void* value) {
  const auto found = std::ranges::find(schema.enumerators, name);
  if (found == schema.enumerators.end()) return false;
  storeBits(found - schema.enumerators.begin(), value, schema.size);
  return true;
}

std::string enumeratorsOf(const Schema& schema) {
  constexpr std::size_t bytesMax = 200;
  std::string names;
  for (const std::string_view name : schema.enumerators) {
    if (names.size() > bytesMax) return names + ", ...";
    names.append(names.empty() ? "" : ", ").append(name);
  }
  return names;
}

}  // namespace weir::detail
