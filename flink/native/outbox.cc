#include "native/outbox.h"

#include "native/fields.h"
#include "weir/core/key.h"

namespace weir::flink {
namespace {

constexpr std::size_t packetBytes = std::size_t{64} << 10;

}  // namespace

Outbox::Outbox(const Blueprint& graph, const Deployment& deployment, std::size_t section) {
  for (std::size_t i = 0; i < deployment.exits.size(); ++i) {
    const Exit& exit = deployment.exits[i];
    if (exit.section != section) continue;
    const detail::Node& to = graph[exit.node];
    Route& route = routes_[static_cast<std::uint16_t>(i)];
    route.to = &to;
    if (exit.leadsTo) {
      const bool keyed = deployment.sections[*exit.leadsTo].kind == Section::Kind::Keyed;
      route.keyed = keyed ? &to.model().keying.value() : nullptr;
      route.groups.resize(keyed ? weir::detail::keyGroupCount : 1);
    } else if (auto file = plainFileOf(to)) {
      route.file = std::move(file->writer);
    } else {
      route.topics = to.op().connector().topicSink;
    }
  }
}

void Outbox::add(std::size_t exit, std::uint32_t origin, const detail::RawBatch& batch) {
  auto& [number, route] = *routes_.find(static_cast<std::uint16_t>(exit));
  if (!route.groups.empty()) return shuffle(number, route, origin, batch);
  print(route, batch);
  if (route.bytes.size() >= packetBytes) sealRows(number, route);
}

void Outbox::seal() {
  for (auto& [exit, route] : routes_) {
    sealRows(exit, route);
    for (std::size_t group = 0; group < route.groups.size(); ++group) {
      if (route.groups[group].bytes() > 0)
        packets.push_back(route.groups[group].seal({exit, static_cast<std::uint16_t>(group)}));
    }
  }
}

void Outbox::shuffle(std::uint16_t exit, Route& route, std::uint32_t origin,
                     const detail::RawBatch& batch) {
  const detail::TupleType& type = *route.to->inputs[0].type;
  for (std::size_t i = 0; i < batch.size; ++i) {
    const void* tuple = static_cast<const char*>(batch.tuples) + i * type.size;
    const std::size_t group =
        route.keyed == nullptr ? 0
                               : weir::detail::KeyShare::groupOf(route.keyed->hashOfKey(tuple, 0));
    PacketWriter& writer = route.groups[group];
    writer.add(type, batch, i, origin);
    if (writer.bytes() >= packetBytes)
      packets.push_back(writer.seal({exit, static_cast<std::uint16_t>(group)}));
  }
}

void Outbox::print(Route& route, const detail::RawBatch& batch) {
  if (route.file) return route.file->append(batch.tuples, batch.size, route.bytes);
  for (std::size_t i = 0; i < batch.size; ++i) {
    route.topics->print(static_cast<const char*>(batch.tuples) + i * route.to->inputs[0].type->size,
                        [&](const detail::MessageView& each) {
                          std::string message;
                          putMessage(message, each);
                          putText(route.bytes, message);
                        });
  }
}

void Outbox::sealRows(std::uint16_t exit, Route& route) {
  if (route.bytes.empty()) return;
  packets.push_back(headerFor({exit}) + route.bytes);
  route.bytes.clear();
}

}  // namespace weir::flink
