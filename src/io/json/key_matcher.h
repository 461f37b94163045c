#pragma once

#include <simdjson.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/names.h"

namespace weir::detail {

/// What an object holds for a name. Valid as long as the parsed record is.
struct FoundValue {
  Likeness likeness = Likeness::None;
  simdjson::dom::element value;
  /// Whether another key is just as like the name.
  bool contested = false;

  explicit operator bool() const { return likeness != Likeness::None; }
};

/// Finds several names in one pass over an object, by the rules for the names of CSV columns.
class KeyMatcher {
 public:
  /// Returns the slot under which `match` reports the name. A name that spans several steps of a
  /// path has to keep its punctuation, or "user.id" would find the key "userId".
  std::size_t add(std::string_view name, bool keepsPunctuation);

  void match(simdjson::dom::object object);
  const FoundValue& operator[](std::size_t slot) const { return found_[slot]; }

 private:
  struct Name {
    std::string text, folded;
    bool keepsPunctuation = false;
  };
  struct Use {
    std::size_t slot = 0;
    Likeness likeness = Likeness::None;
  };
  struct Key {
    std::string text;
    std::vector<Use> uses;
    bool known = false;
  };

  const Key& recall(std::size_t position, std::string_view text);
  void learn(std::string_view text, Key& key) const;

  std::vector<Name> names_;
  std::vector<FoundValue> found_;
  /// The key last seen at each position. Records mostly repeat their keys, in order.
  std::vector<Key> recentKeys_;
  Key unusualKey_;
};

}  // namespace weir::detail
