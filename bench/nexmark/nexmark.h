#pragma once

// Nexmark models an auction site. Its queries here are after Apache Flink's suite, nexmark/nexmark,
// and read files. The answers in expected.tsv are those of DuckDB 1.5.1 and Flink 2.2.0.

#include <cstdint>
#include <cstdio>
#include <string>

namespace bench::nexmark {

/// Writes person.csv, auction.csv, bid.csv and side_input.csv. Event `i` happens `i` milliseconds
/// after the first, so no two share a time. A shorter run is a prefix of a longer one.
void generate(std::uint64_t events, const std::string& folder);

struct Digest {
  std::int64_t rows = 0;
  std::uint64_t checksum = 0;
};

/// Of a result in JSON Lines, once its changes are applied. A row's text is its values joined by
/// tabs, and the checksum is the sum of `mix(FNV-1a-64(text))`.
Digest digestOf(std::FILE* result);

}  // namespace bench::nexmark
