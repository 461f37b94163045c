#pragma once

#include <simdjson.h>

#include <stdexcept>

namespace conformance {

using Json = simdjson::dom::element;

/// Says at which step a case went wrong, what was expected and what came.
class Mismatch : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Each replays one case, and throws unless it passes.
void replaySpl(Json testCase);
void replayFlink(Json testCase);

/// The member `name` of an object, or `fallback` if it has none.
template <class T>
T optional(Json object, std::string_view name, T fallback) {
  auto member = object[name];
  return member.error() == simdjson::NO_SUCH_FIELD ? fallback : T(member.value());
}

inline bool has(Json object, std::string_view name) {
  return object[name].error() == simdjson::SUCCESS;
}

}  // namespace conformance
