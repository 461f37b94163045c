#include "native/packet.h"

#include <utility>

#include "native/fields.h"

namespace weir::flink {

std::string headerFor(Address address) {
  std::string header;
  putNumber(header, address.exit);
  putNumber(header, address.group);
  return header;
}

Address addressOf(std::string_view packet) {
  FieldReader fields(packet);
  return {fields.number<std::uint16_t>(), fields.number<std::uint16_t>()};
}

void PacketWriter::add(const detail::TupleType& type, const detail::RawBatch& batch,
                       std::size_t index, std::uint32_t origin) {
  ++count_;
  type.save(tuples_, static_cast<const char*>(batch.tuples) + index * type.size);
  if (batch.timeline.times == nullptr) return;
  putNumber(stamps_, batch.timeline.times[index].time_since_epoch().count(),
            batch.timeline.watermarkAt(index).time_since_epoch().count(), origin);
}

std::string PacketWriter::seal(Address address) {
  std::string packet = headerFor(address);
  packet.reserve(packet.size() + 8 + stamps_.size() + bytes());
  putNumber(packet, std::exchange(count_, 0));
  putText(packet, stamps_);
  packet += tuples_.bytes();
  stamps_.clear();
  // The next packet is written into the same memory.
  std::string room = std::move(tuples_).bytes();
  room.clear();
  tuples_ = Checkpoint(std::move(room));
  return packet;
}

void unpack(std::string_view packet, detail::TupleBuffer& tuples,
            std::vector<std::uint32_t>& origins) {
  FieldReader fields(packet);
  fields.number<std::uint32_t>();
  const auto count = fields.number<std::uint32_t>();
  FieldReader stamps(fields.text());
  if (count > fields.rest().size()) throw StateError("a packet is cut short");
  Checkpoint saved{std::string(fields.rest())};
  tuples.clear();
  tuples.reserve(count);
  tuples.timed = !stamps.atEnd();
  origins.clear();
  for (; tuples.size < count; ++tuples.size) {
    tuples.type().load(saved, tuples.at(tuples.size));
    if (!tuples.timed) continue;
    tuples.times()[tuples.size] = Timestamp(Duration(stamps.number<std::int64_t>()));
    tuples.watermarks()[tuples.size] = Timestamp(Duration(stamps.number<std::int64_t>()));
    origins.push_back(stamps.number<std::uint32_t>());
  }
}

}  // namespace weir::flink
