#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/json/key_matcher.h"

namespace weir::detail {

/// The way from an object to a value within it, such as "items[0].id". Dots and brackets may also
/// belong to a key, so there is no escaping: the longest key that leads to a value is taken.
class JsonPath {
 public:
  /// Adds the keys that the path may begin with to `firstKeys`, which all paths from one object
  /// share.
  JsonPath(std::string text, KeyMatcher& firstKeys);

  const std::string& text() const { return text_; }

  /// `firstKeys` has been matched with the object.
  FoundValue find(const KeyMatcher& firstKeys) {
    return steps_.size() == 1 ? firstKeys[steps_[0].slots[0]] : followKeys(firstKeys, 0);
  }

 private:
  struct Step {
    /// Of a step such as "[0]".
    std::optional<std::size_t> index;
    KeyMatcher keys;
    /// Of the keys that span this step alone, this step and the next, and so on.
    std::vector<std::size_t> slots;
  };

  FoundValue followKeys(const KeyMatcher& keys, std::size_t step);
  FoundValue follow(const FoundValue& from, std::size_t step);

  std::string text_;
  std::vector<Step> steps_;
};

}  // namespace weir::detail
