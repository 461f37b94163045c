#pragma once

// The tables of the random queries. All have the same columns, with NULLs and duplicates.

#include <cstdint>
#include <string>
#include <vector>

namespace weir::test {

struct RandomTable {
  /// The statements that make it of the file that has its `csv`.
  std::string forWeir(const std::string& path) const;
  std::string forDuckDb(const std::string& path) const;

  std::string name, csv;
};

/// `ta`, `tb` and `tc` are small, and may be empty. No two rows of `versions` have one time.
/// `large` has enough rows that the changes within a batch are merged. No row is late.
std::vector<RandomTable> randomTables(std::uint64_t seed);

}  // namespace weir::test
