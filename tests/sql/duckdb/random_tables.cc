#include "sql/duckdb/random_tables.h"

#include <random>

namespace weir::test {
namespace {

std::string timeAt(std::size_t second) {
  const auto twoDigits = [](std::size_t number) { return std::to_string(100 + number).substr(1); };
  return "2024-01-01 00:" + twoDigits(second / 60) + ':' + twoDigits(second % 60);
}

std::string randomRows(std::mt19937_64& random, std::size_t count, bool hasUniqueTimes) {
  const std::size_t nullRarity = random() % 4 == 0 ? 1000 : 5;
  const auto orNull = [&](const std::string& value) {
    return (random() % nullRarity == 0 ? "" : value) + ',';
  };
  const std::vector<std::string> words{"a", "b", "B", "ab", "abc", "é"};
  std::string csv, row;
  for (std::size_t i = 0; i < count; ++i) {
    if (i == 0 || hasUniqueTimes || random() % 5 != 0) {
      row = orNull(std::to_string(random() % 4));
      row += orNull(std::to_string(static_cast<int>(random() % (count > 20 ? 40 : 9)) - 3));
      row += orNull(words[random() % words.size()]);
      row += orNull(random() % 2 == 0 ? "true" : "false");
      row += timeAt(hasUniqueTimes ? 3 * i + random() % 3 : 24 * i / count + random() % 4);
    }
    csv += row + '\n';
  }
  return csv;
}

}  // namespace

std::string RandomTable::forWeir(const std::string& path) const {
  return "CREATE TABLE " + name +
         " (k INT, n BIGINT, s STRING, b BOOLEAN, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - "
         "INTERVAL '5' SECOND) WITH ('connector' = 'filesystem', 'format' = 'csv', "
         "'csv.null-literal' = '', 'path' = '" +
         path + "');\n";
}

std::string RandomTable::forDuckDb(const std::string& path) const {
  return "CREATE TABLE " + name + " (k INT, n BIGINT, s STRING, b BOOLEAN, ts TIMESTAMP);\n" +
         (csv.empty() ? "" : "COPY " + name + " FROM '" + path + "' (AUTO_DETECT false);\n");
}

std::vector<RandomTable> randomTables(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  return {{"ta", randomRows(random, 5 + random() % 6, false)},
          {"tb", randomRows(random, 3 + random() % 6, false)},
          {"tc", randomRows(random, random() % 4, false)},
          {"versions", randomRows(random, 8, true)},
          {"large", randomRows(random, 210 + random() % 90, false)}};
}

}  // namespace weir::test
