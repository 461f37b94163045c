#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sql/functions/json/json_tree.h"

namespace weir::sql {

/// The path of a JSON function, such as "lax $.items[*].price".
class JsonRoute {
 public:
  using Nodes = std::vector<const JsonNode*>;

  /// Throws `Failure`.
  static JsonRoute compile(std::string_view path);

  /// Whether what is missing counts as empty, and not as an error.
  bool isLax() const { return isLax_; }
  /// Whether it can lead to several values, which then make an array.
  bool fansOut() const { return firstFanOut_ != std::nullopt; }

  /// Sets `found` to what it leads to. False if a step before any fan-out leads nowhere.
  bool follow(const JsonNode& root, Nodes& found) const;

 private:
  struct Test;
  struct Step {
    enum Kind : std::uint8_t { Members, Elements, Slice, Children, Descendants, Filter };

    Kind kind;
    std::vector<std::string> names;
    /// Each counts from the end if it is negative. A slice has its start and its end here.
    std::vector<std::int64_t> indexes;
    /// A child passes a filter if it passes every test of any one group.
    std::vector<std::vector<Test>> groups;
  };
  /// Such as `@.price > 5`. With no operator, it asks whether the member is there.
  struct Test {
    bool passes(const JsonNode& node) const;

    std::vector<Step> steps;
    std::string operation;
    std::string literal;
    bool isQuoted = false;
  };
  class Parser;

  static void take(const Step& step, const JsonNode& node, Nodes& found);

  std::vector<Step> steps_;
  std::optional<std::size_t> firstFanOut_;
  bool isLax_ = false;
};

}  // namespace weir::sql
