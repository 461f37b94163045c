#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/hosting.h"
#include "native/deployment.h"
#include "native/packet.h"

namespace weir::flink {

/// Turns what leaves a section's instances into packets.
class Outbox {
 public:
  /// It uses the graph's operators to hash keys and print rows.
  Outbox(const Blueprint& graph, const Deployment& deployment, std::size_t section);

  void add(std::size_t exit, std::uint32_t origin, const detail::RawBatch& batch);

  /// Makes packets of all that has been added.
  void seal();

  /// In the order in which they must be sent.
  std::vector<std::string> packets;

 private:
  /// One of the last three is set.
  struct Route {
    const detail::Node* to = nullptr;
    /// What has been printed for a sink.
    std::string bytes;
    const Keying* keyed = nullptr;
    std::vector<PacketWriter> groups;
    std::unique_ptr<RecordWriter> file;
    detail::TopicSink* topics = nullptr;
  };

  void shuffle(std::uint16_t exit, Route& route, std::uint32_t origin,
               const detail::RawBatch& batch);
  static void print(Route& route, const detail::RawBatch& batch);
  void sealRows(std::uint16_t exit, Route& route);

  std::map<std::uint16_t, Route> routes_;
};

}  // namespace weir::flink
