#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "native/deployment.h"
#include "weir/runtime/detail/tuple_buffer.h"

namespace weir::flink {

/// Gives the tuples that several instances send to one key group an order that does not depend on
/// timing: that in which one machine merges partitions, by the watermark that each tuple leaves.
/// A tuple waits here until no sender can have an earlier one.
class Merger {
 public:
  /// `firesOnlyAtEnds` is that of the receiver's section.
  Merger(const detail::TupleType& type, const Section& senders, bool firesOnlyAtEnds)
      : type_(type),
        behind_(senders.behind),
        jumpLimit_(senders.jumpLimit),
        firesOnlyAtEnds_(firesOnlyAtEnds) {}

  void add(std::string packet, std::size_t released = 0);

  /// `watermark` is the least of the senders'. Fills `batch` with the tuples whose turn has come,
  /// and with as much of the watermark as those that still wait allow.
  void release(Timestamp watermark, detail::TupleBuffer& batch);

  std::size_t size() const { return size_; }

  void save(Checkpoint& checkpoint) const;
  void load(Checkpoint& checkpoint);

 private:
  struct Place {
    Timestamp turn;
    std::uint32_t origin = 0, index = 0;

    bool operator<(const Place& other) const {
      return turn != other.turn ? turn < other.turn : origin < other.origin;
    }
  };

  struct Waiting {
    std::string packet;
    detail::TupleBuffer tuples;
    /// In order. The first `released` have gone.
    std::vector<Place> places;
    std::size_t released = 0;
    /// For each place, the least watermark from there on.
    std::vector<Timestamp> least;

    bool isDue(Timestamp watermark) const {
      return released < places.size() && places[released].turn < watermark;
    }
  };

  Timestamp turnOf(Timestamp time, Timestamp watermark) const;

  const detail::TupleType& type_;
  std::optional<Duration> behind_, jumpLimit_;
  bool firesOnlyAtEnds_;
  /// In order of arrival.
  std::list<Waiting> waiting_;
  std::size_t size_ = 0;
};

}  // namespace weir::flink
