#pragma once

#include <cstddef>
#include <utility>

#include "weir/operators/relational/joins.h"

namespace weir::detail {

/// What the joins share. A side is the number of its port.
class JoinLogic : public KeyedLogic {
 public:
  explicit JoinLogic(JoinSpec spec) : spec_(std::move(spec)) {}

 protected:
  /// It gives left rows, and no pairs.
  bool filters() const { return spec_.kind == JoinKind::Semi || spec_.kind == JoinKind::Anti; }

  /// Whether a row of that side is a result by itself.
  bool standsAlone(std::size_t side, bool hasPartner) const {
    using enum JoinKind;
    if (hasPartner) return side == 0 && spec_.kind == Semi;
    return spec_.kind == Full ||
           (side == 0 ? spec_.kind == Left || spec_.kind == Anti : spec_.kind == Right);
  }

  bool matches(std::size_t side, const void* own, const void* other) const {
    return !spec_.condition ||
           (side == 0 ? spec_.condition(own, other) : spec_.condition(other, own));
  }

  /// `other` is null for a row by itself.
  void submit(KeyContext& key, Timestamp time, ChangeKind kind, std::size_t side, const void* own,
              const void* other = nullptr) const {
    key.submit(time, kind, [&](void* result) {
      side == 0 ? spec_.make(result, own, other) : spec_.make(result, other, own);
    });
  }

  /// If the tuple's key is null, gives its result and returns true.
  bool passesNullKey(const void* tuple, KeyContext& key, Timestamp time) const;

  /// Replaces the key's timer. `maxTime` is none.
  static void wakeAt(KeyContext& key, Timestamp time);
  /// In `onTimer`, for what is left. That may be due by one input's watermark, but not the other's.
  static void wakeAgainAt(KeyContext& key, Timestamp time);

  JoinSpec spec_;
};

// Each sets the logic and the state, and what else is particular to it.
void defineTimeJoin(JoinSpec spec, KeyedDefinition& definition);
void defineAsOfJoin(JoinSpec spec, KeyedDefinition& definition);
void defineTableJoin(JoinSpec spec, KeyedDefinition& definition);

}  // namespace weir::detail
