#pragma once

// The real engine on a simulated clock and file system. All that happens follows from a seed.

#include <cstdint>
#include <string>

namespace weir::test {

/// A defect to plant, to show that the simulation would find it.
enum class Defect { None, NoFileSyncs, NoDirectorySyncs, SummarizerNotRestored };

struct Tally {
  std::int64_t runs = 0, cuts = 0, resets = 0, kills = 0, powerCuts = 0, rows = 0;
};

/// Runs a random job undisturbed, and then through failures until it ends. Returns what went wrong,
/// or nothing.
std::string simulate(std::uint64_t seed, Defect defect, Tally& tally);

}  // namespace weir::test
