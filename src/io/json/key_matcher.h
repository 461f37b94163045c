#pragma once

#include <simdjson.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/text/ledger.h"
#include "io/text/names.h"

namespace weir::detail {

/// What an object holds for a name. Valid as long as the parsed record is.
struct FoundValue {
  Likeness likeness = Likeness::None;
  /// Whether another key is just as like the name, or is more so than the one that stands for it.
  bool contested = false;
  /// A key that is like the name, while another stands for that.
  const char* rival = nullptr;
  simdjson::dom::element value;

  explicit operator bool() const { return likeness != Likeness::None; }
};

/// What the matchers of one parser share.
struct JsonColumns {
  /// Returns its number in the ledger. A name that is taken gets a prime.
  std::size_t add(std::string name) {
    while (std::ranges::count(names, name) > 0) name += '\'';
    names.push_back(std::move(name));
    return names.size() - 1;
  }

  std::vector<std::string> names;
  /// Where the record is being read, or surveyed. With neither it stands by itself.
  LedgerPage* page = nullptr;
  ColumnStates* surveyed = nullptr;
  /// Some of the keys that the survey has found no use for.
  std::set<std::string> otherKeys;
};

/// Finds several names in one pass over an object, by the rules for the names of CSV columns. The
/// first key to stand for a name does so in the whole input.
class KeyMatcher {
 public:
  /// `scope` tells its columns from those of other matchers.
  KeyMatcher(JsonColumns& columns, std::string scope)
      : columns_(&columns), scope_(std::move(scope)) {}

  JsonColumns& columns() const { return *columns_; }
  const std::string& scope() const { return scope_; }

  /// Returns the slot under which `match` reports the name. A name that spans several steps of a
  /// path has to keep its punctuation, or "user.id" would find the key "userId".
  std::size_t add(std::string_view name, bool keepsPunctuation);

  void match(simdjson::dom::object object);
  const FoundValue& operator[](std::size_t slot) const { return found_[slot]; }

 private:
  struct Name {
    std::string text, folded;
    bool keepsPunctuation = false;
    std::size_t column = 0;
    /// That stands for it. Empty while none is known to.
    std::string key;
  };
  enum class Standing : std::uint8_t { Chosen, Open, Worse, Better };
  struct Use {
    std::size_t slot = 0;
    Likeness likeness = Likeness::None;
    /// Against the name's key.
    Standing standing = Standing::Open;
  };
  struct Key {
    std::string text;
    std::vector<Use> uses;
    bool known = false;
  };

  const Key& recall(std::size_t position, std::string_view text);
  void learn(std::string_view text, Key& key) const;
  bool settle(simdjson::dom::object object);

  JsonColumns* columns_;
  std::string scope_;
  std::vector<Name> names_;
  std::vector<FoundValue> found_;
  /// The key last seen at each position. Records mostly repeat their keys, in order.
  std::vector<Key> recentKeys_;
  Key unusualKey_;
};

}  // namespace weir::detail
