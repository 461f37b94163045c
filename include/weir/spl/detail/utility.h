#pragma once

// The utility operators, and what generated code needs to hand them SPL's parameters.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/io/directory_scan.h"
#include "weir/operators/beacon.h"
#include "weir/operators/functor.h"
#include "weir/operators/key_filters.h"
#include "weir/operators/merging.h"
#include "weir/operators/metrics_sink.h"
#include "weir/operators/pacing.h"
#include "weir/operators/routing.h"
#include "weir/operators/sequence.h"
#include "weir/spl/detail/text.h"

namespace weir::spl {

/// These throw `UsageError`, with the parameter's name, unless its value is 0 or more.
Duration secondsParameter(const std::string& name, double seconds);
/// Empty for 0, which stands for no limit.
std::optional<Duration> limitParameter(const std::string& name, double seconds);
std::uint64_t countParameter(const std::string& name, __int128_t count);

/// A `DirectoryScan`'s directories, as the program spells them.
struct ScanDirectories {
  std::string source, destination;
};

std::string pathIn(const std::string& directory, const std::string& name);
std::uint64_t secondsSinceEpoch(Timestamp time);

/// The lines of a `Split`'s file: a key or "default", then indexes, with commas between.
class SplitFile {
 public:
  using Indexes = std::vector<std::int64_t>;

  /// `add` takes a key's text, and returns false if it has that key already. A key that `isText`
  /// may lack its quotes, and comes without them. Throws `DataError` for a bad line.
  SplitFile(std::string path, bool isText,
            const std::function<bool(const std::string&, const Indexes&)>& add);

  /// For a key that is not in the file. Throws `RuntimeError` if there is no default.
  const Indexes& otherwise(const std::function<std::string()>& describeKey) const;

 private:
  std::string path_;
  std::optional<Indexes> default_;
};

/// The function of a `Split` that looks `keyOf(tuple)` up in a file.
template <class Key, class KeyOf>
auto splitByFile(const std::string& path, KeyOf keyOf) {
  constexpr bool isText = std::is_same_v<Key, std::string>;
  KeyTable<Key, SplitFile::Indexes> table;
  SplitFile file(path, isText, [&](const std::string& text, const SplitFile::Indexes& indexes) {
    const std::size_t before = table.size();
    if constexpr (isText) {
      table[text] = indexes;
    } else {
      table[fromText<Key>(text)] = indexes;
    }
    return table.size() > before;
  });
  return [table = std::move(table), file = std::move(file),
          keyOf = std::move(keyOf)](const auto& tuple) -> const SplitFile::Indexes& {
    const Key& key = keyOf(tuple);
    const SplitFile::Indexes* const found = table.find(key);
    return found != nullptr ? *found : file.otherwise([&] { return toText(key); });
  };
}

}  // namespace weir::spl
