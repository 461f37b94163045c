#pragma once

#include <cstdint>
#include <string>

namespace weir::test {

/// A query over `randomTables` that has one right answer, whatever is done about ties.
struct RandomQuery {
  std::string forWeir, forDuckDb;
  /// It ends in an ORDER BY of all its columns.
  bool isSorted = false;
};

RandomQuery randomQuery(std::uint64_t seed);

}  // namespace weir::test
