#pragma once

// How a job is spread over a cluster. A *section* is a part of its graph that has no shuffle within
// it. It runs as *instances*, each a copy of those operators with a state of its own.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "native/blueprint.h"

namespace weir::flink {

struct Section {
  enum class Kind : std::uint8_t {
    Whole,   ///< One instance, which starts with a source.
    Files,   ///< One for each file.
    Topics,  ///< One for each Kafka partition.
    Keyed,   ///< One for each key group, after a shuffle.
    Single,  ///< One, after a shuffle.
  };

  Kind kind = Kind::Whole;
  /// Indexes in the graph, producers first.
  std::vector<std::size_t> nodes;
  /// After a shuffle: the exit that leads here.
  std::optional<std::size_t> entry;
  /// Of a source's files, if the host lists them.
  std::string pattern;
  /// How far a tuple that is the latest so far leaves the watermark behind itself, if that is
  /// known.
  std::optional<Duration> behind;
  /// That of its event time.
  std::optional<Duration> jumpLimit;
  /// That of the window that a keyed section starts with.
  bool firesOnlyAtEnds = false;
};

/// A stream that leaves a section, for another or for a sink that the host stands in for.
struct Exit {
  std::size_t section = 0;
  /// The consumer, and which of the streams into its first port it is.
  std::size_t node = 0, stream = 0;
  /// Empty for a sink.
  std::optional<std::size_t> leadsTo;

  detail::Edge& edgeIn(const Blueprint& graph) const {
    return *graph[node].inputs[0].edges[stream];
  }
};

struct Deployment {
  /// Each after the one that feeds it.
  std::vector<Section> sections;
  std::vector<Exit> exits;
  std::vector<std::string> warnings;
};

/// Throws `GraphError` with an operator that cannot be distributed, and why.
Deployment deploymentOf(const Blueprint& graph);

}  // namespace weir::flink
