#pragma once

// What adapts the fast paths for values to a column of CSV, and the loop that runs one.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "io/csv/row_index.h"
#include "io/schema_access.h"
#include "io/text/fast_values.h"
#include "io/text/utf8.h"

namespace weir::csv_text {

struct NoFastPath {
  bool operator()(std::string_view, void*) const { return false; }
};

/// Has a fast path for a `Timestamp` fill a `SplitTime`.
template <class Fast>
struct AsSplitTime {
  Fast fast;

  bool operator()(std::string_view text, void* member) {
    Timestamp time;
    if (!fast(text, &time)) return false;
    detail::storeSplit(detail::splitTime(time), member);
    return true;
  }
};

/// A string that is no word for a missing value, or that must be UTF-8.
struct CheckedString {
  BareString bare;
  /// Null if the member is not optional.
  const MissingFilter* missing;
  bool unicode;

  bool operator()(std::string_view text, void* member) const {
    if ((missing != nullptr && missing->mayHave(text)) || !bare(text, member)) return false;
    if (unicode) mendUtf8(*static_cast<std::string*>(member));
    return true;
  }
};

/// Has a fast path read what lies between two quotes, unless that has a quote of its own.
template <class Fast>
struct InQuotes {
  Fast fast;
  char quote;

  bool operator()(std::string_view text, void* member) {
    if (text.size() < 2 || text.front() != quote || text.back() != quote) return false;
    const std::string_view inner(text.data() + 1, text.size() - 2);
    // The other fast paths take no quote.
    constexpr bool isText = std::is_same_v<Fast, BareString> || std::is_same_v<Fast, CheckedString>;
    return !(isText && inner.find(quote) != std::string_view::npos) && fast(inner, member);
  }
};

/// Has a fast path fill an optional that has a tag. Batches reuse their tuples, so it mostly holds
/// a value already.
template <class Fast>
struct InOptional {
  Fast fast;
  std::size_t tagOffset;
  std::uint8_t tag;
  bool emptyIsMissing;
  const Schema::Sequence* optional;

  bool operator()(std::string_view text, void* member) {
    if (text.empty()) [[unlikely]] {
      if (emptyIsMissing) optional->resize(member, 0);
      return emptyIsMissing;
    }
    if (static_cast<const std::uint8_t*>(member)[tagOffset] != tag) [[unlikely]]
      optional->resize(member, 1);
    return fast(text, member);
  }
};

// The inner loop. Returns how many rows `fast` took before it refused one. It has a function of its
// own, and a copy of `fast`, so that all it needs stays in registers.
template <class Fast>
[[gnu::noinline, gnu::flatten]] std::size_t parseBare(Fast fast, const char* text,
                                                      std::span<const Row> rows, std::size_t column,
                                                      char* member, std::size_t stride) {
  const Row* row = rows.data();
  for (const Row* end = row + rows.size(); row != end; ++row, member += stride) {
    if (!fast(row->field(text, column), member)) [[unlikely]]
      break;
  }
  return row - rows.data();
}

}  // namespace weir::csv_text
