#pragma once

// What Flink carries as one record. Savepoints may hold packets, so this is a stored format.
//
//   uint16  the exit
//   uint16  the key group, or 0
//   then, for a file its bytes, for Kafka a text for each message, and for a shuffle:
//   uint32  the number of tuples
//   text    if they have event time, for each its time, its watermark and the instance that sent it
//           the tuples, as a `Checkpoint`

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "weir/runtime/detail/tuple_buffer.h"

namespace weir::flink {

struct Address {
  std::uint16_t exit = 0, group = 0;
};

std::string headerFor(Address address);
Address addressOf(std::string_view packet);

/// Collects the tuples for one key group.
class PacketWriter {
 public:
  void add(const detail::TupleType& type, const detail::RawBatch& batch, std::size_t index,
           std::uint32_t origin);

  std::size_t bytes() const { return tuples_.bytes().size(); }

  /// Leaves it empty.
  std::string seal(Address address);

 private:
  std::uint32_t count_ = 0;
  std::string stamps_;
  Checkpoint tuples_;
};

/// Replaces the tuples and, if they have event time, their origins.
void unpack(std::string_view packet, detail::TupleBuffer& tuples,
            std::vector<std::uint32_t>& origins);

}  // namespace weir::flink
