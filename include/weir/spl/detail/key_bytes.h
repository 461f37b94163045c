#pragma once

// SPL's values as packed keys: those that SPL finds equal give the same bytes.

#include <string>
#include <utility>
#include <vector>

#include "weir/spl/detail/collections.h"
#include "weir/spl/detail/values.h"
#include "weir/state/packed_key.h"

namespace weir::spl {

/// It leaves out the machine.
void appendKeyBytes(std::string& bytes, const Instant& instant);

/// Appends their number, and then the elements in order of their bytes.
void appendSorted(std::string& bytes, std::vector<std::string> elements);

template <class Table>
void appendUnordered(std::string& bytes, const Table& table) {
  using weir::detail::appendKeyBytes;
  std::vector<std::string> elements;
  elements.reserve(table.size());
  for (const auto& element : table) appendKeyBytes(elements.emplace_back(), element);
  appendSorted(bytes, std::move(elements));
}

template <class T>
void appendKeyBytes(std::string& bytes, const Set<T>& set) {
  appendUnordered(bytes, set);
}

template <class K, class V>
void appendKeyBytes(std::string& bytes, const Map<K, V>& map) {
  appendUnordered(bytes, map);
}

}  // namespace weir::spl
