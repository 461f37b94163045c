#pragma once

// HyperLogLog: an estimate of the number of different values, from their hashes. A hash picks one
// of 16,384 registers and has a *rank*, which is r with a chance of 2^-r. A register keeps the
// greatest rank that it has seen. A *code* is the register, the rank and 12 more bits of the hash.
// While there are few codes, their number is the estimate.

#include <cstdint>
#include <map>
#include <vector>

#include "weir/core/key.h"
#include "weir/window/detail/tallies.h"

namespace weir::detail {

/// All that the estimate needs to know of the registers, so that it need not read them.
struct RegisterTotals {
  /// How many are not 0, and the sum of 2^-rank over those, in fixed point.
  std::uint64_t used = 0, weight = 0;

  void replace(unsigned before, unsigned after);
  std::int64_t estimate() const;
  friend WEIR_FIELDS(RegisterTotals, used, weight);
};

class DistinctSketch {
 public:
  void add(std::uint64_t hash);
  void merge(const DistinctSketch& other);
  std::int64_t estimate() const;

 private:
  void addCode(std::uint32_t code);
  void raise(std::size_t index, unsigned rank);
  void useRegisters();

  /// In order. One of these two is empty.
  std::vector<std::uint32_t> codes_;
  std::vector<std::uint8_t> registers_;
  RegisterTotals totals_;

  friend WEIR_FIELDS(DistinctSketch, codes_, registers_, totals_);
};

/// Gives the same estimates, and can remove a hash. For that it keeps every code.
class CountingSketch {
 public:
  void add(std::uint64_t hash);
  /// Throws `StateError` if it has no such hash.
  void remove(std::uint64_t hash);
  std::int64_t estimate() const;

 private:
  /// Of the register to which the code belongs.
  unsigned greatestRank(std::uint32_t code) const;

  std::map<std::uint32_t, std::int64_t> counts_;
  RegisterTotals totals_;

  friend WEIR_FIELDS(CountingSketch, counts_, totals_);
};

template <class V>
struct ApproxCountDistinct {
  /// Its state has a bound, but is too large to be kept for each tuple of a sliding window.
  static constexpr bool total = true, grows = true, ignoresOrder = true;
  using State = DistinctSketch;
  static void add(State& state, const auto& value, Arrival) { state.add(hashKey(value)); }
  static void merge(State& state, const State& other) { state.merge(other); }
  static std::int64_t result(const State& state) { return state.estimate(); }
};

struct CountingApproxDistinct {
  static constexpr bool grows = true, ignoresOrder = true;
  using State = CountingSketch;
  static void add(State& state, const auto& value, Arrival) { state.add(hashKey(value)); }
  static void remove(State& state, const auto& value) { state.remove(hashKey(value)); }
  static std::int64_t result(const State& state) { return state.estimate(); }
};

template <class V>
struct Removing<ApproxCountDistinct<V>> {
  using Type = CountingApproxDistinct;
};

}  // namespace weir::detail
