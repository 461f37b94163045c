#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sql/connectors/connector.h"
#include "weir/core/time.h"

namespace weir::sql {

/// The options of a table whose keys have some prefix. A function that finds a bad value throws
/// `Mistake`. It refers to the table.
class TableOptions {
 public:
  explicit TableOptions(const StoredTable& table, std::string prefix = {})
      : table_(&table), prefix_(std::move(prefix)) {}

  const StoredTable& table() const { return *table_; }
  std::string keyOf(std::string_view name) const { return prefix_ + std::string(name); }
  TableOptions within(std::string_view prefix) const {
    return TableOptions(*table_, keyOf(prefix));
  }

  /// Null if it is not set.
  const Option* find(std::string_view name) const;
  /// Each one's name, without the prefix, and its value.
  std::vector<std::pair<std::string, std::string>> all() const;

  const std::string& required(std::string_view name) const;
  std::string text(std::string_view name, std::string_view otherwise = {}) const;
  /// Its parts between semicolons.
  std::vector<std::string> list(std::string_view name) const;
  std::optional<bool> flag(std::string_view name) const;
  bool isOn(std::string_view name) const { return flag(name).value_or(false); }
  std::optional<std::int64_t> integer(std::string_view name, std::int64_t least = 0,
                                      std::int64_t greatest = INT64_MAX) const;
  std::optional<double> real(std::string_view name) const;
  /// Such as "30 min". A bare number counts milliseconds.
  std::optional<Duration> duration(std::string_view name) const;
  /// Such as "128 MB".
  std::optional<std::uint64_t> bytes(std::string_view name) const;
  /// One ASCII character, or an escape such as \t or \u0001.
  std::optional<char> character(std::string_view name) const;
  /// Which of the words it is, in any case. It is the first if it is not set.
  std::size_t choice(std::string_view name, std::initializer_list<std::string_view> words) const;

  /// Says that the option's value `flaw`, as in "is no number".
  Mistake refusal(std::string_view name, const std::string& flaw,
                  const std::string& fix = {}) const;

  /// Refuses any option of the table that is none of these. A * in one stands for any text.
  void checkKeys(std::span<const std::string> known) const;

 private:
  const StoredTable* table_;
  std::string prefix_;
};

/// The words of `text`, which has blanks between them.
std::vector<std::string> optionNames(std::string_view text);

}  // namespace weir::sql
