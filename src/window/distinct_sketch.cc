#include "weir/window/detail/distinct_sketch.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <numbers>
#include <utility>

#include "weir/core/checkpoint.h"

namespace weir::detail {
namespace {

// The parts of a code, from its highest bit. Saved sketches depend on all of these.
constexpr unsigned registerBits = 14, rankBits = 6, extraBits = 12;
constexpr std::size_t registerCount = std::size_t{1} << registerBits;
constexpr unsigned rankMax = 64 - registerBits;
constexpr std::size_t codesMax = 1024;

std::uint32_t codeOfHash(std::uint64_t hash) {
  // A key's hash is good enough for a table, but that of numbers in sequence is far from random.
  hash = foldedProduct(hash ^ (hash >> 32), 0xD6E8FEB86659FD93);
  hash = foldedProduct(hash ^ (hash >> 29), 0x9E3779B97F4A7C15);
  const auto index = static_cast<std::uint32_t>(hash >> rankMax);
  const unsigned rank = std::min<unsigned>(std::countl_zero(hash << registerBits) + 1, rankMax);
  return (index << rankBits | rank) << extraBits | hash % (1U << extraBits);
}

std::size_t registerOfCode(std::uint32_t code) { return code >> (rankBits + extraBits); }
unsigned rankOfCode(std::uint32_t code) { return (code >> extraBits) % (1U << rankBits); }

std::uint64_t weightOfRank(unsigned rank) {
  return rank == 0 || rank > rankMax ? 0 : std::uint64_t{1} << (rankMax - rank);
}

/// What the unused registers weigh, for each register, if they are this share of all. This is the
/// series σ of Ertl's estimator, which has no bias at small counts and so needs no table.
double weightOfUnused(double share) {
  double sum = share;
  for (double factor = 1;; factor *= 2) {
    share *= share;
    const double next = sum + share * factor;
    if (next == sum) return sum;
    sum = next;
  }
}

}  // namespace

void RegisterTotals::replace(unsigned before, unsigned after) {
  used += std::uint64_t{after != 0} - std::uint64_t{before != 0};
  weight += weightOfRank(after) - weightOfRank(before);
}

std::int64_t RegisterTotals::estimate() const {
  checkLoaded(used > 0 && used <= registerCount);
  constexpr auto all = static_cast<double>(registerCount);
  const double sum = all * weightOfUnused(1 - static_cast<double>(used) / all) +
                     std::ldexp(static_cast<double>(weight), -static_cast<int>(rankMax));
  return std::llround(std::min(all * all / (2 * std::numbers::ln2 * sum), 0x1p62));
}

void DistinctSketch::add(std::uint64_t hash) { addCode(codeOfHash(hash)); }

void DistinctSketch::addCode(std::uint32_t code) {
  if (!registers_.empty()) return raise(registerOfCode(code), rankOfCode(code));
  const auto place = std::lower_bound(codes_.begin(), codes_.end(), code);
  if (place != codes_.end() && *place == code) return;
  if (codes_.size() < codesMax) {
    codes_.insert(place, code);
  } else {
    useRegisters();
    raise(registerOfCode(code), rankOfCode(code));
  }
}

void DistinctSketch::raise(std::size_t index, unsigned rank) {
  if (index >= registers_.size()) checkLoaded(false);
  if (rank <= registers_[index]) return;
  totals_.replace(std::exchange(registers_[index], static_cast<std::uint8_t>(rank)), rank);
}

void DistinctSketch::useRegisters() {
  registers_.resize(registerCount);
  for (const std::uint32_t code : std::exchange(codes_, {}))
    raise(registerOfCode(code), rankOfCode(code));
}

void DistinctSketch::merge(const DistinctSketch& other) {
  if (codes_.empty() && registers_.empty()) {
    *this = other;
    return;
  }
  if (!other.registers_.empty() && registers_.empty()) useRegisters();
  for (std::size_t index = 0; index < other.registers_.size(); ++index)
    raise(index, other.registers_[index]);
  for (const std::uint32_t code : other.codes_) addCode(code);
}

std::int64_t DistinctSketch::estimate() const {
  if (registers_.empty()) return std::ssize(codes_);
  return std::max<std::int64_t>(totals_.estimate(), codesMax + 1);
}

unsigned CountingSketch::greatestRank(std::uint32_t code) const {
  const auto after = counts_.upper_bound(code | ((1U << (rankBits + extraBits)) - 1));
  if (after == counts_.begin()) return 0;
  const std::uint32_t last = std::prev(after)->first;
  return registerOfCode(last) == registerOfCode(code) ? rankOfCode(last) : 0;
}

void CountingSketch::add(std::uint64_t hash) {
  const std::uint32_t code = codeOfHash(hash);
  const unsigned before = greatestRank(code);
  ++counts_[code];
  totals_.replace(before, std::max(before, rankOfCode(code)));
}

void CountingSketch::remove(std::uint64_t hash) {
  const std::uint32_t code = codeOfHash(hash);
  const auto found = counts_.find(code);
  checkLoaded(found != counts_.end() && found->second > 0);
  if (--found->second > 0) return;
  counts_.erase(found);
  const unsigned after = greatestRank(code);
  totals_.replace(std::max(after, rankOfCode(code)), after);
}

std::int64_t CountingSketch::estimate() const {
  if (counts_.size() <= codesMax) return std::ssize(counts_);
  return std::max<std::int64_t>(totals_.estimate(), codesMax + 1);
}

}  // namespace weir::detail
