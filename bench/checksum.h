#pragma once

// The sink of the generated workloads.

#include <cstddef>
#include <cstdint>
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
template <class Row, class Hash>
class Checksum final : public weir::Operator<weir::Inputs<weir::Batch<Row>>, weir::Outputs<>> {
 public:
  explicit Checksum(Hash hash) : hash_(std::move(hash)) {}

  void process(const weir::Batch<Row>& rows, std::size_t) override {
    std::uint64_t sum = 0;
    for (const Row& row : rows) sum += hash_(row);
    sum_.add(static_cast<std::int64_t>(sum));
  }

 private:
  Hash hash_;
  weir::Counter& sum_ = this->counter("checksum");
};

template <class Row, class Hash>
void checksum(const weir::Stream<Row>& rows, Hash hash) {
  rows.template through<Checksum<Row, Hash>>("checksum", std::move(hash));
}

}  // namespace bench
