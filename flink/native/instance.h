#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "native/deployment.h"
#include "runtime/execution.h"

namespace weir::flink {

/// A running copy of a section's operators, on the thread that calls it. A call throws what an
/// operator has thrown.
class Instance {
 public:
  struct Hooks {
    std::function<void(std::size_t exit, const detail::RawBatch&)> leave;
    std::function<void(const std::string&)> warn;
  };

  /// Of `graph`, it runs only the section.
  Instance(Blueprint graph, const Deployment& deployment, std::size_t section, const Hooks& hooks);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  /// The section's first operator.
  detail::Node& head() const { return *nodes_.front(); }
  const std::vector<detail::Node*>& nodes() const { return nodes_; }

  /// Takes what has come through the shuffle, or what the host has read for that port of a source.
  void receive(const detail::RawBatch& batch, std::size_t port = 0);
  /// No more will come.
  void end();

  /// Fires timers and has a source submit a batch. False if there was nothing to submit.
  bool step();

  /// Its source or its input has ended, and so has all that leaves it.
  bool ended() const;
  /// The least that it has sent into a shuffle, or `maxTime`.
  Timestamp watermark() const;
  bool idle() const;

  void save(Checkpoint& checkpoint);
  /// Before any other call. Throws `StateError` if the operators have changed.
  void load(Checkpoint& checkpoint);

 private:
  void addExit(std::size_t number, const Exit& exit, const Hooks& hooks);
  void call(const std::function<void()>& action);

  Blueprint graph_;
  std::vector<detail::Node*> nodes_, running_;
  detail::Nodes exits_;
  /// Those with event time that lead to a shuffle.
  std::vector<const detail::Edge*> timed_;
  /// Set after a shuffle.
  detail::Edge* entry_ = nullptr;
  std::optional<detail::Execution> execution_;
};

}  // namespace weir::flink
