#pragma once

// The sink of the generated workloads.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <utility>

#include "weir/weir.h"
#include "workloads.h"

namespace bench {

inline std::uint64_t hashOf(auto... fields) {
  std::uint64_t hash = 0;
  ((hash = hash * golden + static_cast<std::uint64_t>(fields)), ...);
  return mix(hash);
}

/// Adds up the rows' hashes, so their order does not matter. Counters are saved with a job's state,
/// and are in its report even if an earlier run finished it.
class Checksum final
    : public weir::Operator<weir::Inputs<weir::Batch<std::uint64_t>>, weir::Outputs<>>,
      public weir::StateHandler {
 public:
  void process(const weir::Batch<std::uint64_t>& hashes, std::size_t) override {
    std::uint64_t sum = 0;
    for (const std::uint64_t hash : hashes) sum += hash;
    sum_.add(static_cast<std::int64_t>(sum));
    rows_.add(std::ssize(hashes.tuples));
  }

  void process(weir::Punctuation punctuation, std::size_t) override {
    if (sinkPrints && punctuation == weir::Punctuation::FinalMarker)
      printChecksum(rows_.value(), static_cast<std::uint64_t>(sum_.value()));
  }

  void checkpoint(weir::Checkpoint&) override {}
  void resetToInitialState() override {}

  /// The sink is the last operator to be restored.
  void reset(weir::Checkpoint&) override {
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - built_;
    std::fprintf(stderr, "resumed in %.1f ms\n", taken.count());
  }

 private:
  std::chrono::steady_clock::time_point built_ = std::chrono::steady_clock::now();
  weir::Counter& rows_ = this->counter("rows");
  weir::Counter& sum_ = this->counter("checksum");
};

template <class Row, class Hash>
void checksum(const weir::Stream<Row>& rows, Hash hash) {
  rows.map(std::move(hash)).template through<Checksum>("checksum");
}

}  // namespace bench
