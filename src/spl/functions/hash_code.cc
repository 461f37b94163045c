// Programs route tuples by these numbers, so those of the common types are the ones that IBM
// Streams gives.

#include <bit>
#include <string_view>

#include "spl/functions/stored.h"
#include "weir/spl/detail/functions/any_value.h"

namespace weir::spl::fn {
namespace {

constexpr std::uint64_t hashSeed = 17, hashFactor = 37;

std::uint64_t fnv1a(std::string_view bytes) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return hash;
}

}  // namespace

std::uint64_t hashCode(const std::string& text) {
  std::uint64_t hash = 0;
  for (const char byte : text) hash = std::rotl(hash, 7) + static_cast<std::int8_t>(byte);
  return hash;
}

std::uint64_t hashCodeOf(const Schema& schema, const void* value) {
  using Kind = Schema::Kind;
  std::uint64_t hash = hashSeed;
  switch (schema.kind) {
    case Kind::Float:
      return floatAt(schema, value) == 0 ? 0
                                         : fnv1a({static_cast<const char*>(value), schema.size});
    case Kind::String:
    case Kind::Bytes:
      return hashCode(*static_cast<const std::string*>(value));
    case Kind::Time: {
      const auto& time = *static_cast<const Instant*>(value);
      return (hashSeed * hashFactor + time.seconds) * hashFactor + time.nanoseconds;
    }
    case Kind::Optional:
      if (schema.sequence.length(value) == 0) return hashFactor;
      return hashCodeOf(*schema.element, schema.sequence.data(value));
    case Kind::List:
    case Kind::Set:
    case Kind::Map:
      forEachEntry(schema, value, [&](const void* element, const void* mapped) {
        std::uint64_t entry = hashCodeOf(*schema.element, element);
        if (mapped != nullptr) entry = hashFactor * entry + hashCodeOf(*schema.mapped, mapped);
        // Equal sets may differ in order.
        hash = schema.kind == Kind::List ? hashFactor * hash + entry : hash + hashKey(entry);
      });
      return hash;
    case Kind::Struct:
      for (const Schema::Field& field : schema.fields) {
        hash = hashFactor * hash + hashCodeOf(field.schema, fieldAt(field, value));
      }
      return hash;
    default:
      return static_cast<std::uint64_t>(integerAt(schema, value));
  }
}

}  // namespace weir::spl::fn
