#pragma once

#include <cstdint>

namespace weir::detail {

/// An operator with one input, of which a host may run a copy for each key group.
class Keyed {
 public:
  /// False if it has no key, or if what it does with one key depends on another.
  virtual bool splitsByKey() const = 0;

  /// Whether the watermark ahead of each result says where it stands among those of other keys.
  virtual bool firesInOrderOfTime() const { return false; }

  /// Whether a window fires only once the watermark has reached its end. It then makes no
  /// difference whether a tuple comes before or after a watermark that is below its time.
  virtual bool firesOnlyAtEnds() const { return false; }

  virtual std::uint64_t hashOfKey(const void* tuple) = 0;

 protected:
  ~Keyed() = default;
};

}  // namespace weir::detail
