#pragma once

// A random job, the same for the same seed.

#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "support/temp_dir.h"
#include "weir/pipeline/job.h"

namespace weir::test {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  /// Both ends included. Unlike a standard distribution, it is the same in every library.
  std::int64_t from(std::int64_t least, std::int64_t most) {
    return least +
           static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(most - least + 1));
  }
  bool oneIn(std::int64_t odds) { return from(1, odds) == 1; }
  Duration seconds(std::int64_t least, std::int64_t most) {
    return std::chrono::seconds(from(least, most));
  }

 private:
  std::mt19937_64 random_;
};

/// Every step takes rows and gives rows, so that any may follow any other.
struct Row {
  Timestamp time;
  std::string key;
  std::int64_t value = 0;
};
WEIR_FIELDS(Row, time, key, value);

using Rows = Stream<Row>;

/// Keeps values small, and tells apart what went into them.
inline std::int64_t blend(std::int64_t a, std::int64_t b) { return (a * 31 + b) % 1009; }

Rows addEventTimeWindow(const Rows& rows, Dice& dice);
Rows addKeyedProcess(const Rows& rows, Dice& dice);
Rows addKeyedProcess(const Rows& left, const Rows& right, Dice& dice);
Rows addPolicyWindow(const Rows& rows, Dice& dice);
/// An operator that hosts a window with a summarizer. A `forgetful` one does not restore it.
Rows addSummarizer(const Rows& rows, Dice& dice, bool forgetful);

class Scenario {
 public:
  Scenario(std::uint64_t seed, bool forgetful) : seed_(seed), forgetful_(forgetful) {}

  /// `visit` is called for each tuple at a few places in the job, and may throw. Returns the paths
  /// of its outputs.
  std::vector<std::string> build(Job& job, const std::function<void()>& visit) const;

 private:
  Rows addSource(Job& job, Dice& dice, const std::string& name) const;

  std::uint64_t seed_;
  bool forgetful_;
  TempDir inputs_;
};

}  // namespace weir::test
