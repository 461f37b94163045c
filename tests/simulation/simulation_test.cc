#include "simulation/simulation.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>

namespace weir::test {
namespace {

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::stoull(text);
}

TEST(Simulation, TheOutputIsThatOfAnUndisturbedRun) {
  const std::uint64_t first = setting("WEIR_FIRST_SEED", 1), seeds = setting("WEIR_SEEDS", 300);
  Tally tally;
  for (std::uint64_t seed = first; seed < first + seeds; ++seed) {
    EXPECT_EQ(simulate(seed, Defect::None, tally), "") << "to repeat: ./dev simulate 1 " << seed;
  }
  std::cout << seeds << " seeds: " << tally.runs << " runs, " << tally.kills << " kills, "
            << tally.powerCuts << " power cuts, " << tally.resets << " resets in place, "
            << tally.rows << " rows\n";
  if (seeds < 100) return;
  for (const std::int64_t count : {tally.kills, tally.powerCuts, tally.resets, tally.cuts}) {
    EXPECT_GT(count, seeds / 4) << "the simulation has become too gentle";
  }
}

TEST(Simulation, ASeedAlwaysGoesTheSameWay) {
  Tally once, again;
  for (Tally* tally : {&once, &again}) {
    for (std::uint64_t seed = 1; seed <= 15; ++seed) simulate(seed, Defect::None, *tally);
  }
  EXPECT_EQ(std::tie(once.runs, once.cuts, once.resets, once.kills),
            std::tie(again.runs, again.cuts, again.resets, again.kills));
}

TEST(Simulation, FindsPlantedDefects) {
  for (const Defect defect :
       {Defect::NoFileSyncs, Defect::NoDirectorySyncs, Defect::SummarizerNotRestored}) {
    Tally tally;
    std::uint64_t seed = 1;
    while (seed <= 300 && simulate(seed, defect, tally).empty()) ++seed;
    EXPECT_LE(seed, 300U) << "defect " << static_cast<int>(defect);
  }
}

}  // namespace
}  // namespace weir::test
